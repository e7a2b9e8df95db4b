"""Finds the key class of an algorithm."""

from __future__ import annotations

from typing import TypeAlias, get_args

from gold448.algorithms import Algorithm, either
from gold448.backends.base import Backend, Exchanger, Signer
from gold448.ed448 import Ed448PrivateKey, Ed448PublicKey
from gold448.x448 import X448PrivateKey, X448PublicKey
from gold448.x25519 import X25519PrivateKey, X25519PublicKey

AnyPrivateKey: TypeAlias = Ed448PrivateKey | X448PrivateKey | X25519PrivateKey
AnyPublicKey: TypeAlias = Ed448PublicKey | X448PublicKey | X25519PublicKey
AgreementPair: TypeAlias = (
    tuple[X448PrivateKey, X448PublicKey] | tuple[X25519PrivateKey, X25519PublicKey]
)

_CLASSES: dict[Algorithm, type[AnyPrivateKey]] = {
    each._ALGORITHM: each for each in get_args(AnyPrivateKey)
}


def private_key(algorithm: Algorithm, secret: bytes, backend: Backend | None) -> AnyPrivateKey:
    return _CLASSES[algorithm](secret, backend=backend)


def public_key(algorithm: Algorithm, public: bytes, backend: Backend | None) -> AnyPublicKey:
    return _CLASSES[algorithm]._public_key_from(public, backend)


def stored_key(algorithm: Algorithm, bound: Signer | Exchanger, backend: Backend) -> AnyPrivateKey:
    """Wrap a key whose secret only a device has."""
    return _CLASSES[algorithm]._stored(bound, backend)


def algorithm_of(key: object) -> Algorithm:
    """Tell the algorithm of a private key, ours or `cryptography`'s."""
    for algorithm in _CLASSES:
        if isinstance(key, algorithm.standard_private):
            return algorithm
    raise TypeError(f"an {either()} private key is needed, not {type(key).__name__}")
