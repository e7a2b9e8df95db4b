"""Contexts, and messages that end near a block or a chunk."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from gold448.algorithms import CONTEXT_MAX, DIGEST_SIZE, ED448
from gold448.backends.reference import REFERENCE
from gold448.conformance import curve
from gold448.conformance.cases import Case, Subject
from gold448.conformance.operations import (
    INVALID,
    VALID,
    sign,
    verify,
)

_SHAKE_RATE = 136
# Bytes hashed before the message: 10 of dom4, then the prefix (nonce) or R and A (challenge).
_HASHED_FIRST = (10 + ED448.key_size, 10 + 2 * ED448.key_size)


def cases(subject: Subject) -> Iterator[Case]:
    yield from _contexts(subject)
    yield from _lengths(subject)


def _signed(
    subject: Subject, name: str, signed: bytes, context: bytes = b"", prehash: bool = False
) -> tuple[Case, Case]:
    seed = subject.generator("signer").randbytes(ED448.key_size)
    signer = REFERENCE.signer(seed)
    public = signer.public()
    if context or prehash:
        signature = curve.sign(seed, public, signed, context, prehash)
    else:
        signature = signer.sign(signed)
    field = "digest" if prehash else "message"
    content = {field: signed, "context": context}
    return (
        subject.case(name, sign(prehash=prehash), signature.hex(), seed=seed, **content),
        subject.case(
            name, verify(prehash=prehash), VALID, public=public, signature=signature, **content
        ),
    )


def _contexts(subject: Subject) -> Iterator[Case]:
    generator = subject.generator("contexts")
    for prehash, size in itertools.product((False, True), (0, 1, CONTEXT_MAX)):
        name, context = f"a context of {size} bytes", generator.randbytes(size)
        signing, verifying = _signed(
            subject, name, generator.randbytes(DIGEST_SIZE), context, prehash
        )
        yield from (signing, verifying)
        changed = {
            **verifying.inputs,
            "context": context[:-1] + bytes([context[-1] ^ 1 if size else 0]),
        }
        yield subject.case(
            f"{name}, changed at its end", verify(prehash=prehash), INVALID, **changed
        )
        swap = {"digest": "message", "message": "digest"}
        crossed = {swap.get(key, key): value for key, value in verifying.inputs.items()}
        yield subject.case(
            f"{name}, from the other mode", verify(prehash=not prehash), INVALID, **crossed
        )
    streamed = generator.randbytes(_chunk_size(subject) + 1)
    yield from _signed(
        subject, "a stream with a context", streamed, generator.randbytes(CONTEXT_MAX)
    )


def _chunk_size(subject: Subject) -> int:
    return subject.device.chunk_size if subject.device else 1024


def _lengths(subject: Subject) -> Iterator[Case]:
    centres = [blocks * _SHAKE_RATE - first for blocks in (1, 2) for first in _HASHED_FIRST]
    centres += [1, _SHAKE_RATE, _chunk_size(subject), 2 * _chunk_size(subject)]
    for size in sorted({centre + step for centre in centres for step in (-1, 0, 1)}):
        name, message = f"a message of {size} bytes", subject.generator("length").randbytes(size)
        signing, verifying = _signed(subject, name, message)
        yield from (signing, verifying)
        if size > _chunk_size(subject):
            changed = {**verifying.inputs, "message": message[:-1] + bytes([message[-1] ^ 1])}
            yield subject.case(f"{name}, changed at its end", verify(), INVALID, **changed)
