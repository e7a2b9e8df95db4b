"""pairs_and_choose: the ladder's two sums, two differences and selection, in one pass.

With the biases, its chains leave no register for a pointer, so it reaches its elements through sp.
"""

from __future__ import annotations

from collections.abc import Callable

from ...assembly import Label, Line
from ...contracts import Contract
from ...instructions import Instruction
from .. import thumb as op
from ..schedule import pick_encodings
from ..thumb import LR, SP, R
from .bias import Bias
from .routines import ELEMENT, PAIR_MULTIPLE, WORDS

_A, _B, _C, _D, _F, _ONE, _ONES, _COUNTER = R[:8]
_CARRY_AB, _CARRY_CD, _NO_BORROW = R[8:11]
_BIASES = Bias(PAIR_MULTIPLE, R[11], _ONES), Bias(PAIR_MULTIPLE, R[12], _ONES)

_SETUP = [
    op.UADD8(R[1], R[1], R[1], note="GE flags = mask"),
    op.SUBS(_ONE, R[1], R[1], note="zero, and no borrow"),
    op.MOV(_CARRY_AB, _ONE),
    op.MOV(_CARRY_CD, _ONE),
    op.MOVS(_ONE, 1),
    op.MOV(_NO_BORROW, _ONE),
]


def _words(offset: int, count: int, bias: Callable[[int], list[Instruction]]) -> list[Instruction]:
    """From the word of a at sp + offset. `bias` gives the code that biases the words of a and c."""
    code: list[Instruction] = []
    for i in range(count):
        a, b, c, d, e, f = (offset + 4 * i + ELEMENT * n for n in range(6))
        code += [op.LDR(r, SP, at) for r, at in zip((_A, _B, _C, _D), (a, b, c, d), strict=True)]
        code += [op.STR(_F, SP, f - 4)] if i else []
        code += [
            op.MVNS(_F, _D),  # c - d = c + ~d + 1, since the flags are taken
            *bias(i),
            op.UMAAL(_F, _NO_BORROW, _C, _ONE, note="c - d"),
            op.UMAAL(_C, _CARRY_CD, _D, _ONE, note="c + d"),
            op.SBCS(_D, _A, _B, note="a - b"),
            op.UMAAL(_A, _CARRY_AB, _B, _ONE, note="a + b"),
            op.SEL(_B, _C, _A),
            *(op.STR(r, SP, at) for r, at in ((_A, a), (_D, b), (_C, c), (_F, d), (_B, e))),
            op.SEL(_F, _F, _D),
        ]
    return [*code, op.STR(_F, SP, f)]


def _offset(contract: Contract) -> int:
    assert contract.on_stack is not None
    return contract.on_stack


def unrolled(contract: Contract) -> list[Instruction]:
    """Without biases."""
    return pick_encodings([*_SETUP, *_words(_offset(contract), WORDS, lambda i: []), op.BX(LR)])


def rolled(contract: Contract) -> list[Line]:
    """With biases, in five rounds of three words. sp starts an element lower, and walks back up.

    The counter's one bit is at 17, 8, 31, 22 and 13 in these rounds, and at 4 after them. So its
    top six bits are the bias's multiple in the round of word 7, and zero in the others.
    """
    tops = [(_A, _offset(contract) + 56), (_C, _offset(contract) + 2 * ELEMENT + 56)]
    setup = [
        *_SETUP,
        op.MVNS(_ONES, _CARRY_AB),
        *(op.MVN(bias.state, bias.multiple, note="the bias") for bias in _BIASES),
        *(op.LDR(word, SP, at) for word, at in tops),
        *(bias.raise_top(word) for bias, (word, _) in zip(_BIASES, tops, strict=True)),
        *(op.STR(word, SP, at) for word, at in tops),
        op.MOV(_COUNTER, 1 << 17),
        op.SUB(SP, ELEMENT),
    ]
    shift = 32 - PAIR_MULTIPLE.bit_length()
    borrows = [op.SUB_SHIFTED(bias.state, bias.state, _COUNTER, shift) for bias in _BIASES]
    applied = [bias.apply(word) for bias, word in zip(_BIASES, (_A, _C), strict=True)]
    body = [
        *_words(_offset(contract) + ELEMENT, 3, lambda i: borrows * (i == 7 % 3) + applied),
        op.ADD(SP, 12),
        op.ROR(_COUNTER, _COUNTER, 9),
        op.TST(_COUNTER, 1 << 4),
    ]
    return [*pick_encodings(setup), Label("1"), *pick_encodings(body), op.BEQ("1b"), op.BX(LR)]
