"""What every backend offers: raw bytes in and out.

A key is bound once, so that a backend can keep what it has expanded or decoded. Callers check
lengths first. Binding does no I/O and never fails.
"""

from __future__ import annotations

import enum
from collections.abc import Iterable, Iterator
from typing import Protocol

from gold448.algorithms import Algorithm, Purpose
from gold448.errors import MessageChangedError, ZeroSecretError


class Stream(Protocol):
    """A message that is too large to hold, or that may change while it is read."""

    def chunks(self) -> Iterator[bytes]:
        """Yield the message from its start, in pieces of any size. May be called repeatedly."""


Message = bytes | Stream


class Verdict(enum.Enum):
    """The outcome of a verification, with the reason where the backend gives one."""

    VALID = "the signature is valid"
    MISMATCH = "the signature does not match this key, message, context and mode"
    KEY_ENCODING = "the public key is not a point on the curve"
    KEY_SMALL_ORDER = "the public key is a point of small order"
    R_ENCODING = "the signature's R is not a point on the curve"
    R_SMALL_ORDER = "the signature's R is a point of small order"
    S_RANGE = "the signature's S is not below the group order"


class Signer(Protocol):
    """An Ed448 private key."""

    def public(self) -> bytes:
        """Return the 57-byte public key."""

    def sign(self, message: Message, context: bytes = b"") -> bytes:
        """Sign with pure Ed448. Raises MessageChangedError if a stream's two passes differ."""

    def sign_digest(self, digest: bytes, context: bytes = b"") -> bytes:
        """Sign a 64-byte SHAKE256 digest with Ed448ph."""


class Verifier(Protocol):
    """An Ed448 public key: any 57 bytes."""

    def verify(self, signature: bytes, message: Message, context: bytes = b"") -> Verdict:
        """Judge a 114-byte pure Ed448 signature."""

    def verify_digest(self, signature: bytes, digest: bytes, context: bytes = b"") -> Verdict:
        """Judge a 114-byte Ed448ph signature."""


class Exchanger(Protocol):
    """A private key for key agreement."""

    def public(self) -> bytes:
        """Return the public key."""

    def exchange(self, peer: bytes) -> bytes:
        """Return the shared secret. Raises ZeroSecretError rather than return zeros."""


class Backend(Protocol):
    """A place where the arithmetic runs."""

    @property
    def name(self) -> str:
        """A short description for people."""

    def signer(self, seed: bytes) -> Signer: ...

    def verifier(self, public: bytes) -> Verifier: ...

    def exchanger(self, algorithm: Algorithm, secret: bytes) -> Exchanger: ...


def chunks_of(message: Message) -> Iterable[bytes]:
    """One pass over a message of either kind."""
    return (message,) if isinstance(message, bytes) else message.chunks()


def message_changed() -> MessageChangedError:
    return MessageChangedError(
        "the message changed while it was being read, so there is no result",
        "wait until nothing writes to it, or work on a copy",
    )


def zero_secret(algorithm: Algorithm) -> ZeroSecretError:
    return ZeroSecretError(
        "the peer's public key has small order, so the shared secret would be all zeros",
        f"ask the peer for a proper {algorithm} public key",
    )


def public_of(backend: Backend, algorithm: Algorithm, secret: bytes) -> bytes:
    """Compute the public half of a private key."""
    match algorithm.purpose:
        case Purpose.SIGNING:
            return backend.signer(secret).public()
        case Purpose.AGREEMENT:
            return backend.exchanger(algorithm, secret).public()
