"""Seeded faults between host and firmware. The cross-check is off, so the link stands alone."""

import contextlib
import hashlib
import inspect
import random
from collections import Counter

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey
from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey

from gold448.algorithms import X448
from gold448.backends.base import Verdict
from gold448.backends.native import NATIVE
from gold448.device.conversation import Conversation
from gold448.device.spec import parse
from gold448.errors import DeviceError
from gold448.link import channel, frames
from support import relay
from support.relay import KINDS, NOISE, REPLY, REQUEST, Fault

HANG_SECONDS = 40


def random_operation(rng):
    """Return a function of a backend, its right result, and the number of its requests."""
    seed, secret = rng.randbytes(57), rng.randbytes(56)
    key, own = Ed448PrivateKey.from_private_bytes(seed), X448PrivateKey.from_private_bytes(secret)
    public = key.public_key().public_bytes_raw()
    message = rng.randbytes(rng.choice([0, 40, 1024, 1025, 2500]))
    chunks = -(-len(message) // 1024) if len(message) > 1024 else 0
    signature = key.sign(message)
    match rng.choice(["sign", "sign", "verify", "verify", "prehash", "ed448", "x448", "exchange"]):
        case "sign":
            requests = 4 + 2 * chunks if chunks else 2
            return lambda on: on.signer(seed).sign(message), signature, requests
        case "verify":
            verdict = rng.choice([Verdict.VALID, Verdict.MISMATCH])
            if verdict is Verdict.MISMATCH:
                signature = key.sign(message + b"!")
            requests = 2 + chunks if chunks else 1
            return lambda on: on.verifier(public).verify(signature, message), verdict, requests
        case "prehash":
            digest = hashlib.shake_256(message).digest(64)
            signature = NATIVE.signer(seed).sign_digest(digest, b"context")
            return lambda on: on.signer(seed).sign_digest(digest, b"context"), signature, 2
        case "ed448":
            return lambda on: on.signer(seed).public(), public, 1
        case "x448":
            return (
                lambda on: on.exchanger(X448, secret).public(),
                own.public_key().public_bytes_raw(),
                1,
            )
    peer = X448PrivateKey.from_private_bytes(rng.randbytes(56)).public_key()
    return (
        lambda on: on.exchanger(X448, secret).exchange(peer.public_bytes_raw()),
        own.exchange(peer),
        1,
    )


def random_faults(rng, number, requests):
    """Each kind and way takes its turn, with up to two bursts of noise beside it."""
    kind, way = KINDS[number % len(KINDS)], (REQUEST, REPLY)[number // len(KINDS) % 2]
    lasting = kind in ("flip", "drop", "lose") and rng.random() < 0.2
    return [Fault(kind, way, rng.randrange(requests), lasting)] + [
        Fault(rng.choice(NOISE), rng.choice([REQUEST, REPLY]), rng.randrange(requests + 1))
        for _ in range(rng.randrange(3))
    ]


def campaign(line, arm, connect, count, seed):
    """Run `count` operations, each of them struck, and return how they ended."""
    rng, outcomes, device = random.Random(seed), Counter(), connect()
    try:
        for number in range(count):
            run, expected, requests = random_operation(rng)
            faults = random_faults(rng, number, requests)
            where, before = f"seed {seed}, operation {number}, {faults}", line.struck.total()
            if isinstance(line.clock, relay.VirtualClock):
                line.clock.limit = line.clock.now + HANG_SECONDS
            arm(*faults)
            try:
                assert run(device) == expected, f"wrong result: {where}"
                outcomes["right"] += 1
            except DeviceError as error:
                assert not all(fault.passes for fault in faults), f"gave up: {where}: {error}"
                assert error.hints, where
                outcomes["refused"] += 1
                if not line.plugged or rng.random() < 0.5:
                    device.close()
                    arm()
                    device = connect()
                arm()
                assert run(device) == expected, f"wrong result afterwards: {where}"
            assert line.struck.total() > before, f"nothing struck: {where}"
    finally:
        with contextlib.suppress(AssertionError):  # a planted hang
            device.close()
    return outcomes


@pytest.fixture
def on_sim(monkeypatch):
    clock = relay.VirtualClock()
    monkeypatch.setattr(channel, "time", clock)

    def run(count, seed):
        # Ids decide where a frame's zeros lie, so they are seeded too.
        monkeypatch.setattr(channel.secrets, "randbelow", random.Random(seed).randrange)
        with contextlib.closing(relay.SimBoard()) as board:
            line = relay.Relay(board, clock, seed, longest_delay=3.0)
            spec = parse("/dev/relay")
            return line, campaign(line, line.arm, lambda: Conversation(line, spec), count, seed)

    return run


@pytest.mark.parametrize("count", [36, pytest.param(1000, marks=pytest.mark.campaign)])
def test_faulted_operations_on_the_sim(on_sim, count):
    line, outcomes = on_sim(count, seed=count)
    print(outcomes, line.struck)
    assert len(line.struck) == 2 * len(KINDS)
    assert outcomes["right"] > outcomes["refused"] > 0


@pytest.mark.slow
def test_faulted_operations_on_qemu(tmp_path, monkeypatch):
    monkeypatch.setattr(channel, "WORK_SECONDS", 0.6)
    with relay.on_pty(relay.QemuBoard(), tmp_path / "port", longest_delay=0.8) as socket:
        line = socket.relay
        outcomes = campaign(line, socket.arm, lambda: Conversation.open(socket.path), 18, seed=4)
    print(outcomes, line.struck)
    assert {kind for kind, _ in line.struck} == set(KINDS)
    assert outcomes["right"] > outcomes["refused"] > 0


def ignore_checksums(monkeypatch):
    source = inspect.getsource(frames.decode)
    planted, names = source.replace("== _checksum(payload)", "!= b''"), dict(vars(frames))
    assert planted != source
    exec(planted, names)
    monkeypatch.setattr(frames, "decode", names["decode"])


PLANTED = {
    "no checksum": (ignore_checksums, "wrong result"),
    "no retry": (lambda patch: patch.setattr(channel, "ATTEMPTS", 1), "gave up"),
    "no limit": (lambda patch: patch.setattr(channel, "ATTEMPTS", 10**6), "hangs"),
}


@pytest.mark.slow
@pytest.mark.parametrize("bug", PLANTED)
def test_a_planted_bug_fails_the_campaign(on_sim, monkeypatch, bug):
    plant, symptom = PLANTED[bug]
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=symptom):
        on_sim(200, seed=1000)
