"""X448 and X25519 on every kernel, against RFC 7748 and `cryptography`."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gold448 import algorithms
from gold448.conformance import vectors
from support import numbers
from support.campaigns import sampled
from support.montgomery import CURVES

pytestmark = pytest.mark.parametrize("curve", CURVES, ids=str)

ZERO_SECRET = -8
SECRET = random.Random(0).randbytes(56)


def agree(call, curve, secret, peer):
    status, (shared, *_) = call(f"gold448_{curve}", b"\xff" * curve.size, secret, peer)
    assert status == (0 if any(shared) else ZERO_SECRET)
    return shared


def public(call, curve, secret):
    return call(f"gold448_{curve}_public", bytes(curve.size), secret)[1][0]


def rfc_vectors(curve):
    return vectors.agreement(getattr(algorithms, curve.name.upper()))


def test_the_rfc_s_vectors(call, curve):
    known = rfc_vectors(curve)
    for each in known.exchanges:
        assert agree(call, curve, each.secret, each.peer) == each.shared
    for pair in known.key_pairs:
        assert public(call, curve, pair.secret) == pair.public


@pytest.mark.parametrize("rounds", sampled([1, 1000], 1))
def test_the_rfc_s_iterations(call, curve, rounds):
    known = rfc_vectors(curve)
    k = u = known.start
    for _ in range(rounds):
        k, u = agree(call, curve, k, u), k
    assert k == known.iterations[rounds]


@settings(max_examples=20)
@given(st.data())
def test_it_agrees_with_cryptography(call, curve, data):
    k, u = (data.draw(numbers.below(256**curve.size, curve.p)) for _ in range(2))
    secret, peer = curve.pack(k), curve.pack(u)
    assert agree(call, curve, secret, peer) == curve.shared(secret, peer)
    assert public(call, curve, secret) == curve.public(secret)


def test_every_encoding_of_a_point_of_small_order_is_refused(call, curve):
    reduced = [u + extra for u in curve.small_order for extra in (0, curve.p)]
    for u in (u for u in reduced if u < 2**curve.bits):
        for spare_bit in range(0, 256**curve.size, 2**curve.bits):
            assert agree(call, curve, SECRET, curve.pack(u + spare_bit)) == bytes(curve.size)


def test_the_twist_and_a_u_past_p_are_accepted(call, curve):
    """Between them, 2, 3, 4 and 6 have points on both curves and on both twists."""
    for u in 2, 3, 4, 6, curve.p - 2, curve.p + 2, 2**curve.bits - 1, 256**curve.size - 1:
        shared = agree(call, curve, SECRET, curve.pack(u))
        assert any(shared)
        assert shared == curve.shared(SECRET, curve.pack(u % 2**curve.bits % curve.p))


def test_the_result_may_overlap_the_inputs(call, curve):
    secret, peer, size = SECRET[: curve.size], curve.public(SECRET[::-1]), curve.size
    for offset in 0, size // 2 + 1, size:
        status, (both,) = call(f"{curve.field}_test_agree_in_place", secret + peer, offset)
        assert (status, both[offset:][:size]) == (0, curve.shared(secret, peer))
