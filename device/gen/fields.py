"""What a formula may ask of a prime field. A back end implements it, for one curve."""

from __future__ import annotations

import enum
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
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
    def copy(self, r: E, a: E) -> None:
        """r = a"""

    @abstractmethod
    def mul(self, r: E, a: E, b: E) -> None:
        """r = a*b"""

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
    def when(self, option: Option, then: Callable[[], None], otherwise: Callable[[], None]) -> None:
        """Branch on an option."""

    @abstractmethod
    def bit_changes(self, carried: Sequence[E]) -> Iterator[M]:
        """Loop down the scalar from below its top bit: does each bit differ from the one above?

        `carried` are the places that one pass leaves for the next. A back end that emits a loop
        yields once.
        """

    # A back end replaces those of the following that it can do faster.

    def sqr(self, r: E, a: E) -> None:
        self.mul(r, a, a)

    def twice_sub(self, r: E, a: E, b: E) -> None:
        """r = 2*a - b, where r is not b"""
        self.add(r, a, a)
        self.sub(r, r, b)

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
