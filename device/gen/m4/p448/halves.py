"""The small-cache sums and differences: two rounds of seven words, and then the top one.

routines.py has their equations. Each has two operands, gives a biased difference, and may give a
sum too.
"""

from __future__ import annotations

from collections.abc import Callable

from ...assembly import Label, Line
from ...contracts import Contract
from ...instructions import Instruction, Register
from .. import thumb as op
from ..schedule import pick_encodings
from ..thumb import LR, R
from . import routines
from .bias import Bias
from .routines import A24, PAIR_MULTIPLE, SUBTRACT_MULTIPLE

_A, _B, _DIFFERENCE = (R[4], R[5]), R[6], R[7]  # a's word takes turns, and becomes the sum's
_STATE, _ONES, _FACTOR, _CARRY, _ROUND = R[8:13]
_HALF = 7


def _rolled(
    contract: Contract,
    multiple: int,
    word: Callable[[Register, list[Instruction]], list[Instruction]],
    factor: int | None = None,
) -> list[Line]:
    """`word` takes a's register and the code of the difference, and gives all that of a word."""
    pointers = dict(zip(contract.pointers, R, strict=False))
    *to_sum, to_difference = (pointers[name] for name in contract.gives)
    sources, bias = (pointers["a"], pointers["b"]), Bias(multiple, _STATE, _ONES)

    def load(a: Register, i: int) -> list[Instruction]:
        opcode = op.LDR_ADVANCE if i == _HALF else op.LDR
        return [opcode(r, source, 4 * i) for r, source in zip((a, _B), sources, strict=True)]

    def compute(a: Register, *first: Instruction) -> list[Instruction]:
        return word(a, [*first, bias.apply(a), op.SBCS(_DIFFERENCE, a, _B)])

    def store(a: Register, i: int) -> list[Instruction]:
        return [*(op.STR(a, to, 4 * i) for to in to_sum), op.STR(_DIFFERENCE, to_difference, 4 * i)]

    # Each word's stores follow the next word's loads, which they hide.
    body = [bias.borrow()]
    for i in range(_HALF - 1):
        body += [*compute(_A[i % 2]), *load(_A[1 - i % 2], i + 1), *store(_A[i % 2], i)]
    body += [*compute(_A[0]), *store(_A[0], _HALF - 1)]
    body += [op.ADD(to, to, 4 * _HALF) for to in (*to_sum, to_difference) if to not in sources]
    body += [op.MVNS(_ROUND, _ROUND), *load(_A[0], _HALF)]
    setup = [
        *load(_A[0], 0),
        op.SUBS(_ROUND, R[0], R[0], note="zero, and no borrow"),
        op.MVN(_ONES, 0),
        op.MOV(_STATE, _ONES),
        *([op.MOV(_CARRY, _ROUND), op.MOVW(_FACTOR, factor)] if factor else []),
    ]
    top = [*compute(_A[0], bias.raise_top(_A[0])), *store(_A[0], 0), op.BX(LR)]
    return [*pick_encodings(setup), Label("1"), *pick_encodings(body), op.BMI("1b"), *top]


def sub() -> list[Line]:
    return _rolled(routines.SUB, SUBTRACT_MULTIPLE, lambda a, difference: difference)


def pair() -> list[Line]:
    def word(a: Register, difference: list[Instruction]) -> list[Instruction]:
        return [*difference, op.UMAAL(a, _CARRY, _B, _FACTOR)]

    return _rolled(routines.PAIR, PAIR_MULTIPLE, word, factor=1)


def doubling_factors() -> list[Line]:
    def word(a: Register, difference: list[Instruction]) -> list[Instruction]:
        return [*difference, op.UMAAL(a, _CARRY, _DIFFERENCE, _FACTOR)]

    return _rolled(routines.BIASED_FACTORS, PAIR_MULTIPLE, word, factor=A24)
