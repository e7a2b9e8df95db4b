"""The layout of an element, and the contract of each field routine and each formula.

An element is fifteen words. The top one holds carries, so that sums need no reduction.
"""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gold448.algorithms import P448

from ...contracts import Contract, Workspace, mask, p
from ...expressions import Expression, Limit, choice, two_to, variables
from ...values import GenerationError, Range
from ..calls import CACHE_ENTRY, LOCALS, Kernel, Placement

PREFIX = "gold448_m4_"
A24 = 39081

# The multiples of p that keep a difference positive. The subtrahend must not exceed them.
PAIR_MULTIPLE, SUBTRACT_MULTIPLE = 32, 64
PAIR_BIAS, SUBTRACT_BIAS = PAIR_MULTIPLE * p, SUBTRACT_MULTIPLE * p
_OPERAND = two_to(460)  # leaves room in the top word for a bias and a factor of A24
_PRODUCT = two_to(926)  # leaves room in word 28 for the factor of 3 in the reduction
_SHORT = two_to(448)  # has no top word
_REDUCED = 6 * _SHORT

# The bounds that the C code works to: FE_UNIT_BITS and the like.
_FE_H = (Path(__file__).parents[3] / "kernels/portable32/fe.h").read_text(encoding="utf-8")
_FE = {name: int(n) for name, n in re.findall(r"^#define FE_(\w+) (\d+)$", _FE_H, re.MULTILINE)}
_UNIT = two_to(_FE["UNIT_BITS"])  # magnitude 1
WORDS = _FE["LIMBS"]
ELEMENT = 4 * WORDS  # in bytes

r, a, b, c, d = variables("r a b c d")
_SIX = ("a b c d e f",)

MUL = Contract("mul", P448, ("r", "a", "b"), (a * b < _PRODUCT,), {"r": a * b}, (r < _REDUCED,))
MUL_SHORT = replace(MUL, name="mul_short", needs=(a < _SHORT, *MUL.needs))
SQR = Contract("sqr", P448, ("r", "a"), (a * a < _PRODUCT,), {"r": a * a}, (r < _REDUCED,))

# A lifted product has LIFT*p added. That takes LIFT from twice its word 28, so it cannot be small.
LIFT = 10
_LIFTED = r >= LIFT * _SHORT, r < (6 + LIFT) * _SHORT
MUL_LIFTED, SQR_LIFTED = (
    replace(
        plain,
        name=f"{plain.name}_lifted",
        needs=(plain.gives["r"] >= two_to(899), *plain.needs),
        reduces=_LIFTED,
    )
    for plain in (MUL, SQR)
)

ADD = Contract("add", P448, ("r", "a", "b"), (a < _OPERAND, b < _OPERAND), {"r": a + b})
SUB = Contract(
    "sub",
    P448,
    pointers=("r", "a", "b"),
    needs=(a < _OPERAND, b <= SUBTRACT_BIAS),
    gives={"r": a + SUBTRACT_BIAS - b},
)
ADD_TWICE = Contract("add_twice", P448, ("a", "b"), ADD.needs, {"a": 2 * a + b})
CHOOSE = Contract(
    "choose",
    P448,
    pointers=_SIX,
    needs=(),
    gives={"e": choice(mask, c, a), "f": choice(mask, d, b)},
    last_argument="mask",
)
_SUM, _DIFFERENCE = c + PAIR_BIAS + d, c + PAIR_BIAS - d
DOUBLING_SUMS = Contract(
    "doubling_sums",
    P448,
    pointers=("a b c d",),
    needs=(a <= PAIR_BIAS, b < _OPERAND, c < _OPERAND, d <= PAIR_BIAS),
    gives={"a": _SUM - a, "b": _DIFFERENCE + 2 * b, "c": _DIFFERENCE, "d": _SUM},
)
ADD_SCALED = Contract(
    "add_scaled", P448, ("a", "b"), (a + A24 * b < two_to(32 * WORDS),), {"a": a + A24 * b}
)

# Each of the following subtracts in one of two ways: with a bias, or from a lifted product.


class _Subtraction(NamedTuple):
    needs: tuple[Limit, ...]
    minuend: Expression
    subtrahend: Expression

    @property
    def pair(self) -> tuple[Expression, Expression]:
        return self.minuend + self.subtrahend, self.minuend - self.subtrahend


def _biased(x: Expression, y: Expression) -> _Subtraction:
    return _Subtraction((x < _OPERAND, y <= PAIR_BIAS), x + PAIR_BIAS, y)


def _ordered(x: Expression, y: Expression) -> _Subtraction:
    return _Subtraction((x >= _REDUCED, x < _OPERAND, y < _REDUCED), x, y)


def _pair(name: str, of: _Subtraction) -> Contract:
    gives = dict(zip("sd", of.pair, strict=True))
    return Contract(name, P448, ("s", "d", "a", "b"), of.needs, gives)


def _doubling_factors(of: _Subtraction) -> Contract:
    _, e = of.pair
    gives = {"a": of.minuend + A24 * e, "b": e}
    return Contract("doubling_factors", P448, ("a", "b"), of.needs, gives)


def _pairs_and_choose(first: _Subtraction, second: _Subtraction, on_stack: int) -> Contract:
    chosen = (choice(mask, y, x) for x, y in zip(first.pair, second.pair, strict=True))
    gives = dict(zip("abcdef", (*first.pair, *second.pair, *chosen), strict=True))
    needs = first.needs + second.needs
    return Contract(
        "pairs_and_choose", P448, _SIX, needs, gives, last_argument="mask", on_stack=on_stack
    )


PAIR, ORDERED_PAIR = _pair("pair", _biased(a, b)), _pair("ordered_pair", _ordered(a, b))
BIASED_FACTORS, ORDERED_FACTORS = map(_doubling_factors, (_biased(a, b), _ordered(a, b)))
ORDERED_PAIRS = _pairs_and_choose(_ordered(a, b), _ordered(c, d), LOCALS)

# The small-cache products add their first rows to zeros that the caller keeps: see rows.py.
_ZEROS, SLOTS = tuple(range(0, ELEMENT, 4)), (ELEMENT, ELEMENT + 4)
ROLLED_MUL = replace(MUL, workspace=Workspace(_ZEROS, SLOTS))
ROLLED_SQR = replace(SQR, workspace=Workspace((*_ZEROS[:10], 84, 88, 92, 96), SLOTS))
BIASED_PAIRS = _pairs_and_choose(_biased(a, b), _biased(c, d), ROLLED_SQR.workspace.size + LOCALS)

FAST = Kernel(
    PREFIX,
    routines=(
        *(MUL, MUL_SHORT, MUL_LIFTED, SQR, SQR_LIFTED, ADD, SUB, PAIR, DOUBLING_SUMS),
        *(ORDERED_PAIR, ORDERED_PAIRS, ORDERED_FACTORS),
    ),
    words=WORDS,
    scalar_bits=448,
)
SMALL_CACHE = FAST._replace(
    routines=(ROLLED_MUL, ROLLED_SQR, ADD, SUB, PAIR, ADD_TWICE, BIASED_PAIRS, BIASED_FACTORS),
    alignment=CACHE_ENTRY,
    placements=(
        # With this routine, the multiplication leaves one entry of the cache, for the code that
        # calls it. Starting that code 6 to 12 bytes into an entry suits it and the other calls.
        Placement("gold448_ladder", "pairs_and_choose", 10),
        # A quarter of the offsets evict part of the multiplication: 2.5% of a comb on a G431.
        Placement("gold448_point_add_affine", "pair", 18),
    ),
)
COMPACT = FAST._replace(routines=(MUL, ADD, SUB, PAIR, CHOOSE, ADD_SCALED))


def _magnitude(magnitude: int, names: str) -> tuple[Limit, ...]:
    return tuple(e < (magnitude * _UNIT if magnitude > 1 else _UNIT) for e in variables(names))


def check_against_c(mul: Contract, sqr: Contract, add: Contract, sub: Contract) -> None:
    """C calls these four, so they must take and give what core/field/contract.h says."""
    most, subtrahend = _FE["MAX_MAGNITUDE"], _FE["MAX_SUBTRAHEND"]
    rules = [(mul, most, most, 1), (sqr, most, most, 1)]  # the magnitudes of a, b and r
    rules += [(add, m, most - m, most) for m in range(1, most)]
    growth = _FE["SUB_GROWTH"]
    rules += [(sub, m, subtrahend, m + growth) for m in range(1, most - growth + 1)]
    for contract, *magnitudes in rules:
        of_a, of_b, of_r = (Range.below(m << _FE["UNIT_BITS"]) for m in magnitudes)
        if not contract.results({"a": of_a, "b": of_b})["r"].within(of_r):
            raise GenerationError(f"{contract.name} can exceed magnitude {magnitudes[2]}")


# What these compute is in gen/formulas.py.
_POINT, _AFFINE = "x y z t", "sum difference product"
_NIELS = f"{_AFFINE} q_z"
LADDER = Contract(
    "gold448_ladder",
    P448,
    pointers=("x", "z", "u"),
    needs=tuple(u < _SHORT for u in variables("u")),
    reduces=_magnitude(1, "x z"),
    last_argument="&k",
)
POINT_DOUBLE = Contract(
    "gold448_point_double",
    P448,
    pointers=(_POINT,),
    needs=_magnitude(1, _POINT),
    reduces=_magnitude(1, _POINT),
    last_argument="options",
)
POINT_ADD = Contract(
    "gold448_point_add",
    P448,
    pointers=(_POINT, _NIELS),
    needs=_magnitude(1, _POINT) + _magnitude(_FE["MAX_MAGNITUDE"], _NIELS),
    reduces=_magnitude(1, _POINT),
    last_argument="options",
)
POINT_ADD_AFFINE = replace(
    POINT_ADD,
    name="gold448_point_add_affine",
    pointers=(_POINT, _AFFINE),
    needs=_magnitude(1, _POINT) + tuple(each < _SHORT for each in variables(_AFFINE)),
)
