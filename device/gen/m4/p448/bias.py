"""Adds a multiple of p with the same instructions for every word, so that a loop can do it.

k*p = k*2^448 - k*2^224 - k, so words 0 and 7 lose k, and word 14 gains it. With M = 2^32 - 1,
x + (M - borrow) + M*M = (x - borrow) + M*2^32. So UMAAL runs a chain of borrows, outside the flags.
"""

from __future__ import annotations

from typing import NamedTuple

from ...instructions import Instruction, Register
from .. import thumb as op


class Bias(NamedTuple):
    multiple: int
    state: Register  # M - borrow
    ones: Register  # M

    def borrow(self) -> Instruction:
        """Before words 0 and 7."""
        return op.SUB.w(self.state, self.state, self.multiple, note="the bias")

    def raise_top(self, word: Register) -> Instruction:
        """On word 14, before `apply`."""
        return op.ADD.w(word, word, self.multiple, note="the bias")

    def apply(self, word: Register) -> Instruction:
        return op.UMAAL(word, self.state, self.ones, self.ones)
