"""Numbers that provoke carries, which random ones almost never take through a whole word."""

from __future__ import annotations

import random
from typing import NamedTuple

from gold448.algorithms import P448, P25519
from gold448.conformance.curve import L

WORD = 32
_WORDS = (0, 1, 2, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1)


class _Shape(NamedTuple):
    """Where a prime's reductions change their course."""

    centres: tuple[int, ...]
    fold: int  # a bit at which numbers are split


_SHAPES = {
    P448: _Shape((0, 2**224, P448, 2 * P448, 2**448, L, 2 * L, 2**446), 224),
    P25519: _Shape((0, 19, 38, 76, P25519, 2**255, 2 * P25519, 2**256 - 19), 255),
}


def pattern(generator: random.Random, limit: int, prime: int = P448) -> int:
    """A number below `limit`, made mostly of long runs of equal bits."""
    bits, kind = (limit - 1).bit_length(), generator.randrange(8)
    if kind == 0:
        return generator.randrange(limit)
    if kind == 1:
        centre = generator.choice([*_SHAPES[prime].centres, limit])
        return (centre + generator.randint(-3, 3)) % limit
    if kind < 5:
        value = 0
        for _ in range(generator.randint(1, 4)):
            step = generator.choice([1, WORD, WORD, _SHAPES[prime].fold])
            value += generator.choice([-1, 1]) << generator.randrange(0, bits + 1, step)
        return value % limit
    favourite = generator.choice([0, 2**WORD - 1, 2**WORD - 1])
    words = [*_WORDS, generator.getrandbits(WORD), *[favourite] * generator.choice([2, 10, 40])]
    return sum(generator.choice(words) << at for at in range(0, bits, WORD)) % limit


def unbalanced(generator: random.Random) -> int:
    """A k below L for which Euclid's algorithm on (L, k) meets unusual quotients.

    They are the terms of the continued fraction of k / L, so k is computed from them. An honest
    k has a quotient of 2^n or more about once in 2^n steps.
    """
    if generator.randrange(4) == 0:  # Here a remainder is near the size at which the work ends.
        bits, d = generator.randint(222, 225), pattern(generator, 2 ** generator.choice([1, 223]))
        return ((1 << bits) - 1 - pattern(generator, 1 << bits - 1)) * pow(d or 1, -1, L) % L
    (p, q), (next_p, next_q) = (1, 0), (0, 1)
    usual, rarity = generator.choice([1, 3, 3, 40]), generator.choice([3, 10, 40])
    while next_q < 2**230:
        quotient = generator.randint(1, usual)
        if generator.randrange(rarity) == 0:
            bits = generator.randint(8, generator.choice([34, 34, 70, 224]))
            quotient = 2**bits + generator.choice([-1, 0, pattern(generator, 2**bits)])
        (p, q), (next_p, next_q) = (next_p, next_q), (quotient * next_p + p, quotient * next_q + q)
    return L * next_p // next_q
