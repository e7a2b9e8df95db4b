"""Every kernel's field operations against Python integers, up to the bounds of their contract."""

import random

import pytest

from device.kernels.layouts import layout_of
from support import kernels, numbers
from support.montgomery import CURVES, X448, X25519
from support.patching import patched_tree

# Routine: the operands' magnitudes, further arguments, the result's magnitude, and its value.
OPERATIONS = {
    "mul": ((8, 8), (), 1, lambda p, a, b: a * b),
    "sqr": ((8,), (), 1, lambda p, a: a * a),
    "mul_word": ((8,), (2**32 - 1,), 1, lambda p, a: a * (2**32 - 1)),
    "test_add": ((4, 4), (), 8, lambda p, a, b: a + b),
    "test_sub": ((4, 3), (), 8, lambda p, a, b: a - b),
    "invert": ((8,), (), 2, lambda p, a: pow(a, -1, p) if a % p else 0),
    "sqr_times": ((8,), (3,), 1, lambda p, a: a**8),
    "inverse_sqrt": ((8,), (), 1, lambda p, a: pow(a, (p - 3) // 4, p)),
}
ONLY_FOR_X448 = ("sqr_times", "inverse_sqrt")
ROUTINES = [
    (curve, name)
    for curve in CURVES
    for name in OPERATIONS
    if curve == X448 or name not in ONLY_FOR_X448
]
every_kernel = pytest.mark.parametrize("kernel", kernels.WITH_OWN_FIELD)
every_curve = pytest.mark.parametrize("curve", CURVES, ids=str)


class Field:
    def __init__(self, kernel, curve, **where):
        self.curve, self.layout = curve, layout_of(kernel, curve)
        self._library = kernels.library(kernel, **where)

    def operands(self, count, *magnitudes):
        """`count` seeded sets of elements with these magnitudes."""
        source = random.Random(0)
        return [[self.layout.draw(source, each) for each in magnitudes] for _ in range(count)]

    def call(self, routine, *arguments):
        return self._library.call(f"{self.curve.field}_{routine}", *arguments)

    def result(self, routine, *arguments):
        return self.call(routine, bytes(self.layout.size), *arguments)[1][0]

    def encoded(self, element):
        status, (encoded, _) = self.call("to_bytes", bytes(self.curve.size), element)
        assert self.curve != X25519 or status == (0 if any(encoded) else -1)
        return int.from_bytes(encoded, "little")

    def agrees(self, routine, *operands):
        _, extra, gives, expected = OPERATIONS[routine]
        result, p, value = self.result(routine, *operands, *extra), self.curve.p, self.layout.value
        given = [operand.hex() for operand in operands]
        assert (value(result) - expected(p, *map(value, operands))) % p == 0, given
        assert self.layout.within(result, gives), given


def check(field, routine):
    count = {"inverse_sqrt": 20, "invert": 120}.get(routine, 300)
    for operands in field.operands(count, *OPERATIONS[routine][0]):
        field.agrees(routine, *operands)


def check_small_products(field):
    """A reduction's last carry travels furthest where the result is next to a multiple of p."""
    p, element, source = field.curve.p, field.layout.element, random.Random(0)
    for product in range(-80, 80):
        a = source.randrange(1, p)
        field.agrees("mul", element(a), element(product * pow(a, -1, p) % p))
        field.agrees("mul_word", element(product * pow(2**32 - 1, -1, p) % p))
        # A square root of the product or of a small multiple, for p = 3 (mod 4) or p = 5 (mod 8).
        root = pow(product, (p + 1) // 4 if p % 4 == 3 else (p + 3) // 8, p)
        field.agrees("sqr", element(root))


def check_encodings_around_multiples_of_p(field):
    centres = [
        multiple * step for multiple in range(9) for step in (field.curve.p, 2**field.curve.bits)
    ]
    for number in (centre + offset for centre in centres for offset in (-1, 0, 1)):
        if 0 <= number < 256**field.layout.size:
            element = field.layout.element(number)
            assert field.encoded(element) == number % field.curve.p


@every_kernel
@pytest.mark.parametrize(("curve", "routine"), ROUTINES, ids=str)
def test_operation(kernel, curve, routine):
    check(Field(kernel, curve), routine)


@every_kernel
@every_curve
def test_results_next_to_a_multiple_of_p(kernel, curve):
    check_small_products(Field(kernel, curve))
    check_encodings_around_multiples_of_p(Field(kernel, curve))


@every_kernel
@every_curve
def test_encoding_is_canonical(kernel, curve):
    field = Field(kernel, curve)
    for (a,) in field.operands(300, 8):
        assert field.encoded(a) == field.layout.value(a) % curve.p, a.hex()


@every_kernel
@every_curve
def test_bytes_to_inverse_to_bytes(kernel, curve):
    field, p, source = Field(kernel, curve), curve.p, random.Random(0)
    drawn = (numbers.draw_below(source, 2**curve.bits, p) for _ in range(100))
    for number in 0, 1, p - 1, p, 2 ** (curve.bits - 1), *drawn:
        inverse = field.result("invert", field.result("test_from_bytes", curve.pack(number)))
        assert field.encoded(inverse) == (pow(number, -1, p) if number % p else 0), number


@every_kernel
@every_curve
def test_arguments_may_overlap(kernel, curve):
    field = Field(kernel, curve)
    for a, b in field.operands(20, 8, 8):
        result, value = field.call("test_in_place", a, b)[1][0], field.layout.value
        assert value(result) % curve.p == (value(a) * value(b)) ** 2 % curve.p


def test_a_dropped_carry_in_the_assembly_is_noticed(tmp_path):
    root = patched_tree(tmp_path, "kernels/m4/field.S", r"adcs\.w", "adds.w")
    with pytest.raises(AssertionError):
        check(Field("m4", X448, root=root), "mul")


@pytest.mark.slow
def test_bugs_that_random_operands_miss_are_noticed(tmp_path):
    """A fold whose carry stops after three words, and an encoding that leaves p as it is."""
    both = r"(\+= r->limb\[i\];.*?carry) >>= 32;(.*>> 31\)) \+ 1,"
    root = patched_tree(tmp_path, "core/p25519/words.c", both, r"\1 = i == 2 ? 0 : carry >> 32;\2,")
    field, a = Field("portable32", X25519, root=root), random.Random(0).randbytes(32)
    field.agrees("sqr", a)
    assert field.encoded(a) == field.layout.value(a) % X25519.p
    for checker in check_small_products, check_encodings_around_multiples_of_p:
        with pytest.raises(AssertionError):
            checker(field)
