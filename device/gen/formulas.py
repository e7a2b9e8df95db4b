"""The ladder and the point operations, for any prime and any back end of `Field`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .fields import E, Field, M, Option


def ladder(
    field: Field[E, M],
    x: E,
    z: E,
    u: E,
    cofactor: int,
    steps: Callable[[Field[E, M], Sequence[E], E, int], None],
) -> None:
    """x/z = the u of [k](u, ...), for the back end's scalar k, which is clamped.

    A step adds the points (x2, z2) and (x3, z3), and doubles one: the second if the bit has
    changed. The sum does not depend on their order, so a selection replaces the swap of RFC 7748,
    section 5, whose names the comments use. Clamped bits need no sum, but for the first zero.

    `steps` is one of the two loops below. It starts with A and B of the top bit's doubling in a and
    b. Each pass ends with AA and BB there, and the next one finishes that doubling. So the loop
    closes between two products, where a small cache has room for its bookkeeping.
    """
    z2, x2, _, z3, a, b = state = field.local("z2", "x2", "x3", "z3", "a", "b")
    field.set(z3, 1)
    field.pair(a, b, u, z3)  # the top bit leaves 2*P and P
    doublings = cofactor.bit_length() - 2
    steps(field, state, u, doublings)
    for _ in field.low_bits(doublings):
        _finish_doubling(field, x2, z2, a, b)
        field.pair(a, b, z2, x2)
        _square_both(field, a, b)
    _finish_doubling(field, x, z, a, b)


def steps_choosing_sums(field: Field[E, M], state: Sequence[E], u: E, lowest: int) -> None:
    """The selection shares a pass with the sums.

    Each minuend is a lifted product. To make that so, the step computes -B in place of B.
    """
    z2, x2, x3, z3, a, b = state
    field.pair(x2, x3, a, z3)  # x3 = u, with the bias of a, which lifts it
    _square_both(field, a, b)
    for changed in field.bit_changes(lowest):
        _finish_doubling(field, x2, z2, a, b)
        field.pairs_and_choose(state, changed)  # A, -B, C, D; a, b = those of the point to double
        _cross_products(field, state)
        _square_both(field, x3, z3)  # all four together, since they may evict the multiplication
        _square_both(field, a, b)
        field.mul(z3, u, z3)  # u*(DA - CB)^2


def steps_squaring_a_choice(field: Field[E, M], state: Sequence[E], u: E, lowest: int) -> None:
    """For elements that fit the registers: a squaring selects its operand as it loads it.

    Each pass leaves the squaring of x3 to the next, which is the order that suits a small cache.
    So it starts from x3 = 2*u, for the RFC's (4*u^2, 4*u) after the top bit.
    """
    z2, x2, x3, z3, a, b = state
    field.pair(x3, x2, a, b)  # 2*u
    field.pair(z3, x2, x3, x3)  # 4*u
    _square_both(field, a, b)
    for changed in field.bit_changes(lowest):
        field.sqr(x3, x3)
        _finish_doubling(field, x2, z2, a, b)
        field.pair(z2, x2, z2, x2)  # A, -B
        field.pair(x3, z3, x3, z3)  # C, D
        field.sqr_choice(a, z2, x3, changed)
        field.sqr_choice(b, x2, z3, changed)
        _cross_products(field, state)
        field.sqr(z3, z3)
        field.mul(z3, u, z3)  # u*(DA - CB)^2


def _cross_products(field: Field[E, M], state: Sequence[E]) -> None:
    """From A, -B, C and D: x3, z3 = DA + CB, DA - CB"""
    z2, x2, x3, z3, _, _ = state
    field.mul_lifted(z3, z3, z2)  # DA
    field.mul(x3, x3, x2)  # -CB
    field.pair(z3, x3, z3, x3)


def _square_both(field: Field[E, M], minuend: E, subtrahend: E) -> None:
    field.sqr_lifted(minuend, minuend)
    field.sqr(subtrahend, subtrahend)


def _finish_doubling(field: Field[E, M], x: E, z: E, aa: E, bb: E) -> None:
    """x, z = AA*BB, E*(AA + a24*E), with E = AA - BB. Destroys AA and BB."""
    field.mul(x, aa, bb)
    field.doubling_factors(aa, bb, scratch=z)
    field.mul_lifted(z, aa, bb)


# Points are (x, y, z, t) on -x^2 + y^2 = 1 + d*x^2*y^2, in the extended coordinates of Hisil, Wong,
# Carter and Dawson ("Twisted Edwards curves revisited").


def double(field: Field[E, M], point: Sequence[E]) -> None:
    """point = 2*point. Does not read t."""
    x, y, z, _ = point
    e, f, g, h = fractions = field.local("e", "f", "g", "h")
    field.add(e, x, y)
    for square, root in (e, e), (f, z), (g, x), (h, y):
        field.sqr(square, root)
    field.doubling_sums(fractions)  # -2*x*y, 2*z^2 + x^2 - y^2, x^2 - y^2, x^2 + y^2
    _from_fractions(field, point, fractions)


def add(field: Field[E, M], point: Sequence[E], niels: Sequence[E]) -> None:
    """point = point + q, where the Niels point holds q's (y + x, y - x, -2*d*t, 2*z).

    An affine one may leave out the last, which is then 1.
    """
    x, y, z, t = point
    q_sum, q_difference, q_product, *q_z = niels
    e, f, g, h = fractions = field.local("e", "f", "g", "h")
    field.pair(h, e, y, x)
    field.mul(g, q_product, t)
    if q_z:
        field.unless(Option.AFFINE, lambda: field.mul(z, z, q_z[0]))

    def products(for_sum: E, for_difference: E, z_plus_g: E, z_minus_g: E) -> None:
        field.mul(h, for_sum, h)
        field.mul(e, for_difference, e)
        field.pair(z_plus_g, z_minus_g, z, g)

    # Negating q exchanges its y + x with its y - x, and negates its t.
    field.when(
        Option.SUBTRACT,
        lambda: products(q_difference, q_sum, g, f),
        lambda: products(q_sum, q_difference, f, g),
    )
    field.pair(h, e, h, e)
    _from_fractions(field, point, fractions)


def _from_fractions(field: Field[E, M], point: Sequence[E], fractions: Sequence[E]) -> None:
    """point = (e/g, h/f)"""
    (x, y, z, t), (e, f, g, h) = point, fractions
    field.mul(x, e, f)
    field.mul(y, g, h)
    field.mul(z, f, g)
    field.unless(Option.SKIP_T, lambda: field.mul(t, e, h))
