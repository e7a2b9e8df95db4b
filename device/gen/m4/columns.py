"""Long products, column by column.

A few words of one operand stay in registers while the other streams past, one row of UMAAL per
word (Anastasova et al. 2023; with the order of memory accesses of Lenngren 2025, section 5).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from ..values import Assumption, GenerationError, Value
from .builder import Builder
from .thumb import SP

TOP_BIT_COUNTED = Assumption(
    "top bit counted",
    "The carry of the last doubling is the top bit of the word below the top one. Its product with "
    "the top word has been added by a mask.",
)


class Columns:
    """A sum under construction. Column c has weight 2^(32*c), and may hold several words."""

    def __init__(
        self, asm: Builder, slot: Callable[[int], int] = lambda column: 4 * column
    ) -> None:
        self.asm = asm
        self.slot = slot  # a column's offset from sp
        self.words: dict[int, list[Value]] = defaultdict(list)
        self.on_stack: set[int] = set()
        self.zero: Value | None = None  # if one is held, UMULL makes two more at a time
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
        """Add a*b. UMAAL absorbs two of the column's words, and leaves one here and one above."""
        words, name = self.words[column], f"t{column} += {a.name} * {b.name}"
        if words and absorb:
            x = words.pop()
            y = words.pop() if words else None
            # x, the carry from the column below, takes the low word. y's register takes the
            # high word, and so becomes the next column's x.
            low, high = self.asm.umaal(*((x, y) if y else (self._take_zero(), x)), a, b, name)
        else:
            low, high = self.asm.umull(a, b, name)
        words.append(low)
        self.words[column + 1].append(high)

    def add_row(self, i: int, first: int, a_pointer: Value, b: list[Value]) -> None:
        """Add a_i times the words b, of which the lowest is word number `first`."""
        a = self.asm.load(a_pointer, 4 * i, f"a{i}")
        self.fetch(i + first)
        if i == 0:
            self.open(range(first, first + 5))
        for j, b_j in enumerate(b, first):
            self.add_product(i + j, a, b_j)

    def first_rows(self, a_pointer: Value, b: list[Value]) -> None:
        """Rows 0 to 4 of an empty sum, in an order that needs no zeros to start the columns.

        One UMULL in each column supplies the words that its UMAALs absorb.
        """
        todo = [(i, j) for i in range(5) for j in range(5)]
        starters = [(0, 0), (0, 1), (1, 1), (2, 1), (3, 1)]
        a: dict[int, Value] = {}
        while todo:
            i, j = next(p for p in todo if p in starters or len(self.words[sum(p)]) >= 2)
            todo.remove((i, j))
            if i not in a:
                a[i] = self.asm.load(a_pointer, 4 * i, f"a{i}")
            self.add_product(i + j, a[i], b[j], absorb=(i, j) not in starters)
            if j == 0:
                self.spill(i)

    def take(self, column: int) -> Value:
        """Remove a finished column."""
        self.fetch(column)
        if len(self.words[column]) != 1:
            raise GenerationError(f"column {column} has {len(self.words[column])} words")
        return self.words.pop(column)[0]

    def spill(self, *columns: int) -> None:
        """Move finished columns to the stack."""
        for column in columns:
            self.asm.store(self.take(column), SP, self.slot(column), f"t{column}")
            self.on_stack.add(column)
