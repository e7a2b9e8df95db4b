"""What all private keys share: their secret, its backend, and how it may leave."""

from __future__ import annotations

import abc
import os
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NoReturn, Self, TypeVar

from gold448.algorithms import Algorithm
from gold448.backends.base import Backend, Exchanger, Signer
from gold448.backends.native import NATIVE, checked_backend
from gold448.errors import InputError
from gold448.keys.values import sized

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer
    from cryptography.hazmat.primitives import serialization

_Bound = TypeVar("_Bound", bound=Signer | Exchanger)
_Public = TypeVar("_Public")


class PrivateKey(abc.ABC, Generic[_Bound, _Public]):
    __slots__ = ("__weakref__", "_backend", "_bound", "_public_key", "_secret")

    _ALGORITHM: ClassVar[Algorithm]

    def __init__(self, data: ReadableBuffer, *, backend: Backend | None = None) -> None:
        size = self._ALGORITHM.key_size
        if type(data) is not bytes or len(data) != size:
            data = sized(data, size, f"an {self._ALGORITHM} private key")
        self._secret: bytes | None = data
        self._backend = NATIVE if backend is None else checked_backend(backend)
        self._bound = self._bind(data)
        self._public_key: _Public | None = None

    @abc.abstractmethod
    def _bind(self, secret: bytes) -> _Bound: ...

    @classmethod
    @abc.abstractmethod
    def _public_key_from(cls, public: bytes, backend: Backend | None) -> _Public: ...

    @classmethod
    def _stored(cls, bound: Any, backend: Backend) -> Self:
        """Wrap a key whose secret only a device has."""
        key = cls.__new__(cls)
        key._secret, key._backend, key._bound, key._public_key = None, backend, bound, None
        return key

    @classmethod
    def generate(cls, *, backend: Backend | None = None) -> Self:
        """Make a key from the operating system's random numbers."""
        return cls(os.urandom(cls._ALGORITHM.key_size), backend=backend)

    @classmethod
    def from_private_bytes(cls, data: ReadableBuffer, *, backend: Backend | None = None) -> Self:
        """Take the RFC's raw private key. Its bytes are kept as they are, and clamped on use."""
        return cls(data, backend=backend)

    def public_key(self) -> _Public:
        """Return the public key. An Ed448 one verifies on the same backend."""
        if self._public_key is None:
            self._public_key = self._public_key_from(self._bound.public(), self._backend)
        return self._public_key

    def private_bytes(
        self,
        encoding: serialization.Encoding,
        format: serialization.PrivateFormat,
        encryption_algorithm: serialization.KeySerializationEncryption,
    ) -> bytes:
        key = self._ALGORITHM.standard_private.from_private_bytes(self.private_bytes_raw())
        encoded: bytes = key.private_bytes(encoding, format, encryption_algorithm)
        return encoded

    def private_bytes_raw(self) -> bytes:
        if self._secret is None:
            raise InputError(
                "a key that is stored on a device cannot be exported",
                "its public key can be; to have a backup, make a key on the host and import it",
            )
        return self._secret

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a private key cannot be pickled; use private_bytes")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {self._backend.name}>"
