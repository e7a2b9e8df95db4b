"""The prover's numbers are sound: on any inputs, they say what plain integers do."""

import operator
import random

import pytest

from gen.proof import bounds
from gen.proof import polynomials as poly
from gen.proof.refusal import Refusal
from gen.proof.terms import Algebra, ends, polynomial
from gen.values import Range

WORD = 2**32 - 1
OPERATIONS = [
    lambda a, b, k: a + b,
    lambda a, b, k: a + b + 1 >> k,
    lambda a, b, k: a - b & 255,
    lambda a, b, k: (a - b >> k) + 2**16,
    lambda a, b, k: (a & 255) * (b & 255),
    lambda a, b, k: a >> k,
    lambda a, b, k: a << k & 0xFFFF,
    lambda a, b, k: a & (1 << k) - 1,
    lambda a, b, k: a & 37 * k,
    lambda a, b, k: 2 * a + (b & 1) >> k,
    lambda a, b, k: (a >> k & 1) * 255 & b,
    lambda a, b, k: a << k | b & 7,
    lambda a, b, k: a & b,
    lambda a, b, k: a | b,
    lambda a, b, k: a ^ b,
]


def holds(seed):
    """A random program on small numbers, with a need. Returns how many results it could check."""
    source, algebra = random.Random(seed), Algebra()
    highs = [255, 255, source.choice([1, 3, 200]), 1, 1]
    inputs = [algebra.unknown("input", 0, high) for high in highs]
    most = source.choice([100, 5000, 255 * 255])
    algebra.needs.append((polynomial(inputs[0] * inputs[1]), most))
    numbers, steps = [*inputs, 6], []
    while len(steps) < 12:
        i, j = source.choices(range(len(numbers)), k=2)
        step = source.choice(OPERATIONS), i, j, source.randint(1, 8)
        try:
            result = step[0](numbers[i], numbers[j], step[3])
        except Refusal:
            continue
        if len(polynomial(result)) < 200 and ends(result)[0] >= 0:
            numbers.append(result)
            steps.append(step)
    found = [bounds.narrowed(algebra, number, Range(0, 0)) for number in numbers]

    checked = 0
    for _ in range(20):
        plain = [source.choice([0, high, source.randint(0, high)]) for high in highs]
        plain[1] = min(plain[1], most // max(plain[0], 1))
        values = dict(zip(algebra.variables, plain, strict=False))
        for number, variable in algebra.variables.items():
            if variable.quotient and poly.variables(variable.quotient[0]) <= values.keys():
                dividend, by = variable.quotient
                values[number] = poly.evaluate(dividend, values) >> by
                assert variable.low <= values[number] <= variable.high
        plain.append(6)
        for operation, i, j, k in steps:
            plain.append(operation(plain[i], plain[j], k))
        for number, span, value in zip(numbers, found, plain, strict=True):
            assert ends(number)[0] <= span.low <= value <= span.high <= ends(number)[1]
            if poly.variables(polynomial(number)) <= values.keys():  # it has no opaque part
                assert poly.evaluate(polynomial(number), values) == value
                checked += 1
    return checked


@pytest.mark.parametrize("seeds", [300, pytest.param(5000, marks=pytest.mark.slow)])
def test_random_programs(seeds):
    assert sum(map(holds, range(seeds))) > seeds * 20 * 12


@pytest.fixture
def words():
    algebra = Algebra()
    return [algebra.unknown(name, 0, WORD) for name in "abc"]


def test_a_carry_that_is_passed_on_cancels(words):
    a, b, _ = words
    assert polynomial((a + b & WORD) + (a + b >> 32 << 32)) == polynomial(a + b)


def test_the_carry_of_a_doubling_is_the_top_bit(words):
    a, b, c = words
    assert polynomial(a + a + (b + c >> 32) >> 32) == polynomial(a >> 31)


def test_the_and_with_a_mask_is_a_product(words):
    a, b, _ = words
    assert polynomial(a & (b >> 31) * WORD) == polynomial(a * (b >> 31))


def test_a_need_bounds_a_high_word(words):
    a, b, _ = words
    a.algebra.needs.append((polynomial(a * b), 2**40 - 1))
    assert bounds.narrowed(a.algebra, a * b >> 32, Range(0, 0)) == Range(0, 255)


@pytest.mark.parametrize("use", [bool, lambda a: a == 0, lambda a: operator.contains(range(3), a)])
def test_a_meaning_cannot_branch_on_data(words, use):
    with pytest.raises(Refusal):
        use(words[0])
