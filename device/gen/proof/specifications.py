"""What the formulas must compute, as their sources state it, and apart from gen/formulas.py."""

from __future__ import annotations

from typing import NamedTuple

from .elements import Residue


class Ladder(NamedTuple):
    x_2: Residue
    z_2: Residue
    x_3: Residue
    z_3: Residue


def cswap(swap: Residue, state: Ladder) -> Ladder:
    """Both of the RFC's swaps, for a `swap` of 0 or 1."""
    x_2, z_2, x_3, z_3 = state
    x, z = swap * (x_3 - x_2), swap * (z_3 - z_2)
    return Ladder(x_2 + x, z_2 + z, x_3 - x, z_3 - z)


def ladder_step(state: Ladder, x_1: Residue, a24: int) -> Ladder:
    """RFC 7748, section 5: the body of the loop, after its swaps."""
    x_2, z_2, x_3, z_3 = state
    A = x_2 + z_2
    AA = A * A
    B = x_2 - z_2
    BB = B * B
    E = AA - BB
    C = x_3 + z_3
    D = x_3 - z_3
    DA = D * A
    CB = C * B
    return Ladder(
        x_2=AA * BB,
        z_2=E * (AA + a24 * E),
        x_3=(DA + CB) * (DA + CB),
        z_3=x_1 * ((DA - CB) * (DA - CB)),
    )


# Hisil, Wong, Carter and Dawson, "Twisted Edwards curves revisited", with a = -1.


class Point(NamedTuple):
    x: Residue
    y: Residue
    z: Residue
    t: Residue


def double(point: Point) -> Point:
    X1, Y1, Z1, _ = point
    A = X1 * X1
    B = Y1 * Y1
    C = 2 * Z1 * Z1
    D = -1 * A
    E = (X1 + Y1) * (X1 + Y1) - A - B
    G = D + B
    F = G - C
    H = D - B
    return Point(x=E * F, y=G * H, t=E * H, z=F * G)


def add(first: Point, second: Point, d: int) -> Point:
    """The unified addition."""
    (X1, Y1, Z1, T1), (X2, Y2, Z2, T2) = first, second
    A = (Y1 - X1) * (Y2 - X2)
    B = (Y1 + X1) * (Y2 + X2)
    C = 2 * d * T1 * T2
    D = 2 * Z1 * Z2
    E = B - A
    F = D - C
    G = D + C
    H = B + A
    return Point(x=E * F, y=G * H, t=E * H, z=F * G)
