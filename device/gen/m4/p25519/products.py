"""The sixteen words of a product or a square of eight-word numbers, before any reduction."""

from __future__ import annotations

from ...values import Value
from .. import thumb as op
from ..columns import TOP_BIT_COUNTED, Columns
from ..thumb import SP
from .routines import WORDS

HELD = 5  # the words of b that the first pass has in registers


def multiply(t: Columns, a_pointer: Value, b_pointer: Value, held: list[Value]) -> None:
    """Two passes over a, with five words of b and then three. Columns 0 to 6 end on the stack."""
    asm, b_slot = t.asm, t.slot(6)
    asm.store(b_pointer, SP, b_slot)
    t.first_rows(a_pointer, held)

    # With a0*b5 added now, row 5 finishes its column, which then need not be loaded again.
    b_pointer, a0 = asm.load(SP, b_slot, "&b"), asm.load(a_pointer, 0, "a0")
    t.add_product(5, a0, asm.load(b_pointer, 4 * 5, "b5"), absorb=False)
    t.add_row(5, 0, a_pointer, held)
    t.spill(5)
    for i in 6, 7:
        t.add_row(i, 0, a_pointer, held)

    b_pointer, a0 = asm.load(SP, b_slot, "&b"), asm.load(a_pointer, 0, "a0")
    b6, b7, b5 = (asm.load(b_pointer, 4 * j, f"b{j}") for j in (6, 7, 5))
    t.add_product(6, a0, b6, absorb=False)
    t.add_product(7, a0, b7)
    t.add_row(1, HELD, a_pointer, [b5, b6, b7])
    t.spill(6)
    for i in range(2, 6):
        t.add_row(i, HELD, a_pointer, [b5, b6, b7])
    # Adjacent loads save a cycle. There is room for two only in place of the pointer.
    for i, a in {i: asm.load(a_pointer, 4 * i, f"a{i}") for i in (6, 7)}.items():
        for j, b in enumerate((b5, b6, b7), HELD):
            t.add_product(i + j, a, b)


def square(t: Columns, a: list[Value], spilled: int) -> None:
    """a is in registers. The first `spilled` columns end on the stack.

    Each word a_j is multiplied by itself, and by twice the number below it. That is the words d_i
    of 2*a for i < j, and the top bit of a_(j-1) in place j, whose product is a mask.
    """
    asm = t.asm
    t.add_product(0, a[0], a[0])
    t.spill(0)
    t.add_product(1, a[0], a[1], absorb=False)  # twice, which needs neither d0 nor a mask
    t.add_product(1, a[0], a[1])
    t.spill(1)
    t.add_product(2, a[1], a[1])
    zero = asm.constant(0)
    t.spare_zeros += [zero, *asm.umull(zero, zero, "0, 0")]

    # This order frees the low words' registers before the columns need them.
    order = [(i, j) for j in range(2, 5) for i in range(min(j, 3) + 1)]
    order += [(i, j) for i in range(4) for j in range(5, WORDS)]
    order += [(i, j) for j in range(4, WORDS) for i in range(4, j + 1)]
    d: list[Value] = []
    carry: Value | None = None
    for at, (i, j) in enumerate(order):
        if i == len(d) < j:
            if i:
                name = f"a{j} * the top bit of a{i}"
                t.words[2 * j].append(asm.compute(op.AND.w, a[j], a[i], 31, name=name))
            word, carry = asm.adcs(a[i], a[i], carry, f"d{i}")
            d.append(word)
            if len(d) == WORDS - 1:
                asm.assume(carry, None, TOP_BIT_COUNTED)
        t.add_product(i + j, a[i] if i == j else d[i], a[j])
        if i + j < spilled and i + j not in map(sum, order[at + 1 :]):
            t.spill(i + j)
