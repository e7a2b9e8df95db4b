"""Whole elements, for code that only moves them and passes them to routines.

An element is a polynomial modulo p in the function's operands, and a range of the integer that
represents it.
"""

from __future__ import annotations

from dataclasses import dataclass

from . import polynomials as poly
from .polynomials import Key, Polynomial


@dataclass(frozen=True, eq=False)
class Residue:
    polynomial: Polynomial
    prime: int

    def _of(self, polynomial: Polynomial) -> Residue:
        return Residue(poly.modulo(polynomial, self.prime), self.prime)

    def __add__(self, other: Residue | int) -> Residue:
        return self._of(poly.add(self.polynomial, _polynomial(other)))

    def __sub__(self, other: Residue | int) -> Residue:
        return self._of(poly.add(self.polynomial, _polynomial(other), -1))

    def __rsub__(self, other: int) -> Residue:
        return self * -1 + other

    def __mul__(self, other: Residue | int) -> Residue:
        if isinstance(other, int):
            return self._of(poly.scale(self.polynomial, other))
        return self._of(poly.multiply(self.polynomial, other.polynomial))

    __radd__, __rmul__ = __add__, __mul__

    def equals(self, other: Residue) -> bool:
        return self.polynomial == other.polynomial


def _polynomial(x: Residue | int) -> Polynomial:
    return poly.constant(x) if isinstance(x, int) else x.polynomial


class Residues:
    """The variables of one run. Some are names for polynomials, which keeps a long chain small."""

    def __init__(self, prime: int) -> None:
        self.prime = prime
        self._count = 0
        self._names: dict[Key, Residue] = {}
        self._conditions: dict[Key, Residue] = {}

    def constant(self, number: int) -> Residue:
        return Residue(poly.constant(number % self.prime), self.prime)

    def unknown(self, bit: bool = False) -> Residue:
        self._count += 1
        return Residue({(poly.variable(self._count, bit),): 1}, self.prime)

    def define(self, value: Residue) -> Residue:
        """A variable that stands for the value, here and wherever the code computes it."""
        if not poly.variables(value.polynomial):
            return value
        return self._names.setdefault(poly.key(value.polynomial), self.unknown())

    def named(self, value: Residue) -> Residue:
        return self._names.get(poly.key(value.polynomial), value)

    def condition(self, bit: Polynomial) -> Residue:
        """The variable for a polynomial in the machine's variables whose value is 0 or 1."""
        if not poly.variables(bit):
            return self.constant(bit.get((), 0))
        return self._conditions.setdefault(poly.key(bit), self.unknown(bit=True))
