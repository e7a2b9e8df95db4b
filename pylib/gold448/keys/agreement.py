"""What the private keys for key agreement share (RFC 7748)."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from gold448.algorithms import Algorithm
from gold448.backends.base import Backend, Exchanger
from gold448.formats import RawKey, pkix
from gold448.keys.private import PrivateKey
from gold448.keys.values import sized


class Peer(Protocol):
    def public_bytes_raw(self) -> bytes: ...


_Public = TypeVar("_Public", bound=Peer)


@functools.cache
def _public_key_reader(algorithm: Algorithm) -> Callable[[bytes], Any]:
    """Makes `cryptography`'s keys through RFC 8410's DER, which is quicker than its raw form: that
    looks for OpenSSL's support on every call, and would add a tenth to an X448 public key."""
    from cryptography.hazmat.primitives.serialization import load_der_public_key  # Slow to import.

    size = algorithm.key_size
    header = pkix.write_public(RawKey(algorithm, bytes(size), private=False))[:-size]
    return lambda raw: load_der_public_key(header + raw)


class AgreementKey(PrivateKey[Exchanger, _Public]):
    """Its public keys are `cryptography`'s own class, whose `exchange` refuses any other."""

    __slots__ = ()

    def _bind(self, secret: bytes) -> Exchanger:
        return self._backend.exchanger(self._ALGORITHM, secret)

    @classmethod
    def _public_key_from(cls, public: bytes, backend: Backend | None) -> _Public:
        key: _Public = _public_key_reader(cls._ALGORITHM)(public)
        return key

    def exchange(self, peer_public_key: _Public) -> bytes:
        """Return the shared secret. Pass it through a KDF before using it as a key.

        Raises:
            ZeroSecretError: The peer's key has small order.
        """
        return self._bound.exchange(self._peer_bytes(peer_public_key))

    def _peer_bytes(self, peer: _Public) -> bytes:
        algorithm = self._ALGORITHM
        if not isinstance(peer, algorithm.standard_public):
            raise TypeError(f"the peer must be an {algorithm}PublicKey, not {type(peer).__name__}")
        raw = peer.public_bytes_raw()
        if type(raw) is not bytes or len(raw) != algorithm.key_size:
            raw = sized(raw, algorithm.key_size, f"an {algorithm} public key")
        return raw
