"""The C functions of Ed448 on every kernel, against the RFC's definitions and `cryptography`."""

import hashlib
import random

import pytest
from cryptography.hazmat.primitives.asymmetric import ed448
from hypothesis import given, settings
from hypothesis import strategies as st

from support import curve
from support.curve import L, P

MISMATCH, KEY_ENCODING, KEY_SMALL, R_ENCODING, R_SMALL, S_RANGE = range(-1, -7, -1)
CONTEXT_LENGTH, CHANGED, STATE = -7, -9, -10
SEED, SIGNER = bytes(range(57)), bytes(2048)
SMALL_ORDER = [(0, 1), (0, P - 1), (1, 0), (P - 1, 0)]


def pack(number, size=57):
    return number.to_bytes(size, "little")


def expand(call, seed=SEED):
    return call("gold448_ed448_key_init", bytes(256), seed)[1][0]


def sign(call, key, message, context=b""):
    arguments = (key, message, len(message), context, len(context))
    status, outputs = call("gold448_ed448_sign", b"\xff" * 114, *arguments)
    return status, outputs[0]


def verify(call, signature, public, message=b""):
    return call("gold448_ed448_verify", signature, public, message, len(message), b"", 0)[0]


def forge(secret, nonce, key_torsion=(0, 1), r_torsion=(0, 1)):
    """A signature of the empty message, and its public key."""
    public = curve.encode(curve.add(curve.multiply(secret, curve.BASE), key_torsion))
    r = curve.encode(curve.add(curve.multiply(nonce, curve.BASE), r_torsion))
    k = int.from_bytes(hashlib.shake_256(b"SigEd448\0\0" + r + public).digest(114), "little")
    return r + pack((nonce + k * secret) % L), public


@settings(max_examples=15)
@given(st.binary(min_size=57, max_size=57), st.binary(max_size=300))
def test_ed448_agrees_with_cryptography(call, seed, message):
    oracle, key = ed448.Ed448PrivateKey.from_private_bytes(seed), expand(call, seed)
    public = call("gold448_ed448_public", bytes(57), key)[1][0]
    assert public == oracle.public_key().public_bytes_raw()
    assert sign(call, key, message) == (0, oracle.sign(message))
    assert verify(call, oracle.sign(message), public, message) == 0
    assert verify(call, oracle.sign(message), public, message + b"!") == MISMATCH


@pytest.mark.parametrize("k", [0, 1, 2, L - 1, L, L + 1, 4 * L, 2**448 - 1])
def test_base_multiples_at_the_extremes(call, k):
    encoded = call("gold448_edwards_mul_base", bytes(57), pack(k, 56))[1][0]
    assert encoded == curve.encode(curve.multiply(k % L, curve.BASE))


def test_shake_at_every_offset(call):
    data = random.Random(1).randbytes(300)
    for cut in [*range(18), *range(128, 145), 272, 300]:
        state = call("gold448_prehash_init", b"\xff" * 208)[1][0]
        for part in data[:cut], data[cut : 2 * cut]:
            state = call("gold448_prehash_update", state, part, len(part))[1][0]
        digest = call("gold448_prehash_final", state, bytes(64))[1][1]
        assert digest == hashlib.shake_256(data[: 2 * cut]).digest(64)


def test_mixed_order_points_are_accepted(call):
    for torsion in SMALL_ORDER:
        assert verify(call, *forge(5, 7, key_torsion=torsion)) == 0
        assert verify(call, *forge(5, 7, r_torsion=torsion)) == 0


def test_each_refusal_has_its_code(call):
    signature, public = forge(5, 7)
    for torsion in SMALL_ORDER:
        assert verify(call, *forge(0, 7, key_torsion=torsion)) == KEY_SMALL
        assert verify(call, *forge(5, 0, r_torsion=torsion)) == R_SMALL
    on_curve = next(y for y in range(2, 99) if curve.decode(y))
    off_curve = next(y for y in range(2, 99) if not curve.decode(y))
    assert call("gold448_ed448_check_public", pack(on_curve))[0] == 0
    for bad in map(pack, (off_curve, on_curve + P, on_curve + 2**448, P, 1 + 2**455)):
        assert call("gold448_ed448_check_public", bad)[0] == KEY_ENCODING
        assert verify(call, signature, bad) == KEY_ENCODING
        assert verify(call, bad + signature[57:], public) == R_ENCODING
    s = int.from_bytes(signature[57:], "little")
    for bad in L, s + L, s + 2**448:
        assert verify(call, signature[:57] + pack(bad), public) == S_RANGE
    assert sign(call, expand(call), b"", bytes(256)) == (CONTEXT_LENGTH, bytes(114))


def stream(call, key, first, second):
    signer = call("gold448_ed448_sign_init", SIGNER, key, b"ctx", 3)[1][0]
    signer = call("gold448_ed448_sign_update", signer, first, len(first))[1][0]
    signer = call("gold448_ed448_sign_rewind", signer)[1][0]
    for part in second[:5], second[5:]:
        signer = call("gold448_ed448_sign_update", signer, part, len(part))[1][0]
    status, (signer, signature) = call("gold448_ed448_sign_final", signer, b"\xff" * 114)
    assert signer == SIGNER, "the signer was not wiped"
    return status, signature


def test_streamed_signing_checks_its_second_pass(call):
    key, message = expand(call), bytes(range(200)) * 4
    assert stream(call, key, message, message) == sign(call, key, message, b"ctx")
    for other in message[:-1], message + b"\0", message[:-1] + b"\0":
        assert stream(call, key, message, other) == (CHANGED, bytes(114))


def test_streaming_out_of_order_is_refused(call):
    started = call("gold448_ed448_sign_init", SIGNER, expand(call), b"", 0)[1][0]
    assert call("gold448_ed448_sign_final", started, b"\xff" * 114) == (STATE, [SIGNER, bytes(114)])
    assert call("gold448_ed448_sign_update", SIGNER, b"x", 1)[0] == STATE
    assert call("gold448_ed448_sign_rewind", SIGNER)[0] == STATE
    assert call("gold448_ed448_verify_final", SIGNER)[0] == STATE
