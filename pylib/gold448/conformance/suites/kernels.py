"""The device's field and scalar routines, on operands that provoke carries.

Random operands almost never carry through a whole word. These operands have long runs of ones and
zeros, or are computed backwards from a result that has them.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gold448.conformance.cases import Case, Skip, Subject, unlisted
from gold448.conformance.curve import L, little, square_root
from gold448.device.conversation import Conversation
from gold448.device.diagnostics import (
    FIELD_448,
    FIELD_25519,
    FIELDS,
    Field,
    Representation,
    diagnose,
    offered_representation,
)
from gold448.errors import DeviceError

_BATCH = 50
_SCALAR_SIZE = (L.bit_length() + 7) // 8
_RIGHT = "the same as Python's integers"
_WORDS = (0, 1, 2, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1)
# Each routine's share of the level's operands.
_FIELD_SHARES = {
    "field_mul": 1.0,
    "field_sqr": 1.0,
    "field_add": 0.1,
    "field_sub": 0.1,
    "field_encode": 0.15,
    "field_invert": 0.03,
}
_SCALAR_SHARES = {"scalar_reduce": 0.15, "scalar_mul_add": 0.15}


class _Shape(NamedTuple):
    """Where a prime's reductions change their course."""

    centres: tuple[int, ...]
    fold: int  # a bit at which numbers are split


_P, _Q = FIELD_448.prime, FIELD_25519.prime
_SHAPES = {
    FIELD_448: _Shape((0, 2**224, _P, 2 * _P, 2**448, L, 2 * L, 2**446), 224),
    FIELD_25519: _Shape((0, 19, 38, 76, _Q, 2**255, 2 * _Q, 2**256 - 19), 255),
}


def cases(subject: Subject) -> Iterator[Case | Skip]:
    device = subject.device
    if device is None or not subject.offers("diagnostics"):
        yield Skip("all cases", "needs a device that offers diagnostics")
        return
    for field in FIELDS:
        try:
            form = offered_representation(device, field)
        except DeviceError as error:
            yield unlisted(f"all {field.name} cases", error)
            continue
        if form is None:
            used = any(map(subject.offers, field.capabilities))
            lacked = f"{field.name} routines" if used else field.capabilities[0]
            yield Skip(f"all {field.name} cases", subject.lack(lacked))
            continue
        shares = _FIELD_SHARES | (_SCALAR_SHARES if field is FIELD_448 else {})
        for routine, share in shares.items():
            for batch in range(math.ceil(share * subject.level.operands / _BATCH)):
                name = f"{field.prefix}{routine}: batch {batch + 1}"
                yield _batch(device, field, form, routine, name, subject.generator(name))


def _pattern(generator: random.Random, limit: int, field: Field = FIELD_448) -> int:
    """A number below `limit`, made mostly of long runs of equal bits."""
    bits, kind = (limit - 1).bit_length(), generator.randrange(8)
    if kind == 0:
        return generator.randrange(limit)
    if kind == 1:
        centre = generator.choice([*_SHAPES[field].centres, limit])
        return (centre + generator.randint(-3, 3)) % limit
    if kind < 5:
        value = 0
        for _ in range(generator.randint(1, 4)):
            step = generator.choice([1, 32, 32, _SHAPES[field].fold])
            value += generator.choice([-1, 1]) << generator.randrange(0, bits + 1, step)
        return value % limit
    favourite = generator.choice([0, 2**32 - 1, 2**32 - 1])
    words = [*_WORDS, generator.getrandbits(32), *[favourite] * generator.choice([2, 10, 40])]
    return sum(generator.choice(words) << at for at in range(0, bits, 32)) % limit


def _field_question(
    routine: str, field: Field, form: Representation, generator: random.Random
) -> tuple[list[int], int]:
    """Return operands within the kernel's bounds, and the right result."""

    def operand(magnitude: int = form.max_magnitude) -> int:
        widest = max(1, magnitude) << bits
        narrow = min(widest, 2 ** p.bit_length())
        return _pattern(generator, generator.choice([widest, widest, narrow]), field)

    def term(magnitude: int) -> int:
        """A sum's reduction carries a second time only if both terms are near their ends."""
        if not from_result:
            return operand(magnitude)
        return generator.randint(-20, 19) % (max(1, magnitude) << bits)

    def congruent(residue: int) -> int:
        """Return residue + k*p below `limit`, where k is 0 at least half of the time."""
        return (residue % p + p * generator.choice([0, generator.randrange(multiples)])) % limit

    p = field.prime
    bits = min(form.unit_bits, (form.limbs - 1) * form.radix_bits + 8 * form.limb_bytes)
    limit, from_result = max(1, form.max_magnitude) << bits, generator.randrange(3) == 0
    multiples, a = max(1, limit // p), operand()
    if routine == "field_mul":
        b = operand()
        if from_result and a % p:
            b = congruent(_pattern(generator, p, field) * pow(a, -1, p))
        return [a, b], a * b
    if routine == "field_sqr":
        if from_result:  # Of these, one is a square: -1 is none modulo one prime, and 2 the other.
            target = _pattern(generator, p, field)
            roots = (square_root(each, p) for each in (target, -target, 2 * target))
            a = congruent(next(filter(None, roots), 0))
        return [a], a * a
    if routine == "field_add":
        a, b = term(form.max_magnitude // 2), term(form.max_magnitude // 2)
        return [a, b], a + b
    if routine == "field_sub":
        a, b = term(form.max_magnitude - form.sub_growth), term(form.max_subtrahend)
        return [a, b], a - b
    if routine == "field_invert":
        return [a], pow(a, -1, p) if a % p else 0
    if from_result:  # Near a multiple of p, encoding depends on its final conditional subtraction.
        a = congruent(generator.randint(-2, 2))
    return [a], a


def _scalar_question(routine: str, generator: random.Random) -> tuple[list[bytes], int]:
    from_result, target = generator.randrange(2), _pattern(generator, L)
    if routine == "scalar_reduce":
        a = _pattern(generator, 2**912)
        a = (a - a % L + target) % 2**912 if from_result else a
        return [little(a, 114)], a
    a, b, c = (_pattern(generator, L) for _ in range(3))
    c = (target - a * b) % L if from_result else c
    return [little(each, _SCALAR_SIZE) for each in (a, b, c)], a * b + c


def _batch(
    device: Conversation,
    field: Field,
    form: Representation,
    routine: str,
    name: str,
    generator: random.Random,
) -> Case:
    p = field.prime
    encoded = _SCALAR_SIZE if routine in _SCALAR_SHARES else (p.bit_length() + 7) // 8

    def element(result: bytes) -> str:
        value = form.unpack(result)
        if len(result) != form.limbs * form.limb_bytes:
            return f"{result.hex()}, which has the wrong length"
        if value >> form.unit_bits >= form.max_magnitude:
            return f"{result.hex()}, which is beyond the kernel's bounds"
        return little(value % p, encoded).hex()

    def ask() -> str:
        read: Callable[[bytes], str] = bytes.hex
        for _ in range(_BATCH):
            if routine in _SCALAR_SHARES:
                operands, right = _scalar_question(routine, generator)
                right %= L
            else:
                values, right = _field_question(routine, field, form, generator)
                size = form.limbs * form.limb_bytes
                try:
                    operands, right = [form.pack(value) for value in values], right % p
                except OverflowError:
                    return f"a representation whose bounds do not fit in its {size} bytes"
                read = bytes.hex if routine == "field_encode" else element
            case.inputs = dict(zip("abc", operands, strict=False))
            case.expected = little(right, encoded).hex()
            actual = read(diagnose(device, field.prefix + routine, *operands)[0])
            if actual != case.expected:
                return actual
        return case.expected

    case = Case(name, {}, _RIGHT, ask)
    return case
