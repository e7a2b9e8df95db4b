"""Each of conform's X25519 checks on the host fails a planted bug, and ACVP's files are read."""

import json
import random

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from gold448.algorithms import P25519, X25519
from gold448.backends.native import NATIVE, NativeExchanger
from gold448.conformance import curve, runner
from gold448.conformance.suites import acvp
from gold448.errors import ZeroSecretError


def failed_cases(*suites, **plan):
    """The names of the failed cases, for each suite that has any."""
    report = runner.run(NATIVE, runner.Plan(1, suites=suites, **plan))
    found = {suite.name: {each.case for each in suite.failures} for suite in report.suites}
    return {name: cases for name, cases in found.items() if cases}


@pytest.fixture
def plant_in_peer(plant):
    """The bug gets a right X25519 as a function of the peer's u, and that u."""

    def plant_in_peer(bug):
        def exchange(real, key, peer):
            if len(peer) != X25519.key_size:
                return real(key, peer)
            return bug(lambda u: real(key, curve.little(u, 32)), curve.number(peer))

        plant(NativeExchanger, "exchange", exchange)

    return plant_in_peer


@pytest.fixture
def known(tmp_path):
    """Cases in the shape of NIST's Curve25519 groups, with `cryptography`'s answers."""
    draw = random.Random(1)
    iut, server = (X25519PrivateKey.from_private_bytes(draw.randbytes(32)) for _ in range(2))

    def halves(key, private, public):
        return {private: key.private_bytes_raw(), public: key.public_key().public_bytes_raw()}

    pair = halves(iut, "privateKey", "publicKey")
    agreed = halves(iut, "privateIut", "publicIut") | halves(
        server, "privateServer", "publicServer"
    )
    agreed["z"] = iut.exchange(server.public_key())
    for mode, values, flags in [
        ("SSC", agreed, {"testPassed": True, "deferred": False}),
        ("keyGen", pair, {"deferred": True}),
        ("keyVer", pair, {"testPassed": True, "reason": "none"}),
    ]:
        test = {"tcId": 1} | flags | {name: each.hex().upper() for name, each in values.items()}
        group = {"tgId": 1, "testType": "AFT", "curve": "Curve25519", "tests": [test]}
        vector_set = {"vsId": 0, "algorithm": "XECDH", "mode": mode, "testGroups": [group]}
        (tmp_path / mode).mkdir()
        (tmp_path / mode / "internalProjection.json").write_text(json.dumps(vector_set))
    return tuple(acvp.load(tmp_path))


def test_acvps_curve25519_groups_are_run(known):
    (suite,) = runner.run(NATIVE, runner.Plan(1, suites=["acvp"], vectors=known)).suites
    assert (suite.passed, suite.failures) == (2, [])
    assert [name for name, _ in suite.skips] == ["XECDH keyVer 1"]


def test_a_wrong_scalar_fails_every_suite(plant, known):
    def bind(real, key, algorithm, secret):
        real(key, algorithm, secret[::-1] if algorithm is X25519 else secret)

    plant(NativeExchanger, "__init__", bind)
    found = failed_cases(level="quick", vectors=known)
    assert set(found) == {"rfc", "acvp", "edges", "rare", "random"}
    for cases in found.values():
        assert {case.partition(":")[0] for case in cases} == {"x25519", "x25519 public"}
    assert "x25519: iterated to round 1" in found["rfc"]


def test_only_the_long_iteration_meets_a_rare_bug(plant_in_peer):
    plant_in_peer(lambda exchange, u: exchange(u + (u % 256 == 0)))
    assert failed_cases("rfc") == {}
    assert failed_cases("rfc", level="long") == {"rfc": {"x25519: iterated to round 1000"}}


def reduce_top_bit(exchange, u):
    return exchange(u % P25519)


def refuse_past_p(exchange, u):
    return exchange(0 if u % 2**255 >= P25519 else u)


def refuse_the_twist(exchange, u):
    u %= 2**255
    return exchange(u if curve.square_root(u**3 + 486662 * u * u + u, P25519) else 0)


def miss_order_eight(exchange, u):
    try:
        return exchange(u)
    except ZeroSecretError:
        if u % 2**255 % P25519 in (0, 1, P25519 - 1):
            raise
        return bytes(32)


@pytest.mark.parametrize(
    ("bug", "case"),
    [
        (reduce_top_bit, "p - 2, with bit 255 set"),
        (refuse_past_p, "p + 9"),
        (refuse_the_twist, "2, on the twist"),
        (miss_order_eight, "point 2 of order 8"),
    ],
)
def test_a_bug_in_the_peer_fails_its_edge_case(plant_in_peer, bug, case):
    plant_in_peer(bug)
    found = failed_cases("edges")["edges"]
    assert f"x25519: u = {case}" in found
    assert all(name.startswith("x25519: ") for name in found)
