"""The vector kernels' fields against Python integers, at the ends of their bounds."""

import itertools
import struct
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import kernels
from support.montgomery import X448, X25519, Curve

pytestmark = pytest.mark.slow  # for the checked builds

MUL, UNCHECKED_MUL, MUL_SMALL, FROM_WORDS, NEGATE, SQR, SCALE, TO_FACTOR = range(8)


@dataclass(frozen=True)
class Field:
    name: str
    curve: Curve
    starts: tuple  # the weight of each limb, in bits
    units: tuple
    max_factor: int
    signed: bool
    lanes: int = 4

    def limbs(self, fractions, magnitude):
        """Each fraction, from 0 to 1, says where a limb lies in its range."""
        ends = [unit * magnitude for unit in self.units]
        ranges = [(-end if self.signed else 0, end) for end in ends]
        pairs = zip(itertools.cycle(fractions), ranges)
        return [least + round(fraction * (most - least)) for fraction, (least, most) in pairs]

    def value(self, limbs):
        weighted = (limb << start for limb, start in zip(limbs, self.starts, strict=True))
        return sum(weighted) % self.curve.p

    @property
    def order(self):
        """The lane and the limb of each slot in memory."""
        rows = len(self.starts) * self.lanes // 8
        slots = itertools.product(range(rows), range(self.lanes), range(8 // self.lanes))
        return [(lane, row + half * rows) for row, lane, half in slots]

    @property
    def form(self):
        return struct.Struct(f"<{len(self.order)}{'i' if self.signed else 'Q'}")

    def pack(self, elements):
        return self.form.pack(*(elements[lane][limb] for lane, limb in self.order))

    def call(self, operation, x, y=b""):
        """Each lane's value. The C asserts that the limbs keep to the result's magnitude."""
        kernel, size = self.name.partition("_")[0], self.curve.size
        exports = tuple(sorted(Path(__file__).parent.glob(f"{kernel}_*.c")))
        call = kernels.library(kernel, "GOLD448_CHECK_BOUNDS", exports=exports).call
        outputs = bytes(self.form.size), bytes(size * self.lanes)
        rows, canonical, *_ = call(f"test_{self.name}", *outputs, x, y, operation)[1]
        slots = dict(zip(self.order, self.form.unpack(rows), strict=True))
        limbs = range(len(self.starts))
        values = [self.value([slots[lane, i] for i in limbs]) for lane in range(self.lanes)]
        assert canonical == b"".join(self.curve.pack(value) for value in values)
        return values


_IFMA = tuple(i // 5 * 224 + i % 5 * 45 for i in range(10)), (2**45 + 2**30,) * 10, 15, False
_25519 = tuple((51 * i + 1) // 2 for i in range(10)), (2**25 + 2**17, 2**24 + 2**17) * 5, 2, True
_448 = tuple(range(0, 448, 28)), (2**27 + 2**10,) * 16, 3, True
AVX2_448 = Field("avx2_p448", X448, *_448)
AVX2_25519 = Field("avx2_p25519", X25519, *_25519)
IFMA_FOUR = Field("ifma_four", X448, *_IFMA)
IFMA_EIGHT = Field("ifma_eight", X448, *_IFMA, lanes=8)
FIELDS = [AVX2_448, AVX2_25519, IFMA_FOUR, IFMA_EIGHT]


def each(fields):
    return pytest.mark.parametrize("field", fields, ids=lambda field: field.name)


def corners(field):
    """Karatsuba adds and subtracts limbs by halves, and then by quarters or by parity. So an
    operand or a column is largest where those parts are each at one end of their range."""
    count = len(field.starts)
    parts = (lambda i: 4 * i // count), (lambda i: 2 * (2 * i // count) + i % 2)
    choices = itertools.product(parts, itertools.product((0, 1), repeat=4))
    return sorted({tuple(ends[part(i)] for i in range(count)) for part, ends in choices})


def check(field, firsts, seconds):
    """Every operation, on one list of fractions for each lane."""

    def elements(fractions, magnitude):
        limbs = [field.limbs(lane, magnitude) for lane in fractions]
        return field.pack(limbs), [field.value(lane) for lane in limbs]

    p = field.curve.p
    (x, a), (y, b) = elements(firsts, field.max_factor), elements(seconds, field.max_factor)
    (u, c), (wide, d) = elements(seconds, 1), elements(firsts, 15)
    assert field.call(MUL, x, y) == [i * j % p for i, j in zip(a, b, strict=True)]
    assert field.call(MUL_SMALL, x) == [i * (2**17 - 1) % p for i in a]
    assert field.call(NEGATE, u) == [-i % p for i in c]
    if field is not AVX2_25519:
        assert field.call(SQR, x) == [i * i % p for i in a]
    if field.lanes == 4:
        assert field.call(SCALE, x, u)[1::2] == [a[1] * field.curve.a24 % p, a[3] * c[3] % p]
    if field in (AVX2_448, IFMA_FOUR):
        assert field.call(TO_FACTOR, wide) == d


@each(FIELDS)
def test_at_the_corners(field):
    for first, second in itertools.product(corners(field), repeat=2):
        check(field, [second, first] * (field.lanes // 2), [first, second] * (field.lanes // 2))


FRACTIONS = st.lists(st.sampled_from([0, 0.5, 1]) | st.floats(0, 1), min_size=16, max_size=16)


@each(FIELDS)
@settings(max_examples=25)
@given(FRACTIONS, FRACTIONS)
def test_anywhere(field, first, second):
    rotated = ([part[i:] + part[:i] for i in range(field.lanes)] for part in (first, second))
    check(field, *rotated)


@each(FIELDS)
def test_numbers_come_in_whole(field):
    bits = field.curve.bits
    numbers = [
        2**bits - 1,
        field.curve.p,
        pow(3, 1000, field.curve.p),
        0,
        *(1 << bit for bit in range(bits)),
    ]
    for at in range(0, len(numbers), field.lanes):
        some = (numbers * 2)[at : at + field.lanes]
        packed = b"".join(field.curve.pack(number) for number in some)
        assert field.call(FROM_WORDS, packed) == [number % field.curve.p for number in some]


@each([AVX2_448, AVX2_25519])
def test_one_more_than_the_bound_overflows_at_a_corner_and_is_trapped(field):
    wrong = 0
    for corner in corners(field):
        limbs = field.limbs(corner, field.max_factor + 1)
        x = field.pack([limbs] * 4)
        wrong += field.call(UNCHECKED_MUL, x, x) != [field.value(limbs) ** 2 % field.curve.p] * 4
    assert wrong
    assert kernels.traps(lambda: field.call(MUL, x, x))
