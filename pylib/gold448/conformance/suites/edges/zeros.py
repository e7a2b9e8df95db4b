"""Results with a zero byte at either end, which a conversion through integers would shorten."""

from __future__ import annotations

from collections.abc import Iterator

from gold448.algorithms import ED448, Purpose, serving
from gold448.backends.reference import REFERENCE
from gold448.conformance.cases import Case, Subject
from gold448.conformance.operations import (
    Operation,
    exchange,
    public_key,
    sign,
)
from gold448.conformance.suites.edges.agreement import random_peer

_SIZE = ED448.key_size  # of an encoded point or scalar


def cases(subject: Subject) -> Iterator[Case]:
    generator = subject.generator("zero bytes")
    fixed = generator.randbytes(ED448.key_size)

    def search(
        operation: Operation, varied: str, size: int, places: set[int], **others: bytes
    ) -> Iterator[Case]:
        """Draw the input `varied` until a result has had a zero byte at each of `places`."""
        while places:
            inputs = {varied: generator.randbytes(size), **others}
            result = bytes.fromhex(operation.answer(REFERENCE, inputs))
            zeros = {place for place in places if result[place] == 0}
            places = places - zeros
            for place in sorted(zeros):
                name = f"byte {place} of the result is zero"
                yield subject.case(name, operation, result.hex(), **inputs)

    for algorithm in serving(Purpose.AGREEMENT):
        size, ends = algorithm.key_size, {0, algorithm.output_size - 1}
        peer = random_peer(algorithm, generator)
        yield from search(exchange(algorithm), "secret", size, ends, peer=peer)
        yield from search(public_key(algorithm), "secret", size, ends)
    ends = {0, _SIZE - 2}  # The last byte of a point has only a sign, and that of S is always zero.
    yield from search(public_key(ED448), "seed", ED448.key_size, ends)
    ends_of_r_and_s = ends | {_SIZE + end for end in ends}
    yield from search(sign(), "message", 8, ends_of_r_and_s, seed=fixed, context=b"")
