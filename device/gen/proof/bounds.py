"""Bounds that the intervals of single words miss, such as that a product's top word is zero.

For q = x >> k, the remainder x - 2^k*q lies from 0 to 2^k - 1. Adding a multiple of that inequality
to a polynomial replaces q by x. Done from the latest quotient back to the inputs, this leaves a
polynomial to which the contract's needs apply. Any multiples are sound, and these are the useful
ones.
"""

from __future__ import annotations

from math import isqrt

from ..values import Range
from . import polynomials as poly
from .polynomials import Polynomial
from .refusal import Refusal
from .terms import Algebra, Integer, ends, polynomial

_FRACTION_BITS = 2048  # coefficients are fixed-point numbers


def narrow_inputs(algebra: Algebra, x: Integer, most: int) -> None:
    """Given that x <= most, bound each variable that makes up a term of x on its own."""
    terms = polynomial(x)
    variables = [algebra.variables[number] for number in poly.variables(terms)]
    if most < 0 or any(c < 0 for c in terms.values()) or any(v.low != 0 for v in variables):
        raise Refusal("a need must be an upper bound on a sum of products")
    for monomial, coefficient in terms.items():
        if len(set(monomial)) == 1:
            variable, limit = algebra.variables[monomial[0]], most // coefficient
            variable.high = min(variable.high, isqrt(limit) if len(monomial) > 1 else limit)


def upper_bound(algebra: Algebra, x: Polynomial) -> int:
    rest = dict(poly.scale(x, 1 << _FRACTION_BITS))
    for number, variable in reversed(algebra.variables.items()):
        if variable.quotient and (number,) in rest and variable.low != variable.high:
            dividend, by = variable.quotient
            factor = rest[number,] >> by
            poly.accumulate(rest, dividend, factor)
            poly.accumulate(rest, {(number,): 1 << by}, -factor)
            if factor < 0:
                poly.accumulate(rest, {(): (1 << by) - 1}, -factor)
    best = algebra.interval(rest).high
    for need, most in algebra.needs:
        top = max(need, key=lambda monomial: abs(need[monomial]), default=())
        if top and (factor := rest.get(top, 0) // need[top]) > 0:
            # rest <= rest + factor*(most - need)
            other = poly.add(poly.add(rest, need, -factor), poly.constant(most), factor)
            if (bound := algebra.interval(other).high) <= best:
                rest, best = dict(other), bound
    return best >> _FRACTION_BITS


def bounds(algebra: Algebra, x: Polynomial, known: Range) -> Range:
    low, high = -upper_bound(algebra, poly.scale(x, -1)), upper_bound(algebra, x)
    return Range(max(low, known.low), min(high, known.high))


def settle(algebra: Algebra, number: int) -> int | None:
    """Narrow a variable's interval, and return its value if it has only one."""
    variable = algebra.variables[number]
    if variable.quotient and variable.low != variable.high:
        narrow = bounds(algebra, {(number,): 1}, Range(variable.low, variable.high))
        variable.low, variable.high = narrow.low, narrow.high
    return variable.low if variable.low == variable.high else None


def narrowed(algebra: Algebra, x: Integer, wanted: Range) -> Range:
    """A range that holds x. It tries no harder than it takes to get within the wanted one."""
    known = Range(*ends(x))
    if not known.within(wanted):
        known = bounds(algebra, polynomial(x), known)
    for number in sorted(poly.variables(polynomial(x)), reverse=True):
        if known.within(wanted):
            break
        if settle(algebra, number) is not None:
            known = bounds(algebra, polynomial(x), known)
    return known


def require_multiple(algebra: Algebra, x: Integer, modulus: int, complaint: str) -> None:
    """x = 0 (mod modulus), for all inputs. Any carry that is left in it must be a constant."""
    rest = poly.modulo(polynomial(x), modulus)
    while made := [n for n in poly.variables(rest) if algebra.variables[n].origin is not None]:
        number = min(made)
        if (value := settle(algebra, number)) is None:
            v = algebra.variables[number]
            raise Refusal(f"{complaint}: {v.name} of {v.low} to {v.high} is left over", v.origin)
        rest = poly.modulo(poly.substitute(rest, {number: value}), modulus)
    if rest:
        names = [algebra.variables[number].name for number in min(rest)]
        raise Refusal(f"{complaint}: it is off by {'*'.join(names) or 'a constant'}")
