"""The hardened C functions on every kernel: the plain results, and refusals where they are due."""

import random

import pytest

import buildsys
from gold448.sim.unicorn.meter import Meter
from support import kernels
from support.curve import L, P

CONTEXT_LENGTH, ZERO_SECRET, CHANGED, STATE, FAULT = range(-7, -12, -1)
SEED, MESSAGE, CONTEXT = bytes(range(57)), bytes(range(150)) * 2, b"context"
RANDOMS = [bytes(64), b"\xff" * 64, random.Random(0).randbytes(64)]
RANDOM, STALE, NOTHING = RANDOMS[2], b"\xff" * 114, bytes(114)
TWIST_L = (2 * P + 2 - 4 * L) // 4


@pytest.fixture(scope="module")
def call(library):
    def first_output(name, *arguments):
        status, outputs = library.call(f"gold448_{name}", *arguments)
        return status, outputs[0]

    first_output.library = library
    return first_output


@pytest.fixture(scope="module")
def key(call):
    return call("ed448_key_init", bytes(256), SEED)[1]


def pack(number):
    return number.to_bytes(56, "little")


def on_twist(u):
    return pow(u**3 + 156326 * u * u + u, (P - 1) // 2, P) == P - 1


def stream(call, key, second=MESSAGE, rewind="rewind_hardened", final="final_hardened"):
    signer = bytes(2048)
    for step, *arguments in [
        ("init", key, CONTEXT, len(CONTEXT)),
        ("update", MESSAGE, len(MESSAGE)),
        (rewind, RANDOM),
        ("update", second, len(second)),
    ]:
        status, signer = call(f"ed448_sign_{step}", signer, *arguments)
        assert status == 0
    status, outputs = call.library.call(f"gold448_ed448_sign_{final}", signer, STALE, RANDOMS[1])
    assert not any(outputs[0])
    return status, outputs[1]


def test_x448_is_the_plain_one_on_curve_and_twist(call):
    rng = random.Random(1)
    peers = [5, 6, P + 5, 2**448 - 1, *(rng.getrandbits(448) for _ in range(6))]
    assert {on_twist(u) for u in peers} == {False, True}
    for index, u in enumerate(peers):
        arguments = (bytes(56), rng.randbytes(56), pack(u))
        assert call("x448_hardened", *arguments, RANDOMS[index % 3]) == call("x448", *arguments)


def test_x448_refuses_zero(call):
    for k, u in [(4 * L, 5), *((TWIST_L, u) for u in (0, 1, P - 1, P, P + 1))]:
        assert call("x448_hardened", STALE[:56], pack(k), pack(u), RANDOM) == (
            ZERO_SECRET,
            bytes(56),
        )


@pytest.mark.parametrize("k", [0, 4 * L, 2**448 - 1, 3**280], ids=range(4))
def test_x448_public_is_the_plain_one(call, k):
    hardened = call("x448_public_hardened", STALE[:56], pack(k), RANDOM)[1]
    assert hardened == call("x448_public", bytes(56), pack(k))[1]


@pytest.mark.parametrize("fresh", RANDOMS, ids=range(3))
def test_ed448_is_the_plain_one(call, key, fresh):
    assert call("ed448_key_init_hardened", b"\xff" * 256, SEED, fresh) == (0, key)
    for name, *data in [("ed448_sign", MESSAGE, len(MESSAGE)), ("ed448ph_sign", MESSAGE[:64])]:
        arguments = (STALE, key, *data, CONTEXT, len(CONTEXT))
        assert call(f"{name}_hardened", *arguments, fresh) == (0, call(name, *arguments)[1])


def test_a_stream_is_the_plain_signature(call, key):
    expected = call("ed448_sign", STALE, key, MESSAGE, len(MESSAGE), CONTEXT, len(CONTEXT))
    assert stream(call, key) == expected


def test_a_stream_refuses_misuse(call, key):
    assert stream(call, key, second=MESSAGE[1:]) == (CHANGED, NOTHING)
    assert stream(call, key, rewind="rewind") == (STATE, NOTHING)
    assert stream(call, key, final="final") == (STATE, NOTHING)
    assert call("ed448_sign_rewind_hardened", bytes(2048), RANDOM)[0] == STATE


def test_a_long_context_is_refused(call, key):
    arguments = (STALE, key, b"", 0, bytes(256), 256, RANDOM)
    assert call("ed448_sign_hardened", *arguments) == (CONTEXT_LENGTH, NOTHING)


def test_a_damaged_key_signs_nothing(call, key):
    flipped = [key[:at] + bytes([key[at] ^ 16]) + key[at + 1 :] for at in (0, 60, 170, 175)]
    for damaged in [*flipped, bytes(256), b"\xff" * 256]:
        assert call("ed448_sign_hardened", STALE, damaged, b"", 0, 0, 0, RANDOM) == (FAULT, NOTHING)
    assert stream(call, flipped[2]) == (FAULT, NOTHING)


def test_x448_keeps_its_cycle_budget():
    meter = Meter(buildsys.arm_library(kernels.variant("m4"), extra=kernels.EXPORTS))
    arguments = (bytes(56), SEED[:56], pack(5), RANDOM)
    assert meter.call("gold448_x448_hardened", *arguments).cycles <= 4_600_000
