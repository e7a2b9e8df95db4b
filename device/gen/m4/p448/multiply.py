"""Multiplication and squaring of fifteen-word numbers, modulo p."""

from __future__ import annotations

from typing import NamedTuple

from ...contracts import Contract
from ...instructions import Instruction
from ...values import Assumption, GenerationError, Range, Value
from .. import thumb as op
from ..builder import Builder
from ..columns import TOP_BIT_COUNTED, Columns
from ..schedule import schedule
from ..thumb import LR, SP, R
from .routines import WORDS

PRODUCT_FITS = Assumption(
    "product fits",
    "The columns add up to the product, which the contract bounds, and none is negative. So word "
    "28 is within that bound's top word, and word 29 is zero.",
)


class Frame(NamedTuple):
    """Where the result's pointer and the return address lie, as offsets from sp."""

    result: int
    back: int
    size: int


# One instruction opens this frame and saves the return address, and one undoes both.
FRAME, B_SLOT, _COLUMNS = Frame(result=4, back=0, size=112), 8, 12
KEPT_FROM = 24  # the top columns go to the reduction in registers


def _enter() -> tuple[Columns, Value]:
    """An empty sum, and the pointer to a."""
    asm = Builder()
    return Columns(asm, lambda column: _COLUMNS + 4 * column), asm.argument(R[1], "&a")


def _open_frame(asm: Builder) -> None:
    asm.emit(op.STR_ADVANCE, asm.argument(LR, "return address"), SP, -FRAME.size)


def multiply(contract: Contract) -> list[Instruction]:
    """Three passes over a, each with five words of b in registers. A short a has a row less."""
    t, a_pointer = _enter()
    asm, bound = t.asm, contract.ranges(contract.needs).get("a")
    rows = -(-bound.high.bit_length() // 32) if bound else WORDS
    b_pointer = asm.argument(R[2], "&b")
    _open_frame(asm)
    b = [asm.load(b_pointer, 4 * j, f"b{j}") for j in range(5)]
    asm.store(asm.argument(R[0], "&r"), SP, FRAME.result)
    asm.store(b_pointer, SP, B_SLOT)
    t.first_rows(a_pointer, b)
    for first in (0, 5, 10):
        if first:
            b_pointer = asm.load(SP, B_SLOT, "&b")
            t.spill(*range(first - 5 + rows, first + rows))
            b = [asm.load(b_pointer, 4 * j, f"b{j}") for j in range(first, first + 5)]
        for i in range(0 if first else 5, rows):
            t.add_row(i, first, a_pointer, b)
            if i + first < KEPT_FROM:
                t.spill(i + first)
    reduce(t, FRAME, contract)
    return schedule(asm)


def square(contract: Contract) -> list[Instruction]:
    """With W = 2^32, a^2 is the sum over j of a_j*W^j * (a_j*W^j + 2*(a mod W^j)).

    That is row j. Doubling the words in place gives 2*(a mod W^j) = d_0 + ... + d_(j-1)*W^(j-1) +
    c*W^j, where c is the top bit of a_(j-1). So the row is a_j times each d_i below it, a_j^2, and
    c*a_j in column 2*j.

    Each of three passes holds some of the d_i in registers, for all the rows above them. Holding n
    takes 2*n + 3 of the 14 registers (n + 1 open columns, a_j and the pointer), so n <= 5. The
    passes take 4, 5 and 6 words. The last can take six because no row needs d_14. That lets the
    first take four, which leaves it registers to make zeros two at a time: its columns all
    start empty, and UMAAL needs two words to absorb.
    """
    t, pointer = _enter()
    asm = t.asm
    _open_frame(asm)
    result = asm.argument(R[0], "&r")
    flag: Value | None = None
    for first, end in (0, 4), (4, 9), (9, WORDS):
        t.zero = asm.constant(0) if first == 0 else None
        held: dict[int, Value] = {}
        below = asm.load(pointer, 4 * first - 4, f"a{first - 1}") if first else None
        for j in range(first, WORDS):
            a = asm.load(pointer, 4 * j, f"a{j}")
            if j == 0:
                asm.store(result, SP, FRAME.result)
            t.fetch(first + j)
            if below is not None and j < end:
                name = f"a{j} * top bit of a{j - 1}"
                t.words[2 * j].append(asm.compute(op.AND.w, a, below, 31, name=name))
            if below is not None and first < j <= end:
                held[j - 1], flag = asm.adcs(below, below, flag, f"d{j - 1}")
            for i, doubled in held.items():
                t.add_product(i + j, doubled, a)
            if j < end:
                t.add_product(2 * j, a, a)
                below = a
            if first + j < KEPT_FROM:
                t.spill(first + j)
        if end < WORDS:
            t.spill(*range(first + WORDS, end + WORDS))
    assert flag is not None
    asm.assume(flag, None, TOP_BIT_COUNTED)
    reduce(t, FRAME, contract)
    return schedule(asm)


def _return_address(asm: Builder, frame: Frame) -> Value:
    """If it lies lowest, loading it closes the frame too."""
    if frame.back:
        return asm.load(SP, frame.back, "return address")
    return asm.compute(op.LDR_THEN_ADVANCE, SP, frame.size, name="return address")


def reduce(t: Columns, frame: Frame, contract: Contract) -> None:
    """Store the sum mod p, and return from the routine.

    With phi = 2^224, phi^2 = phi + 1 (mod p). So A + B*phi + C*phi^2 + D*phi^3 + E*phi^4 becomes
    (A + S + 2*E) + (B + S + D + 3*E)*phi, where S = C + D. A contract with a lower
    bound of k*phi^2 gets k*p added, as k*phi^2 - k*phi - k.
    """
    asm = t.asm
    product = contract.ranges(contract.needs)[str(contract.gives["r"])]
    e = t.take(28)
    if product >> 32 * 29 != Range.of(0):
        raise GenerationError(f"{contract.name} allows a product of more than 29 words")
    asm.assume(e, product >> 32 * 28, PRODUCT_FITS)
    for word in t.words[29]:
        asm.assume(word, Range.of(0), PRODUCT_FITS)
    bounds = contract.ranges(contract.reduces)["r"]
    low_carry = asm.add(e, e, "2E")
    if lift := bounds.low >> 448:
        low_carry = asm.compute(op.SUB, low_carry, lift, name="2E - lift")
    high_carry = asm.add(low_carry, e, "3E")
    one = asm.constant(1)
    result = asm.load(SP, frame.result, "&r")

    flag: Value | None = None
    high = []
    for i in range(7):
        a, c, d = t.take(i), t.take(14 + i), t.take(21 + i)
        s, flag = asm.adcs(c, d, flag, f"S{i}")
        word, low_carry = asm.umaal(a, low_carry, s, one, f"r{i}")
        partial, high_carry = asm.umaal(s, high_carry, d, one, f"S{i} + D{i}")
        asm.store(word, result, 4 * i)
        high.append(partial)
    assert flag is not None
    low_carry = asm.add_carry(low_carry, flag, "carry into r7")
    high_carry = asm.compute(op.ADC, high_carry, lift, name="carry into r14", flag=flag)

    for i, partial in enumerate(high, 7):
        b = t.take(i)
        if i == 13:
            back = _return_address(asm, frame)
            asm.preferred[back] = LR  # `bx lr` is a cycle faster than with another register
        word, low_carry = asm.umaal(b, low_carry, partial, one, f"r{i}")
        asm.store(word, result, 4 * i)
    top = asm.add(low_carry, high_carry, "r14")
    highest = asm.range(top).high
    if not Range.below(highest + 1 << 448).within(Range(0, bounds.high)):
        raise GenerationError(f"the top word of a product can reach {highest}")
    asm.store(top, result, 56)
    if frame.back:
        asm.emit(op.ADD, SP, SP, frame.size)
    asm.emit(op.BX, back)
