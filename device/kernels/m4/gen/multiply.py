"""Multiplication and squaring of fifteen-word numbers, modulo p.

A few words of one operand stay in registers while the other streams past, one row of UMAAL per
word (Anastasova et al. 2023; with the order of memory accesses of Lenngren 2025, section 5).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from .block import SP, WORD, Block, GenerationError, Op, Value

WORDS = 15
PRODUCT_BOUND = 2**926 - 1  # callers keep a b within this
RESULT_BOUND = 6 * 2**448 - 1


class Frame(NamedTuple):
    """Where the result's pointer and the return address lie, above the product's columns."""

    result: int
    back: int
    size: int


FRAME, B_SLOT = Frame(result=100, back=108, size=112), 104
KEPT_FROM = 24  # the top columns go to the reduction in registers


class Columns:
    """A sum under construction. Column c has weight 2^(32 c), and may hold several words."""

    def __init__(self, asm: Block, slot: Callable[[int], int] = lambda column: 4 * column) -> None:
        self.asm = asm
        self.slot = slot  # a column's offset from sp
        self.words: dict[int, list[Value]] = defaultdict(list)
        self.on_stack: set[int] = set()
        self.zero: Value | None = None  # while there is a register to spare for it
        self.spare_zeros: list[Value] = []

    def _take_zero(self) -> Value:
        if not self.spare_zeros and self.zero is not None:
            self.spare_zeros += self.asm.umull(self.zero, self.zero, "0, 0")
        return self.spare_zeros.pop() if self.spare_zeros else self.asm.constant(0)

    def open(self, columns: range) -> None:
        """Give each of five columns a zero word. UMULL makes two at a time."""
        zero = self.asm.constant(0)
        zeros = [*self.asm.umull(zero, zero, "0, 0"), *self.asm.umull(zero, zero, "0, 0"), zero]
        for column, word in zip(columns, zeros, strict=True):
            self.words[column].append(word)

    def fetch(self, column: int) -> None:
        if column in self.on_stack:
            self.on_stack.remove(column)
            self.words[column].append(self.asm.load(SP, self.slot(column), f"t{column}"))

    def add_product(self, column: int, a: Value, b: Value, absorb: bool = True) -> None:
        """Add a b, absorbing two of the column's words."""
        words, name = self.words[column], f"t{column} += {a.name} * {b.name}"
        if words and absorb:
            x = words.pop()
            y = words.pop() if words else None
            # The newest word takes the result, so a row hands each register down one column.
            low, high = self.asm.umaal(*((x, y) if y else (self._take_zero(), x)), a, b, name)
        else:
            low, high = self.asm.umull(a, b, name)
        words.append(low)
        self.words[column + 1].append(high)

    def add_row(self, i: int, first: int, a_pointer: Value, b: list[Value]) -> None:
        """Add a_i times the five words b, of which the lowest is word number `first`."""
        a = self.asm.load(a_pointer, 4 * i, f"a{i}")
        self.fetch(i + first)
        if i == 0:
            self.open(range(first, first + 5))
        for j, b_j in enumerate(b, first):
            self.add_product(i + j, a, b_j)

    def take(self, column: int) -> Value:
        """Remove a finished column."""
        self.fetch(column)
        if len(self.words[column]) != 1:
            raise GenerationError(f"column {column} has {len(self.words[column])} words")
        return self.words.pop(column)[0]

    def park(self, *columns: int) -> None:
        for column in columns:
            self.asm.store(self.take(column), SP, self.slot(column), f"t{column}")
            self.on_stack.add(column)


def _enter(asm: Block) -> Value:
    """Open the frame, and return the pointer to a."""
    asm.emit(Op(f"sub.w sp, sp, #{FRAME.size}", (), ()))
    asm.store(asm.argument("r0", "&r"), SP, FRAME.result)
    asm.store(asm.argument("lr", "return address"), SP, FRAME.back)
    return asm.argument("r1", "&a")


def _first_rows(t: Columns, a_pointer: Value, b: list[Value]) -> None:
    """Rows 0 to 4 of an empty sum, in an order that needs no zeros to start the columns.

    One UMULL in each column supplies the words that its UMAALs absorb.
    """
    todo = [(i, j) for i in range(5) for j in range(5)]
    starters = [(0, 0), (0, 1), (1, 1), (2, 1), (3, 1)]
    a: dict[int, Value] = {}
    while todo:
        i, j = next(p for p in todo if p in starters or len(t.words[sum(p)]) >= 2)
        todo.remove((i, j))
        if i not in a:
            a[i] = t.asm.load(a_pointer, 4 * i, f"a{i}")
        t.add_product(i + j, a[i], b[j], absorb=(i, j) not in starters)
        if j == 0:
            t.park(i)


def multiply() -> Block:
    """r = a b, for r0 = &r, r1 = &a, r2 = &b."""
    asm = Block()
    t, a_pointer, b_pointer = Columns(asm), _enter(asm), asm.argument("r2", "&b")
    asm.store(b_pointer, SP, B_SLOT)
    for first in (0, 5, 10):
        b = [asm.load(b_pointer, 4 * j, f"b{j}") for j in range(first, first + 5)]
        if first == 0:
            _first_rows(t, a_pointer, b)
        for i in range(0 if first else 5, WORDS):
            t.add_row(i, first, a_pointer, b)
            if i + first < KEPT_FROM:
                t.park(i + first)
        if first < 10:
            b_pointer = asm.load(SP, B_SLOT, "&b")
            t.park(*range(first + WORDS, first + WORDS + 5))
    reduce(t, FRAME)
    return asm


def square() -> Block:
    """r = a^2, for r0 = &r, r1 = &a.

    Row j adds a_j (a_j 2^(32 j) + 2 (a mod 2^(32 j))). The held words are doubled in place as the
    rows pass them. The bit that the doubling pushes out of a_(j-1) contributes a_j to column 2 j.
    """
    asm = Block()
    t, pointer = Columns(asm), _enter(asm)
    flag: Value | None = None
    for first, end in (0, 4), (4, 9), (9, WORDS):
        t.zero = asm.constant(0) if first == 0 else None
        held: dict[int, Value] = {}
        below = asm.load(pointer, 4 * first - 4, f"a{first - 1}") if first else None
        for j in range(first, WORDS):
            a = asm.load(pointer, 4 * j, f"a{j}")
            t.fetch(first + j)
            if below is not None and j < end:
                name = f"a{j} * top bit of a{j - 1}"
                t.words[2 * j].append(asm.compute("and.w {0}, {1}, {2}, asr #31", name, a, below))
            if below is not None and first < j <= end:
                held[j - 1], flag = asm.adcs(below, below, flag, f"d{j - 1}")
            for i, doubled in held.items():
                t.add_product(i + j, doubled, a)
            if j < end:
                t.add_product(2 * j, a, a)
                below = a
            if first + j < KEPT_FROM:
                t.park(first + j)
        if end < WORDS:
            t.park(*range(first + WORDS, end + WORDS))
    if flag is not None:
        del asm.unused[flag]  # the top bit of a13, which the last `and` has accounted for
    reduce(t, FRAME)
    return asm


def reduce(t: Columns, frame: Frame) -> None:
    """Store the sum mod p, and return from the routine.

    With phi = 2^224, phi^2 = phi + 1. So A + B phi + C phi^2 + D phi^3 + E phi^4 becomes
    (A + S + 2E) + (B + S + D + 3E) phi, where S = C + D.
    """
    asm = t.asm
    e = t.take(28)
    e.bound = min(PRODUCT_BOUND >> 32 * 28, WORD)
    for word in t.words[29]:
        word.bound = PRODUCT_BOUND >> 32 * 29
    low_carry = asm.add(e, e, "2E")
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
    if flag is not None:
        low_carry = asm.add_carry(low_carry, flag, "carry into r7")
        high_carry = asm.add_carry(high_carry, flag, "carry into r14")

    for i, partial in enumerate(high, 7):
        b = t.take(i)
        if i == 13:
            back = asm.load(SP, frame.back, "return address")
            back.register = "lr"  # if it is free: `bx lr` is a cycle faster
        word, low_carry = asm.umaal(b, low_carry, partial, one, f"r{i}")
        asm.store(word, result, 4 * i)
    top = asm.add(low_carry, high_carry, "r14")
    if (top.bound + 1 << 448) - 1 > RESULT_BOUND:
        raise GenerationError(f"the top word of a product can reach {top.bound}")
    asm.store(top, result, 56)
    asm.emit(Op(f"add.w sp, sp, #{frame.size}", (), ()))
    asm.emit(Op("bx {0}", (), (back,)))
