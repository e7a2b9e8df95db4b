"""Ed448 and Ed448ph keys (RFC 8032), usable wherever `cryptography`'s are."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ed448 as _standard

from gold448.algorithms import DIGEST_SIZE, ED448
from gold448.backends.base import Backend, Signer, Verdict
from gold448.backends.native import NATIVE, checked_backend, digest_of
from gold448.keys import sources
from gold448.keys.private import PrivateKey
from gold448.keys.values import checked_context, frozen, sized

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer
    from cryptography.hazmat.primitives import serialization

__all__ = ["Ed448PrivateKey", "Ed448PublicKey"]

_VALID = Verdict.VALID  # An enum's members are slow to look up.


# The classes are registered with `cryptography`'s, which gain abstract methods between releases and
# so cannot be inherited. Type checkers know only inheritance.
if TYPE_CHECKING:
    _StandardPublicKey = _standard.Ed448PublicKey
    _StandardPrivateKey = _standard.Ed448PrivateKey
else:
    _StandardPublicKey = _StandardPrivateKey = object


@_standard.Ed448PublicKey.register
class Ed448PublicKey(_StandardPublicKey):
    """Verifies signatures, on the host or on the device given as `backend`."""

    __slots__ = ("__weakref__", "_backend", "_raw", "_verifier")

    def __init__(self, data: ReadableBuffer, *, backend: Backend | None = None) -> None:
        self._raw = sized(data, ED448.key_size, "an Ed448 public key")
        self._backend = NATIVE if backend is None else checked_backend(backend)
        self._verifier = self._backend.verifier(self._raw)

    @classmethod
    def from_public_bytes(cls, data: ReadableBuffer, *, backend: Backend | None = None) -> Self:
        """Take any 57 bytes. If they are no usable point, every verification fails."""
        return cls(data, backend=backend)

    def verify(
        self,
        signature: ReadableBuffer,
        data: sources.Data,
        *,
        context: ReadableBuffer = b"",
        prehash: bool = False,
    ) -> None:
        """Check a signature of `data`, which is bytes-like or a binary file.

        Raises:
            InvalidSignature: It is malformed or does not match; the text says which.
            ValueError: The context exceeds 255 bytes.
        """
        context = checked_context(context)
        signature = _checked_signature(signature)
        if prehash:
            verdict = self._verifier.verify_digest(signature, _digest(data), context)
        elif type(data) is bytes:
            verdict = self._verifier.verify(signature, data, context)
        else:
            with sources.opened(data, one_pass=self._backend is NATIVE) as message:
                verdict = self._verifier.verify(signature, message, context)
        if verdict is not _VALID:
            raise InvalidSignature(verdict.value)

    def verify_digest(
        self, signature: ReadableBuffer, digest: ReadableBuffer, *, context: ReadableBuffer = b""
    ) -> None:
        """Check an Ed448ph signature, given the message's 64-byte SHAKE256 digest."""
        context = checked_context(context)
        digest = sized(digest, DIGEST_SIZE, "an Ed448ph digest")
        verdict = self._verifier.verify_digest(_checked_signature(signature), digest, context)
        if verdict is not _VALID:
            raise InvalidSignature(verdict.value)

    def public_bytes(
        self, encoding: serialization.Encoding, format: serialization.PublicFormat
    ) -> bytes:
        return _standard.Ed448PublicKey.from_public_bytes(self._raw).public_bytes(encoding, format)

    def public_bytes_raw(self) -> bytes:
        return self._raw

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _standard.Ed448PublicKey):
            return NotImplemented
        return self._raw == other.public_bytes_raw()

    def __hash__(self) -> int:
        return hash(self._raw)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[bytes]]:
        if self._backend is not NATIVE:  # It would come back verifying on the host.
            raise TypeError("a key that verifies on a device cannot be pickled; use public_bytes")
        return type(self), (self._raw,)

    def __repr__(self) -> str:
        return f"<Ed448PublicKey {self._raw[:8].hex()}... on {self._backend.name}>"


@_standard.Ed448PrivateKey.register
class Ed448PrivateKey(PrivateKey[Signer, Ed448PublicKey], _StandardPrivateKey):
    """Signs, on the host or on the device given as `backend`."""

    __slots__ = ()

    _ALGORITHM = ED448

    def _bind(self, secret: bytes) -> Signer:
        return self._backend.signer(secret)

    @classmethod
    def _public_key_from(cls, public: bytes, backend: Backend | None) -> Ed448PublicKey:
        return Ed448PublicKey(public, backend=backend)

    def sign(
        self, data: sources.Data, *, context: ReadableBuffer = b"", prehash: bool = False
    ) -> bytes:
        """Return the 114-byte signature of `data`, which is bytes-like or a binary file.

        Raises:
            MessageChangedError: The data changed while it was read.
            ValueError: The context exceeds 255 bytes.
        """
        context = checked_context(context)
        if prehash:
            return self._bound.sign_digest(_digest(data), context)
        if type(data) is bytes:  # The only type that cannot change between the two passes.
            return self._bound.sign(data, context)
        with sources.opened(data) as message:
            return self._bound.sign(message, context)

    def sign_digest(self, digest: ReadableBuffer, *, context: ReadableBuffer = b"") -> bytes:
        """Sign with Ed448ph, given the message's 64-byte SHAKE256 digest."""
        digest = sized(digest, DIGEST_SIZE, "an Ed448ph digest")
        return self._bound.sign_digest(digest, checked_context(context))


def _digest(data: sources.Data) -> bytes:
    if type(data) is bytes:
        return digest_of(data)
    with sources.opened(data, one_pass=True) as message:
        return digest_of(message)


def _checked_signature(signature: ReadableBuffer) -> bytes:
    raw = signature if type(signature) is bytes else frozen(signature, "the signature")
    if len(raw) != ED448.output_size:
        raise InvalidSignature(f"a signature is {ED448.output_size} bytes long, not {len(raw)}")
    return raw
