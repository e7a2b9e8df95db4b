"""The small-cache products. They share fifteen rows and a reduction, so both fit in 1 KB.

A pass of the rows adds a times five held words to fifteen columns, and gives twenty. It works out
of place, from sp + 80 to sp. Then sp drops by 80, and the same code serves the next pass. The first
pass reads zeros in the caller's workspace, so nothing has to be cleared for each product.

The flags, which no row touches, say where to go after a pass.
"""

from __future__ import annotations

from ...assembly import Label, Line
from ...instructions import Instruction, Register
from .. import thumb as op
from ..builder import Builder
from ..columns import Columns
from ..schedule import pick_encodings, schedule
from ..thumb import LR, SP, R
from .multiply import Frame, reduce
from .routines import MUL, SLOTS, WORDS

_A_POINTER, _B_POINTER = R[1], R[2]
_HELD = R[8:13]
_SUMS = R[4], R[5], R[6], R[7], R[3]  # the five columns above the current one
_COLUMN = R[0], R[2]  # in turn, so that storing one hides the load of the next
_RESULT_SLOT, _RETURN_SLOT = SLOTS
_PASS = 80  # bytes

# Where the reduction finds columns 0, 5, 10, 15 and 20, each with the next four above it. Like all
# places below, they are offsets from sp on entry.
_FINISHED = -20, -100, -180, -240, -220
_BOTTOM = -3 * _PASS


def _slot(column: int) -> int:
    """Where a pass leaves a column, from sp. The lowest five are finished, and lie on top."""
    return 4 * ((column - 5) % 20)


def _products(column: Register, word: Register, count: int = 5) -> list[Instruction]:
    """Add word times the first held words. Each sum moves down a place, as the next row wants."""
    sums = column, *_SUMS
    return [op.UMAAL(sums[j], sums[j + 1], word, _HELD[j]) for j in range(count)]


def _row(i: int) -> list[Instruction]:
    """It stores the column of the row before. Row 0 has none, and saves the pointer to b."""
    column, before = _COLUMN[i % 2], _COLUMN[1 - i % 2]
    return [
        op.LDR.w(LR, _A_POINTER, 4 * i, note=f"a{i}"),
        op.LDR.n(column, SP, _PASS + 4 * i),
        op.STR.n(before, SP, _slot(i - 1 if i else 19)),
        *_products(column, LR),
    ]


def _store(registers: tuple[Register, ...], offset: int) -> list[Instruction]:
    return [op.STR(register, SP, offset + 4 * j) for j, register in enumerate(registers)]


def _reduction() -> list[Instruction]:
    t = Columns(Builder(), lambda column: _FINISHED[column // 5] + 4 * (column % 5) - _BOTTOM)
    t.on_stack.update(range(24))
    for column, register in enumerate((_COLUMN[0], *_SUMS), 24):
        t.words[column].append(t.asm.argument(register, f"t{column}"))
    reduce(t, Frame(_RESULT_SLOT - _BOTTOM, _RETURN_SLOT - _BOTTOM, size=-_BOTTOM), MUL)
    return schedule(t.asm)


def mul() -> list[Line]:
    """RRXS counts the passes: N and C, then N, then Z alone."""
    zero = _SUMS[0]
    return [
        op.STR.n(R[0], SP, _RESULT_SLOT),
        op.STR.w(LR, SP, _RETURN_SLOT),
        op.SUBS.n(zero, _A_POINTER, _A_POINTER, note="set C"),
        op.MVNS.n(_SUMS[1], zero, note="set N"),
        op.B("2f"),
        Label("1"),
        op.LDR.n(_B_POINTER, SP, _slot(19)),
        *_store((_COLUMN[0], *_SUMS), _slot(14)),
        op.MOVS.n(zero, 0),
        op.RRXS(_SUMS[1], zero),
        Label("2"),
        op.LDM_ADVANCE(_B_POINTER, _HELD),
        op.SUB.w(SP, SP, _PASS),
        op.UMULL(*_SUMS[1:3], zero, zero),
        op.UMULL(*_SUMS[3:5], zero, zero),
        *(line for i in range(5) for line in _row(i)),
        Label(".Lrow_5"),
        *(line for i in range(5, 10) for line in _row(i)),
        Label(".Lrow_10"),
        *(line for i in range(10, WORDS) for line in _row(i)),
        op.BMI.w("1b"),
        op.BNE.w(".Lsecond_triangle"),
        op.BCS.w(".Lthird_triangle"),
        Label(".Lreduce"),
        *_reduction(),
    ]


_BELOW, _TARGET = _SUMS[0], _SUMS[4]  # the triangle's arguments, with its first column in r0
_TRIANGLE_SOURCE = 100  # its other four columns lie this far above their targets


def _triangle() -> list[Instruction]:
    """Five rows of multiply.square, on the held words, which end up doubled.

    Stores four columns, and leaves the next six as a row would.
    """
    code = [
        op.ANDS(_SUMS[0], _HELD[0], _BELOW, 32, note="the top bit below, in C too"),
        *_products(_COLUMN[0], _HELD[0], 1),
    ]
    for j in range(1, 5):
        code += [
            op.LDR.n(_COLUMN[j % 2], _TARGET, _TRIANGLE_SOURCE + 4 * j),
            op.STR.n(_COLUMN[1 - j % 2], _TARGET, 4 * j - 4),
            op.AND(_SUMS[j], _HELD[j], _HELD[j - 1], 31),
            op.ADCS.w(_HELD[j - 1], _HELD[j - 1], _HELD[j - 1]),
            *_products(_COLUMN[j % 2], _HELD[j], j + 1),
        ]
    return [*code, op.ADC(_HELD[4], _HELD[4], _HELD[4]), op.BX(LR)]


def sqr() -> list[Line]:
    """Words 0-4 make a triangle and rows 5-14, words 5-9 a triangle and rows 10-14, and words 10-14
    a triangle. Each stage puts sp where the rows then read the columns that they continue."""
    column, (first, second, third) = _COLUMN[0], (-100, -260, _BOTTOM)  # sp in each stage
    columns_10_to_14 = first + _slot(10)
    columns_15_to_19 = second + _PASS + 4 * 10
    columns_20_to_24 = _FINISHED[4] + _TRIANGLE_SOURCE
    return [
        *pick_encodings(
            [
                op.STR(R[0], SP, _RESULT_SLOT),
                op.SUB(SP, -first),
                op.LDM(_A_POINTER, _HELD),
                op.STR(LR, SP, _RETURN_SLOT - first),
                op.ADD(_TARGET, SP, _FINISHED[0] - first),
                op.MOVS(_BELOW, 0),
            ]
        ),
        op.MOVS.n(column, 0),
        op.BL("1f"),
        op.STR.n(column, SP, _FINISHED[0] + 16 - first),
        op.MOVS.n(_COLUMN[1], 1, note="clear N and Z"),
        op.B.w(".Lrow_5"),
        Label(".Lsecond_triangle"),
        op.SUB(SP, first - second),
        op.ADDS.w(R[2], _A_POINTER, 16),
        op.STR(column, SP, columns_10_to_14 + 16 - second),
        op.LDR(column, SP, columns_10_to_14 - second),
        *_store(_SUMS, columns_15_to_19 - second),
        op.LDM(R[2], (_BELOW, *_HELD)),
        op.ADD.w(_TARGET, SP, _FINISHED[2] - second),
        op.BL("1f"),
        op.STR(column, SP, _FINISHED[2] + 16 - second),
        op.CMP(_A_POINTER, _A_POINTER, note="set Z and C"),
        op.B.w(".Lrow_10"),
        Label(".Lthird_triangle"),
        op.STR(column, SP, _FINISHED[3] + 16 - second),
        op.ADDS(_A_POINTER, 36),
        op.ADD(SP, third - second),
        op.MOV(column, _SUMS[0]),
        *_store(_SUMS[1:], columns_20_to_24 + 4 - third),
        op.LDM(_A_POINTER, (_BELOW, *_HELD)),
        op.ADD(_TARGET, SP, _FINISHED[4] - third),
        op.BL("1f"),
        op.B.w(".Lreduce"),
        op.ALIGN,
        Label("1"),
        *_triangle(),
    ]
