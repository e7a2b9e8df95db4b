"""Peers of low order, past p and on the twist, and secrets that need clamping."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator

from gold448.algorithms import Algorithm, Purpose, serving
from gold448.conformance import curve
from gold448.conformance.cases import Case, Subject
from gold448.conformance.curve import little, number, square_root
from gold448.conformance.operations import (
    exchange,
    public_key,
)


def cases(subject: Subject) -> Iterator[Case]:
    for algorithm in serving(Purpose.AGREEMENT):
        yield from _agreement(subject, algorithm)


def _order_eight(a: int, p: int) -> list[int]:
    """The u of the points whose double has u = 1 or -1, and so order 4.

    Doubling gives (u^2 - 1)^2 / (4*u*(u^2 + A*u + 1)), which is (t^2 - 4) / (4*(t + A)) for
    t = u + 1/u. That equals s = 1 or -1 at t = 2*s +- 2*sqrt(2 + s*A).
    """

    def roots(square: int) -> list[int]:
        root = square_root(square, p)
        return [] if root is None else [root, -root]

    halves_of_t = (s + root for s in (1, -1) for root in roots(2 + s * a))
    return sorted((half + root) % p for half in halves_of_t for root in roots(half * half - 1))


def _peers(algorithm: Algorithm, a: int, base: int) -> dict[str, int]:
    p, bits = algorithm.prime, algorithm.prime.bit_length()
    peers = {"0": 0, "1": 1, "p - 1": p - 1, "p": p, "p + 1": p + 1}  # These have low order.
    peers |= {f"point {n} of order 8": u for n, u in enumerate(_order_eight(a, p), 1)}
    peers |= {f"p + {base}": p + base, "p - 2": p - 2}
    peers |= {f"2^{bits} - 1": 2**bits - 1, f"2^{bits - 1}": 2 ** (bits - 1)}
    twist = (u for u in itertools.count(2) if curve.is_on_twist(algorithm, u))
    for u in itertools.islice(twist, 2):
        peers |= {f"{u}, on the twist": u, f"p + {u}, on the twist": p + u}
    for bit in range(bits, 8 * algorithm.key_size):  # A spare bit must be ignored, not reduced.
        peers |= {f"{name}, with bit {bit} set": u | 1 << bit for name, u in peers.items()}
    return peers


def random_peer(algorithm: Algorithm, generator: random.Random) -> bytes:
    """Spare bits have cases of their own. Elsewhere a failure would depend on the seed."""
    return little(generator.randrange(algorithm.prime), algorithm.key_size)


def _agreement(subject: Subject, algorithm: Algorithm) -> Iterator[Case]:
    assert algorithm.montgomery
    bits, size = algorithm.prime.bit_length(), algorithm.key_size
    a, cofactor, order, base = algorithm.montgomery
    generator, top = subject.generator(algorithm.id), bits - 1
    secret = generator.randbytes(size)
    peer = random_peer(algorithm, generator)
    public, shared = public_key(algorithm), exchange(algorithm)

    for name, u in _peers(algorithm, a, base).items():
        yield subject.by_reference(f"u = {name}", shared, secret=secret, peer=little(u, size))

    clamped = number(secret) % 2**bits & -cofactor | 1 << top
    cleared = [*range(cofactor.bit_length() - 1), *range(bits, 8 * size)]  # by clamping
    scalars = {"of zeros": 0, "of ones": 256**size - 1, f"with bit {top} clear": clamped ^ 1 << top}
    scalars |= {f"with bit {n} set": clamped | 1 << n for n in cleared}
    for name, k in scalars.items():
        yield subject.by_reference(f"a secret {name}", public, secret=little(k, size))
        yield subject.by_reference(f"a secret {name}", shared, secret=little(k, size), peer=peer)
    inputs = {"secret": little(cofactor * order, size), "peer": little(base, size)}
    yield subject.by_reference(f"a secret of {cofactor} L", shared, **inputs)
