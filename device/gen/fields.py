"""What a formula may ask of a prime field. A back end implements it, for one curve."""

from __future__ import annotations

import enum
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import Generic, TypeVar

E = TypeVar("E")  # a place that holds an element
M = TypeVar("M")  # a secret condition


class Option(enum.IntFlag):
    """The public options of the point operations, as in core/edwards/point.h."""

    SKIP_T = 1
    AFFINE = 2
    SUBTRACT = 4


class Field(ABC, Generic[E, M]):
    """Results come first, and may be operands too. Equations hold modulo p."""

    @abstractmethod
    def local(self, *names: str) -> list[E]:
        """New, adjacent places."""

    @abstractmethod
    def set(self, r: E, number: int) -> None:
        """r = a small number"""

    @abstractmethod
    def mul(self, r: E, a: E, b: E) -> None:
        """r = a*b. Put first an operand that may be shorter, such as a table's."""

    @abstractmethod
    def add(self, r: E, a: E, b: E) -> None:
        """r = a + b"""

    @abstractmethod
    def sub(self, r: E, a: E, b: E) -> None:
        """r = a - b"""

    @abstractmethod
    def pair(self, s: E, d: E, a: E, b: E) -> None:
        """s, d = a + b, a - b"""

    @abstractmethod
    def add_scaled(self, a: E, b: E) -> None:
        """a = a + a24*b, with the curve's a24 (RFC 7748, section 5)"""

    @abstractmethod
    def choose(self, places: Sequence[E], mask: M) -> None:
        """On six places a, b, c, d, e, f: e, f = mask ? (c, d) : (a, b). In constant time."""

    @abstractmethod
    def sqr_choice(self, r: E, a: E, b: E, mask: M) -> None:
        """r = (mask ? b : a)^2. In constant time."""

    @abstractmethod
    def when(self, option: Option, then: Callable[[], None], otherwise: Callable[[], None]) -> None:
        """Branch on an option."""

    @abstractmethod
    def bit_changes(self, lowest: int) -> Iterator[M]:
        """Loop over the scalar, from below its top bit down to bit `lowest`: does each bit differ
        from the one above it?"""

    # A back end replaces those of the following that it can do faster, or in less code.

    def low_bits(self, count: int) -> Iterator[None]:
        """Loop over the bits that bit_changes has left out."""
        return repeat(None, count)

    def sqr(self, r: E, a: E) -> None:
        self.mul(r, a, a)

    def mul_lifted(self, r: E, a: E, b: E) -> None:
        """r = a*b, as a number above any plain product. Subtracting one then needs no bias."""
        self.mul(r, a, b)

    def sqr_lifted(self, r: E, a: E) -> None:
        self.sqr(r, a)

    def add_twice(self, a: E, b: E) -> None:
        """a = 2*a + b"""
        self.add(a, a, a)
        self.add(a, a, b)

    def doubling_sums(self, places: Sequence[E]) -> None:
        """On four places: a, b, c, d = c + d - a, 2*b + c - d, c - d, c + d"""
        a, b, c, d = places
        self.pair(d, c, c, d)
        self.sub(a, d, a)
        self.add_twice(b, c)

    def pairs_and_choose(self, places: Sequence[E], mask: M) -> None:
        a, b, c, d, _, _ = places
        self.pair(a, b, a, b)
        self.pair(c, d, c, d)
        self.choose(places, mask)

    def doubling_factors(self, a: E, b: E, scratch: E) -> None:
        """a, b = a + a24*(a - b), a - b"""
        self.pair(scratch, b, a, b)
        self.add_scaled(a, b)

    def unless(self, option: Option, body: Callable[[], None]) -> None:
        self.when(option, lambda: None, body)
