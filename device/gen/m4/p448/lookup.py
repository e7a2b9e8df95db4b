"""Reads an entry of a comb's row without showing which, and lays out the table for that.

Over a row, each word of an entry is a polynomial in the low three bits of the index, modulo 2^32,
for either value of the top bit. The table holds those coefficients. So the selection needs no mask
for each entry, only one MLA for each word read, and the flash is read once, in order.
"""

from __future__ import annotations

from collections.abc import Sequence

from ... import tables
from ...assembly import Function, Label, Line
from ...instructions import Instruction, Register
from ...values import GenerationError
from .. import thumb as op
from ..calls import CACHE_ENTRY
from ..schedule import pick_encodings
from ..thumb import LR, PC, SP, WORD, R
from .routines import ELEMENT

_WORDS = 14  # of a coordinate in a table
_OUT, _ROW, _BITS, _DATA = R[0], R[1], (R[11], R[12], LR), R[2:11]


def _coefficients(values: Sequence[int]) -> list[int]:
    """The Moebius transform, which `_evaluate` undoes."""
    result = list(values)
    for bit in 1, 2, 4:
        result = [c - result[i ^ bit] & WORD if i & bit else c for i, c in enumerate(result)]
    return result


def _laid_out(row: Sequence[tables.Entry]) -> list[tables.Entry]:
    """For each word: the coefficients of the product, of the sum, and of sum ^ difference."""
    if any(product >> 224 & WORD == WORD for _, _, product in row):
        raise GenerationError("negating a product would borrow from word 8")
    columns = zip(*((product, s, s ^ d) for s, d, product in row), strict=True)
    strips = [[[n >> 32 * i & WORD for n in column] for i in range(_WORDS)] for column in columns]
    words = [
        c for strip in zip(*strips, strict=True) for each in strip for c in _coefficients(each)
    ]
    # C sees the row as entries, so these words are cut into numbers of that size.
    numbers = [
        sum(word << 32 * i for i, word in enumerate(words[at : at + _WORDS]))
        for at in range(0, len(words), _WORDS)
    ]
    return list(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True))


def table() -> str:
    """The text of comb_table.c."""
    return (
        '#include "../../core/edwards/tables.h"\n\n'
        "#ifdef GOLD448_KERNEL_M4_FAST\n"
        "/* Not entries, but the coefficients that gold448_point_lookup evaluates. */\n"
        f"{tables.comb_table(map(_laid_out, tables.comb_entries(tables.FAST)))}#endif\n"
    )


def _evaluate(words: Sequence[Register], bits: Sequence[Register] = _BITS) -> list[Instruction]:
    """Load coefficients into the registers, and leave their polynomial's value in the first."""
    code = [op.LDM_ADVANCE.w(_ROW, tuple(words))]
    for bit in bits:
        pairs = zip(words[::2], words[1::2], strict=True)
        code += [op.MLA(low, high, bit, low) for low, high in pairs]
        words = words[::2]
    return code


def _next_word(free: Sequence[Register]) -> list[Instruction]:
    """Leave the entry's next word in the first of eight or nine registers."""
    low, high, *rest = free
    code = _evaluate(free[:8])
    if len(rest) == 7:
        code += _evaluate(free[1:])
    else:
        code += [*_evaluate(free[1:5], _BITS[:2]), *_evaluate(rest[:4], _BITS[:2])]
        code += [op.MLA(high, rest[0], _BITS[2], high)]
    return [*code, op.SEL(low, high, low)]


def lookup() -> Function:
    """gold448_point_lookup(r, row, index, negate)

    Negating a Niels point exchanges its sum and difference, and negates its product. As p has only
    ones but for bit 224, p - product is the complement, with word 7 one less.
    """
    index, (word, both, mask, end, change) = R[2], _DATA[:5]
    saved = R[3:13]  # from the mask, to the end of the sum's words
    setup = [
        op.ADD(R[12], _OUT, 4 * _WORDS),
        op.PUSH((*saved, LR)),
        *(op.UBFX(bit, index, i, 1) for i, bit in enumerate(_BITS)),
        op.SBFX(index, index, 3, 1),
        op.UADD8(index, index, index, note="GE flags = the top bit"),
    ]
    body = [
        *_next_word(_DATA),
        op.LDR(mask, SP),
        op.EORS(word, mask),
        op.STR(word, _OUT, 2 * ELEMENT, note="product"),
        *_next_word(_DATA),
        *_next_word(_DATA[1:]),
        op.LDR(mask, SP),
        op.LDR(end, SP, 4 * (len(saved) - 1)),
        op.AND(change, both, mask),
        op.EORS(word, change),
        op.EORS(both, word),
        op.STR(both, _OUT, ELEMENT, note="difference"),
        op.STR_THEN_ADVANCE(word, _OUT, 4, note="sum"),
        op.CMP(_OUT, end),
    ]
    word_7 = 2 * ELEMENT + 4 * (7 - _WORDS)
    finish = [
        op.LDR(R[1], _OUT, word_7),
        op.ADD(R[1], mask),
        op.STR(R[1], _OUT, word_7),
        op.MOVS(R[1], 0),
        *(op.STR(R[1], _OUT, ELEMENT * member) for member in range(3)),
        op.UADD8(R[1], R[1], R[1], note="or a bit of the index would stay in the GE flags"),
        op.POP((*saved, PC)),
    ]
    lines: list[Line] = [*pick_encodings(setup), Label("1"), *pick_encodings(body), op.BNE.w("1b")]
    return Function("gold448_point_lookup", lines + finish, "See point.h.", alignment=CACHE_ENTRY)
