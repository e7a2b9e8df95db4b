"""Ranges of integers. One that holds a single number computes exactly."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Interval:
    least: int
    most: int

    def __add__(self, other: Interval) -> Interval:
        if self is ZERO or other is ZERO:  # Most terms are masked out, and a proof adds millions.
            return other if self is ZERO else self
        return Interval(self.least + other.least, self.most + other.most)

    def __neg__(self) -> Interval:
        return Interval(-self.most, -self.least)

    def __mul__(self, other: Interval) -> Interval:
        corners = [a * b for a in (self.least, self.most) for b in (other.least, other.most)]
        return Interval(min(corners), max(corners))

    def __or__(self, other: Interval) -> Interval:
        return Interval(min(self.least, other.least), max(self.most, other.most))

    @property
    def bits(self) -> int:
        """In two's complement."""
        return max(self.most, ~self.least).bit_length() + 1

    def split(self, radix: int, balanced: bool = False) -> tuple[Interval, Interval]:
        """(limb, carry), where the value is limb + carry * 2^radix. The limb is in [0, 2^radix), or
        if balanced in [-2^(radix - 1), 2^(radix - 1))."""
        half = balanced << radix - 1
        carry = Interval(self.least + half >> radix, self.most + half >> radix)
        if carry.least == carry.most:
            return self + exactly(-carry.least << radix), carry
        return Interval(-half, (1 << radix) - half - 1), carry


def exactly(number: int) -> Interval:
    return Interval(number, number)


ZERO = exactly(0)
