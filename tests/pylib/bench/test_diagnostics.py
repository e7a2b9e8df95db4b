import contextlib

import pytest

from gold448.algorithms import P448 as P
from gold448.device.conversation import Conversation
from gold448.device.diagnostics import FIELD_25519, diagnose, representation
from gold448.link.channel import RefusedError

L = 2**446 - 13818066809895115352007386748515426880336692474882178609894547503885


@pytest.fixture(scope="module")
def device():
    with contextlib.closing(Conversation.open("sim")) as device:
        yield device


def test_field_routines_at_their_bounds(device):
    form = representation(device)
    a, b = (4 << form.unit_bits) - 1, (form.max_subtrahend << form.unit_bits) - 5
    for routine, operands, answer in [
        ("mul", [a, b], a * b),
        ("sqr", [a], a * a),
        ("invert", [a], pow(a, -1, P)),
        ("add", [a, b], a + b),
        ("sub", [a, b], a - b),
    ]:
        result, _ = diagnose(device, f"field_{routine}", *map(form.pack, operands))
        assert form.unpack(result) % P == answer % P
    assert diagnose(device, "field_encode", form.pack(a))[0] == (a % P).to_bytes(56, "little")


def test_the_other_field_has_routines_of_its_own(device):
    form, p = representation(device, FIELD_25519), FIELD_25519.prime
    a = (form.max_magnitude << form.unit_bits) - 1
    assert form.unpack(diagnose(device, "p25519_field_sqr", form.pack(a))[0]) % p == a * a % p
    assert diagnose(device, "p25519_field_encode", form.pack(a))[0] == (a % p).to_bytes(
        32, "little"
    )


def test_scalar_routines(device):
    reduced, _ = diagnose(device, "scalar_reduce", b"\xff" * 114)
    assert int.from_bytes(reduced, "little") == (2**912 - 1) % L
    a, b, c = 3**280, 5**190, 7**150
    result, _ = diagnose(device, "scalar_mul_add", *(n.to_bytes(56, "little") for n in (a, b, c)))
    assert int.from_bytes(result, "little") == (a * b + c) % L


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({}, "UNSUPPORTED"),
        ({"routine": 99}, "UNSUPPORTED"),
        ({"routine": "ROUTINE_FIELD_SQR", "a": bytes(56)}, "LENGTH"),
        ({"routine": "ROUTINE_P25519_FIELD_SQR", "a": bytes(60)}, "LENGTH"),
        ({"routine": "ROUTINE_NOTHING", "c": b"x"}, "LENGTH"),
    ],
)
def test_bad_requests(device, body, code):
    with pytest.raises(RefusedError) as caught:
        device.request("result", diagnose=body)
    assert caught.value.code == code


def test_cycles_repeat_and_come_only_when_asked_for(device):
    counts = [
        diagnose(device, "field_sqr", bytes(60), count_cycles=c)[1] for c in (True, False, True)
    ]
    assert counts[0] == counts[2] > counts[1] == 0
