"""The fast profile's products, each with a reduction of its own."""

from __future__ import annotations

from ...instructions import Instruction
from ...values import Value
from .. import thumb as op
from ..builder import Builder
from ..columns import Columns
from ..schedule import schedule
from ..thumb import GE, LR, SP, R
from . import products, top
from .routines import WORDS

# The frame has the return address, &r, and seven columns.
_RESULT, _COLUMNS, _FRAME = 4, 8, 40
_SPILLED = 5  # of a square's columns


def _enter() -> Columns:
    asm = Builder()
    asm.emit(op.STR_ADVANCE, asm.argument(LR, "return address"), SP, -_FRAME)
    return Columns(asm, lambda column: _COLUMNS + 4 * column)


def _load(asm: Builder, pointer: Value, words: range) -> list[Value]:
    name = pointer.name.removeprefix("&")
    return [asm.load(pointer, 4 * i, f"{name}{i}") for i in words]


def _save_result_pointer(asm: Builder) -> None:
    """After a run of loads, where a store is free."""
    asm.store(asm.argument(R[0], "&r"), SP, _RESULT)


def mul() -> list[Instruction]:
    t = _enter()
    a_pointer, b_pointer = t.asm.argument(R[1], "&a"), t.asm.argument(R[2], "&b")
    held = _load(t.asm, b_pointer, range(products.HELD))
    _save_result_pointer(t.asm)
    products.multiply(t, a_pointer, b_pointer, held)
    return _reduce(t)


def sqr() -> list[Instruction]:
    t = _enter()
    a = _load(t.asm, t.asm.argument(R[1], "&a"), range(WORDS))
    _save_result_pointer(t.asm)
    products.square(t, a, _SPILLED)
    return _reduce(t)


def sqr_choice() -> list[Instruction]:
    t = _enter()
    asm = t.asm
    a_pointer, b_pointer = asm.argument(R[1], "&a"), asm.argument(R[2], "&b")
    mask = asm.argument(R[3], "mask")
    step = asm.emit(op.UADD8, None, mask, mask, name="GE flags = mask")
    asm.discard(step.outputs[0])
    chosen: list[Value] = []
    for part in range(5), range(5, WORDS):
        words = zip(_load(asm, b_pointer, part), _load(asm, a_pointer, part), strict=True)
        if not chosen:
            _save_result_pointer(asm)
        chosen += [asm.compute(op.SEL, b, a, name=a.name, flag=step.flags[GE]) for b, a in words]
    products.square(t, chosen, _SPILLED)
    return _reduce(t)


def _reduce(t: Columns) -> list[Instruction]:
    """r = low + 38*high, since 2^256 = 38 (mod p). Then return."""
    asm = t.asm
    upper = top.split(asm, t.take(7), t.take(15), asm.constant(2 * 38))
    carry = asm.compute(op.MUL, asm.constant(19), upper.excess, name="carry into r")
    factor, last_load = asm.constant(38), max(t.on_stack)
    for i in range(WORDS - 1):
        low = t.take(i)
        if i == 0:
            result = asm.load(SP, _RESULT, "&r")
        if i == last_load:
            back = asm.compute(op.LDR_THEN_ADVANCE, SP, _FRAME, name="return address")
            asm.preferred[back] = LR
        word, carry = asm.umaal(low, carry, t.take(WORDS + i), factor, f"r{i}")
        asm.store(word, result, 4 * i)
    asm.store(top.join(asm, upper, carry, "r7"), result, 4 * 7)
    asm.emit(op.BX, back)
    return schedule(asm)
