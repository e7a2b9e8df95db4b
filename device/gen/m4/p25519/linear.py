"""Sums and differences, each reduced in the pass that computes it, as in top.py.

A difference is a - b + k*p, where the top words decide k. Splitting ceiling - a7 + b7 at bit 255
gives k and a rest, and then a7 - b7 + k*2^31 = ceiling - rest. That is too far from 0 and 2^32 for
a carry to take it out of its word. The -19*k is the carry into b, before that is subtracted.
"""

from __future__ import annotations

from typing import NamedTuple

from ...instructions import Instruction
from ...values import Range, Value
from .. import thumb as op
from ..builder import Builder
from ..schedule import schedule
from ..thumb import BX, LR, R
from . import top
from .routines import A24, ELEMENT, PAIR, WORDS

_TOP = WORDS - 1
_CEILING = 0xC000_0000
_MINUENDS_TOP = PAIR.ranges(PAIR.needs)["a"] >> 32 * _TOP


class _Place(NamedTuple):
    asm: Builder
    name: str
    pointer: Value
    offset: int = 0

    def load(self, i: int, within: Range | None = None) -> Value:
        return self.asm.load(self.pointer, self.offset + 4 * i, f"{self.name}{i}", within)

    def store(self, i: int, word: Value) -> None:
        self.asm.store(word, self.pointer, self.offset + 4 * i)


def _split_difference(asm: Builder, a7: Value, b7: Value, two: Value) -> top.Top:
    return top.split(asm, asm.compute(op.RSB, a7, _CEILING, name="ceiling - a7"), b7, two)


def _finish(asm: Builder) -> list[Instruction]:
    asm.emit(BX, asm.argument(LR, "return address"))
    return schedule(asm, packed=True)


def pair() -> list[Instruction]:
    """s = a + b, and then d = s - 2*b, which needs no copy of a."""
    asm = Builder()
    s, d, a, b = (
        _Place(asm, name, asm.argument(register, f"&{name}"))
        for name, register in zip(PAIR.pointers, R, strict=False)
    )
    a7, b7, two = a.load(_TOP, _MINUENDS_TOP), b.load(_TOP), asm.constant(2)
    below = _split_difference(asm, a7, b7, two)
    above = top.split(asm, a7, b7, two)
    nineteen = asm.constant(19)
    carry = asm.compute(op.MUL, nineteen, above.excess, name="carry into s")
    doubled_carry = asm.compute(op.MLA, nineteen, below.excess, carry, name="carry into 2*b")
    one, flag = asm.constant(1), None
    for i in range(_TOP):
        x, y = a.load(i), b.load(i)
        word, carry = asm.umaal(x, carry, y, one, f"s{i}")
        doubled, doubled_carry = asm.umaal(y, doubled_carry, y, one, f"(2*b){i}")
        s.store(i, word)
        word, flag = asm.sbcs(word, doubled, flag, f"d{i}")
        d.store(i, word)
    s.store(_TOP, top.join(asm, above, carry, "s7"))
    word = asm.compute(op.ADD, carry, _CEILING, name="ceiling + carry")
    word = asm.compute(op.SUB_SHIFTED, word, below.twice_rest, 1, name="less the rest")
    d.store(_TOP, asm.compute(op.SBC, word, doubled_carry, name="d7", flag=flag))
    return _finish(asm)


def doubling_factors() -> list[Instruction]:
    """e = a - b, and t = a + a24*e. They replace b and a.

    The split of t's top word cannot wait for e7. So it takes the least that e7 can be, and the
    remainder, 2 at most, is added last.
    """
    asm = Builder()
    pointer = asm.argument(R[0], "&a")
    a, b = _Place(asm, "a", pointer), _Place(asm, "b", pointer, ELEMENT)
    a7, b7 = a.load(_TOP, _MINUENDS_TOP), b.load(_TOP)
    below = _split_difference(asm, a7, b7, asm.constant(2))
    least = asm.compute(op.MOV, _CEILING, name="ceiling")
    least = asm.compute(op.SUB, least, 2, name="less a carry and a borrow")
    least = asm.compute(op.SUB_SHIFTED, least, below.twice_rest, 1, name="the least e7")
    a24 = asm.compute(op.ADD, asm.constant(A24 & 0xFFFF), A24 & ~0xFFFF, name="a24")
    above = top.split(asm, a7, least, asm.add(a24, a24, "2*a24"))
    nineteen = asm.constant(19)
    carry = asm.compute(op.MUL, nineteen, above.excess, name="carry into t")
    b_carry = asm.compute(op.MUL, nineteen, below.excess, name="carry into b")
    zero, flag = asm.constant(0), None
    for i in range(_TOP):
        x, y = a.load(i), b.load(i)
        y, b_carry = asm.umaal(y, b_carry, zero, zero, f"b{i}")
        e, flag = asm.sbcs(x, y, flag, f"e{i}")
        t, carry = asm.umaal(x, carry, e, a24, f"t{i}")
        b.store(i, e)
        a.store(i, t)
    remainder = asm.compute(op.SBC, asm.constant(2), b_carry, name="e7 - the least", flag=flag)
    b.store(_TOP, asm.add(least, remainder, "e7"))
    t = top.join(asm, above, carry, "the least t7")
    a.store(_TOP, asm.compute(op.MLA, remainder, a24, t, name="t7"))
    return _finish(asm)
