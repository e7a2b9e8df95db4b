"""Honest inputs that meet a rare event inside the arithmetic. They need no diagnostics."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from functools import partial

from gold448.algorithms import ED448, Algorithm, Purpose, serving
from gold448.conformance import curve, found, search
from gold448.conformance.cases import Case, Skip, Subject
from gold448.conformance.curve import BASE, L, encode, little
from gold448.conformance.operations import VALID, exchange, public_key, verify
from gold448.conformance.patterns import WORD, pattern


def cases(subject: Subject) -> Iterator[Case | Skip]:
    yield from _signatures(subject)
    for algorithm in serving(Purpose.AGREEMENT):
        yield from _agreements(subject, algorithm)
        yield from _secrets(subject, algorithm)


def _signatures(subject: Subject) -> Iterator[Case]:
    public, first = (curve.multiply(k, BASE) for k in (search.KEY, search.NONCE))

    def valid(name: str, counter: int, step: int) -> Case:
        a, r = encode(public), encode(curve.add(first, curve.multiply(step, BASE)))
        message = search.message(counter)
        s = (search.NONCE + step + curve.hash_to_scalar(r + a + message) * search.KEY) % L
        inputs = {"public": a, "signature": r + little(s, ED448.key_size), "message": message}
        return subject.case(name, verify(), VALID, context=b"", **inputs)

    for bits, counter in found.COUNTERS.items():
        yield valid(f"a challenge with a quotient past 2^{bits}", counter, 0)
    for word, step in found.STEPS.items():
        yield valid(f"an R whose d*y^2 carries through word {word}", 0, step)


def _agreements(subject: Subject, algorithm: Algorithm) -> Iterator[Case]:
    p, size, operation = algorithm.prime, algorithm.key_size, exchange(algorithm)

    def case(name: str, peer_for: Callable[[random.Random, bytes], int]) -> Case:
        generator = subject.generator(f"{algorithm} {name}")
        secret = generator.randbytes(size)
        peer = little(peer_for(generator, secret), size)
        return subject.by_reference(name, operation, secret=secret, peer=peer)

    def giving(draw: Callable[[random.Random], int], generator: random.Random, k: bytes) -> int:
        while (peer := curve.peer_giving(algorithm, k, draw(generator))) is None:
            pass
        return peer

    def patterned_peer(generator: random.Random, _secret: bytes) -> int:
        # Low order and u >= p are left to `edges`, or a failure here would depend on the seed.
        return min(max(pattern(generator, p, p), 2), p - 2)

    def one_byte(word: int, generator: random.Random) -> int:
        return generator.randrange(1, 256) << WORD * word + 8 * generator.randrange(4)

    # A test for zero that skips a word refuses one of these.
    for word in range(8 * size // WORD):
        yield case(f"a result with only word {word} set", partial(giving, partial(one_byte, word)))
    # The ladder's first steps work on the peer itself, and the last reduction on the result.
    for n in range(1, subject.level.examples + 1):
        yield case(f"patterned peer {n}", patterned_peer)
        yield case(f"patterned result {n}", partial(giving, partial(pattern, limit=p, prime=p)))


def _secrets(subject: Subject, algorithm: Algorithm) -> Iterator[Case]:
    """A fixed-base multiplication adds to its scalar, and takes digits from it."""
    generator, operation = subject.generator(f"{algorithm} secrets"), public_key(algorithm)
    for n in range(1, subject.level.examples + 1):
        secret = little(pattern(generator, 256**algorithm.key_size), algorithm.key_size)
        yield subject.by_reference(f"patterned secret {n}", operation, secret=secret)
