"""A key that is wiped or damaged signs nothing, and a wiped object accepts nothing."""

import pytest

from gold448.backends import native
from gold448.backends.base import Verdict
from gold448.backends.kernel import ffi, lib
from gold448.errors import DeviceError
from support import curve, kernels
from support.numbers import flipped
from support.patching import patched_tree

STATE, FAULT = -10, -11
SEED, MESSAGE, STALE, NOTHING = bytes(range(57)), bytes(64), b"\xff" * 114, bytes(114)
SCALAR, PREFIX, PUBLIC, CHECKSUM, END = 0, 57, 114, 172, 176  # offsets in a key
BLANK = bytes(2048)


def expand(call, seed=SEED):
    return call("gold448_ed448_key_init", bytes(256), seed)[1][0]


def one_shot(call, key):
    status, outputs = call("gold448_ed448_sign", STALE, key, MESSAGE, len(MESSAGE), 0, 0)
    return status, outputs[0]


def prehashed(call, key):
    status, outputs = call("gold448_ed448ph_sign", STALE, key, MESSAGE, 0, 0)
    return status, outputs[0]


def streamed(call, key, between_passes=lambda signer: signer):
    def step(name, signer, *arguments):
        status, outputs = call(f"gold448_ed448_sign_{name}", signer, *arguments)
        assert status == 0
        return outputs[0]

    signer = step("update", step("init", BLANK, key, 0, 0), MESSAGE, len(MESSAGE))
    signer = step("update", step("rewind", between_passes(signer)), MESSAGE, len(MESSAGE))
    status, (signer, signature) = call("gold448_ed448_sign_final", signer, STALE)
    assert signer == BLANK
    return status, signature


@pytest.mark.parametrize("sign", [one_shot, prehashed, streamed])
def test_a_wiped_or_damaged_key_signs_nothing(call, sign):
    key, other = expand(call), expand(call, SEED[::-1])
    assert sign(call, key)[0] == 0
    damaged = [
        bytes(256),
        b"\xff" * 256,
        key[:PUBLIC] + other[PUBLIC:],  # a copy that was cut short
        *(flipped(key, 8 * part + 4) for part in (SCALAR, PREFIX, PUBLIC, CHECKSUM)),
    ]
    assert [sign(call, each) for each in damaged] == [(FAULT, NOTHING)] * len(damaged)


def test_every_bit_of_a_key_is_checked():
    call = kernels.library("portable64").call
    key = expand(call)
    assert key[END:] == bytes(256 - END), "the key has grown past its checksum"
    assert {one_shot(call, flipped(key, bit)) for bit in range(8 * END)} == {(FAULT, NOTHING)}


@pytest.mark.parametrize("part", [SCALAR, PREFIX, PUBLIC])
def test_a_signer_checks_its_own_copy_of_the_key(call, part):
    key = expand(call)

    def damage(signer):
        return flipped(signer, 8 * (signer.index(key) + part) + 4)

    assert streamed(call, key, damage) == (FAULT, NOTHING)


def test_a_key_whose_hardened_expansion_failed_signs_nothing(tmp_path):
    fault = r"\g<0> again.opaque[0] ^= 4;"
    root = patched_tree(tmp_path, "core/hardened/ed448.c", r"expand\(key, seed, &m\);", fault)
    call = kernels.library("portable64", root=root).call
    status, (key, *_) = call("gold448_ed448_key_init_hardened", bytes(256), SEED, bytes(64))
    assert status == FAULT
    assert one_shot(call, key) == (FAULT, NOTHING)


def test_a_wiped_signer_or_verifier_does_nothing(call):
    for name, *arguments in [
        ("sign_update", b"x", 1),
        ("sign_rewind",),
        ("sign_rewind_hardened", bytes(64)),
        ("verify_update", b"x", 1),
        ("verify_final",),
    ]:
        assert call(f"gold448_ed448_{name}", BLANK, *arguments)[0] == STATE
    for name in "sign_final", "sign_final_hardened":
        status, outputs = call(f"gold448_ed448_{name}", BLANK, STALE, bytes(64))
        assert (status, outputs[1]) == (STATE, NOTHING)


def test_a_wiped_prepared_key_accepts_nothing():
    """Its point is (0 : 0 : 0 : 0), which absorbs any sum and passes for the identity."""
    forged = curve.encode(curve.BASE) + bytes(57)
    verifier = native.NativeVerifier(curve.encode(curve.BASE))
    lib.gold448_wipe(verifier._decode(), ffi.sizeof("gold448_prepared_key"))
    assert verifier.verify(forged, MESSAGE) == Verdict.KEY_SMALL_ORDER
    claims = [(verifier, forged, MESSAGE)] * 3
    assert native.verify_batch(claims, b"", False) == [Verdict.KEY_SMALL_ORDER] * 3


def test_python_reports_a_damaged_key():
    signer = native.NativeSigner(SEED)
    ffi.cast("uint8_t *", signer._expand())[PUBLIC] ^= 1
    with pytest.raises(DeviceError, match="damaged in memory; nothing was signed"):
        signer.sign(MESSAGE)
