"""Reduction in the same pass as a sum, by starting with the top word (Lenngren 2025, section 7.2).

The sum of the top words is split at bit 255. Since 2^255 = 19 (mod p), the part above is the carry
into word 0. The part below has 31 bits, so it has room for the carry out of word 6.
"""

from __future__ import annotations

from typing import NamedTuple

from ...values import Value
from .. import thumb as op
from ..builder import Builder


class Top(NamedTuple):
    twice_rest: Value  # twice the part below bit 255
    excess: Value  # the part above


def split(asm: Builder, x: Value, y: Value, twice_factor: Value) -> Top:
    """Of x + factor*y. Twice that sum has the split between its two words. Consumes x."""
    copy = asm.compute(op.MOV, x, name="the top word, twice")
    return Top(*asm.umaal(x, copy, y, twice_factor, "split at bit 255"))


def join(asm: Builder, top: Top, carry: Value, name: str) -> Value:
    return asm.compute(op.ADD_SHIFTED, carry, top.twice_rest, 1, name=name)
