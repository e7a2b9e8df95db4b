"""X448 keys (RFC 7748), usable wherever `cryptography`'s are."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NoReturn, Self

from cryptography.hazmat.primitives.asymmetric import x448 as _standard

# `cryptography`'s own class, because its `exchange` refuses any other.
from cryptography.hazmat.primitives.asymmetric.x448 import X448PublicKey

from gold448.backends.base import Backend, Exchanger
from gold448.backends.native import NATIVE
from gold448.errors import not_exportable
from gold448.values import X448_KEY_SIZE, sized

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer
    from cryptography.hazmat.primitives import serialization

__all__ = ["X448PrivateKey", "X448PublicKey"]


class X448PrivateKey:
    """Agrees secrets, on the host or on the device given as `backend`."""

    __slots__ = ("__weakref__", "_backend", "_exchanger", "_public_key", "_secret")

    def __init__(self, data: ReadableBuffer, *, backend: Backend | None = None) -> None:
        secret = sized(data, X448_KEY_SIZE, "an X448 private key")
        self._secret: bytes | None = secret
        self._backend = NATIVE if backend is None else backend
        self._exchanger = self._backend.exchanger(secret)
        self._public_key: X448PublicKey | None = None

    @classmethod
    def _stored(cls, exchanger: Exchanger, backend: Backend) -> Self:
        """Wrap a key whose secret only a device has."""
        key = cls.__new__(cls)
        key._secret, key._backend, key._exchanger, key._public_key = None, backend, exchanger, None
        return key

    @classmethod
    def generate(cls, *, backend: Backend | None = None) -> Self:
        """Make a key from the operating system's random numbers."""
        return cls(os.urandom(X448_KEY_SIZE), backend=backend)

    @classmethod
    def from_private_bytes(cls, data: ReadableBuffer, *, backend: Backend | None = None) -> Self:
        """Take 56 bytes. They are kept as they are, and clamped on use."""
        return cls(data, backend=backend)

    def public_key(self) -> X448PublicKey:
        if self._public_key is None:
            self._public_key = X448PublicKey.from_public_bytes(self._exchanger.public())
        return self._public_key

    def exchange(self, peer_public_key: X448PublicKey) -> bytes:
        """Return the 56-byte shared secret. Pass it through a KDF before using it as a key.

        Raises:
            ZeroSecretError: The peer's key has small order.
        """
        return self._exchanger.exchange(_peer_bytes(peer_public_key))

    def private_bytes(
        self,
        encoding: serialization.Encoding,
        format: serialization.PrivateFormat,
        encryption_algorithm: serialization.KeySerializationEncryption,
    ) -> bytes:
        key = _standard.X448PrivateKey.from_private_bytes(self.private_bytes_raw())
        return key.private_bytes(encoding, format, encryption_algorithm)

    def private_bytes_raw(self) -> bytes:
        if self._secret is None:
            raise not_exportable()
        return self._secret

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a private key cannot be pickled; use private_bytes")

    def __repr__(self) -> str:
        return f"<X448PrivateKey on {self._backend.name}>"


def _peer_bytes(peer: X448PublicKey) -> bytes:
    if not isinstance(peer, X448PublicKey):
        raise TypeError(f"the peer must be an X448PublicKey, not {type(peer).__name__}")
    return sized(peer.public_bytes_raw(), X448_KEY_SIZE, "an X448 public key")


# Registered, not inherited: this class gains abstract methods between releases.
_standard.X448PrivateKey.register(X448PrivateKey)
