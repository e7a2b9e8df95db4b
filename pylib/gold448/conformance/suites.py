"""The suites: each turns a seed into cases."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator

from gold448.backends.reference import REFERENCE
from gold448.conformance import vectors
from gold448.conformance.cases import INVALID, VALID, Case, answer
from gold448.values import ED448_KEY_SIZE, X448_KEY_SIZE

# Each power of two bounds one round's message, so that short and streamed ones both occur.
_MESSAGE_BITS = range(14)


def _rfc8032(_seed: int) -> Iterator[Case]:
    for vector in vectors.ED448:
        name = vector.name
        mode = "ed448ph" if vector.prehash else "ed448"
        signed = {"digest": vector.digest} if vector.prehash else {"message": vector.message}
        signed["context"] = vector.context
        claim = {"public": vector.public, "signature": vector.signature, **signed}
        yield Case(name, "ed448 public", {"seed": vector.seed}, vector.public.hex())
        yield Case(name, f"{mode} sign", {"seed": vector.seed, **signed}, vector.signature.hex())
        yield Case(name, f"{mode} verify", claim, VALID)
        other = {**claim, "context": vector.context + b"x"}
        yield Case(f"{name}, under another context", f"{mode} verify", other, INVALID)


def _rfc7748(_seed: int) -> Iterator[Case]:
    for pair in vectors.X448_KEY_PAIRS:
        yield Case(pair.name, "x448 public", {"secret": pair.secret}, pair.public.hex())
    for vector in vectors.X448:
        inputs = {"secret": vector.secret, "peer": vector.peer}
        yield Case(vector.name, "x448", inputs, vector.shared.hex())
    start = vectors.X448_ITERATION_START
    inputs = {"secret": start, "peer": start}
    yield Case("X448 iterated once", "x448", inputs, vectors.X448_ITERATIONS[1].hex())


def _compared(name: str, operation: str, **inputs: bytes) -> Case:
    return Case(name, operation, inputs, answer(REFERENCE, operation, inputs))


def _flip_a_bit(data: bytes, generator: random.Random) -> bytes:
    bit = generator.randrange(8 * len(data))
    return (int.from_bytes(data) ^ 1 << bit).to_bytes(len(data))


def _random(seed: int) -> Iterator[Case]:
    generator = random.Random(seed)
    for bits in _MESSAGE_BITS:
        name = f"round {bits}"
        key = generator.randbytes(ED448_KEY_SIZE)
        message = generator.randbytes(generator.randint(1 << bits >> 1, 1 << bits))
        signer = REFERENCE.signer(key)
        signature = signer.sign(message)
        claim = {"public": signer.public(), "message": message, "context": b""}
        yield _compared(name, "ed448 public", seed=key)
        yield _compared(name, "ed448 sign", seed=key, message=message, context=b"")
        yield _compared(name, "ed448 verify", signature=signature, **claim)
        damaged = _flip_a_bit(signature, generator)
        yield Case(
            f"{name}, a bit flipped", "ed448 verify", {**claim, "signature": damaged}, INVALID
        )
        secret = generator.randbytes(X448_KEY_SIZE)
        yield _compared(name, "x448 public", secret=secret)
        yield _compared(name, "x448", secret=secret, peer=generator.randbytes(X448_KEY_SIZE))


SUITES: dict[str, Callable[[int], Iterator[Case]]] = {
    "rfc8032": _rfc8032,
    "rfc7748": _rfc7748,
    "random": _random,
}
