"""Products in as little code as their speed allows. They share a section, and end in one fold.

The fold gives r = low + factor*high, reduced as in top.py. It finds high in _HIGH and the top word
of low in _TOP. The stack has low's other words, &r and the return address.
"""

from __future__ import annotations

from ...assembly import Label, Line
from .. import thumb as op
from ..builder import Builder
from ..columns import Columns
from ..schedule import schedule
from ..thumb import LR, PC, SP, R
from . import products
from .routines import A24, PREFIX, WORDS

_FOLD, _FOLD_BY, _SQUARE = (f".L{PREFIX}{name}" for name in ("fold", "fold_by", "square"))
_HIGH, _TOP = R[3:11], LR
_ENTER, _MAKE_ROOM = op.PUSH((R[0], LR)), op.SUB(SP, 4 * (WORDS - 1))
# Operands that are only multiplied leave the low registers to words that are loaded and stored.
_HELD = (R[0], *R[9:13])
_ROOT = (*R[:3], R[7], *R[9:13])


def _for_the_fold(t: Columns) -> list[Line]:
    for column, register in enumerate((_TOP, *_HIGH), WORDS - 1):
        t.asm.result(t.take(column), register)
    return [*schedule(t.asm)]


def _fold() -> list[Line]:
    """The factor is 38, or at _FOLD_BY half of r2."""
    factor, carry = _HIGH[-1], R[11]
    lines: list[Line] = [
        Label(_FOLD),
        op.MOVS(R[2], 2 * 38, note="2^256 = 38 (mod p)"),
        Label(_FOLD_BY),
        op.MOV(carry, _TOP, note="the top word, twice"),
        op.UMAAL(_TOP, carry, _HIGH[-1], R[2], note="split at bit 255"),
        op.MOVS(R[0], 19),
        op.MUL(carry, carry, R[0], note="carry into r"),
        op.LSRS(factor, R[2], 1),
    ]
    # Each group of words takes the registers that the last one's high words have left.
    for words, popped in (range(3), R[:3]), (range(3, 6), R[3:6]), (range(6, 7), R[6:8]):
        lines.append(op.POP(popped))
        lines += [op.UMAAL(R[i], carry, _HIGH[i], factor, note=f"r{i}") for i in words]
    return [
        *lines,
        op.ADD_SHIFTED(_TOP, carry, _TOP, 1, note="r7"),
        op.STM_ADVANCE(R[7], (*R[:7], _TOP)),
        op.POP((PC,)),
    ]


def mul() -> list[Line]:
    t = Columns(asm := Builder())
    held = [asm.argument(register, f"b{j}") for j, register in enumerate(_HELD)]
    products.multiply(t, asm.argument(R[1], "&a"), asm.argument(R[2], "&b"), held)
    return [_ENTER, _MAKE_ROOM, op.LDM(R[2], _HELD), *_for_the_fold(t), *_fold()]


def sqr() -> list[Line]:
    t = Columns(asm := Builder())
    a = [asm.argument(register, f"a{i}") for i, register in enumerate(_ROOT)]
    products.square(t, a, spilled=WORDS - 1)
    return [_ENTER, op.LDM(R[1], _ROOT), Label(_SQUARE), _MAKE_ROOM, *_for_the_fold(t), op.B(_FOLD)]


def sqr_choice() -> list[Line]:
    spare = R[3:7]
    lines: list[Line] = [
        _ENTER,
        op.UADD8(R[3], R[3], R[3], note="GE flags = mask"),
        op.MOV(R[8], R[2]),
        op.LDM(R[1], _ROOT),
    ]
    for half in _ROOT[:4], _ROOT[4:]:
        lines.append(op.LDM_ADVANCE(R[8], spare))
        lines += [op.SEL(a, b, a) for a, b in zip(half, spare, strict=True)]
    return [*lines, op.B(_SQUARE)]


def add_scaled() -> list[Line]:
    return [
        _ENTER,
        op.LDM(R[0], (*R[2:9], _TOP), note="low = a"),
        op.PUSH(R[2:9]),
        op.LDM(R[1], _HIGH, note="high = b"),
        op.MOVW(R[2], 2 * A24 & 0xFFFF),
        op.ADD(R[2], R[2], 2 * A24 & ~0xFFFF, note="2*a24"),
        op.B(_FOLD_BY),
    ]
