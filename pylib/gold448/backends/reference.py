"""`cryptography` as an oracle. It judges the other backends and never stands in for one."""

from __future__ import annotations

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ed448

from gold448.algorithms import Algorithm
from gold448.backends.base import Message, Verdict
from gold448.errors import ZeroSecretError

# `cryptography` takes a message in one piece, so a stream must fit in memory.
_STREAM_MAX = 16 << 20
_BYTES_MAX = 1 << 30


class UnsupportedError(Exception):
    """`cryptography` cannot do this: a context, Ed448ph or a very large message."""


def _whole(message: Message, context: bytes) -> bytes:
    if context:
        raise UnsupportedError("a context")
    if isinstance(message, bytes):
        if len(message) > _BYTES_MAX:
            raise UnsupportedError("a very large message")
        return message
    chunks, size = [], 0
    for chunk in message.chunks():
        size += len(chunk)
        if size > _STREAM_MAX:
            raise UnsupportedError("a very large message")
        chunks.append(chunk)
    return b"".join(chunks)


class _Signer:
    def __init__(self, seed: bytes) -> None:
        self._key = ed448.Ed448PrivateKey.from_private_bytes(seed)

    def public(self) -> bytes:
        return self._key.public_key().public_bytes_raw()

    def sign(self, message: Message, context: bytes = b"") -> bytes:
        return self._key.sign(_whole(message, context))

    def sign_digest(self, digest: bytes, context: bytes = b"") -> bytes:
        raise UnsupportedError("Ed448ph")


class _Verifier:
    def __init__(self, public: bytes) -> None:
        self._public = public

    def verify(self, signature: bytes, message: Message, context: bytes = b"") -> Verdict:
        whole = _whole(message, context)
        try:
            ed448.Ed448PublicKey.from_public_bytes(self._public).verify(signature, whole)
        except (InvalidSignature, ValueError):
            return Verdict.MISMATCH  # It gives no reason.
        return Verdict.VALID

    def verify_digest(self, signature: bytes, digest: bytes, context: bytes = b"") -> Verdict:
        raise UnsupportedError("Ed448ph")


class _Exchanger:
    def __init__(self, algorithm: Algorithm, secret: bytes) -> None:
        self._key = algorithm.standard_private.from_private_bytes(secret)
        self._public_class = algorithm.standard_public

    def public(self) -> bytes:
        return bytes(self._key.public_key().public_bytes_raw())

    def exchange(self, peer: bytes) -> bytes:
        try:
            return bytes(self._key.exchange(self._public_class.from_public_bytes(peer)))
        except ValueError:
            raise ZeroSecretError("the peer's public key has small order") from None


class ReferenceBackend:
    name = "cryptography"
    signer = _Signer
    verifier = _Verifier
    exchanger = _Exchanger


REFERENCE = ReferenceBackend()
