"""Makes key objects from the contents of key files."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, overload

from gold448.algorithms import named
from gold448.backends.base import Backend
from gold448.ed448 import Ed448PrivateKey, Ed448PublicKey
from gold448.errors import InputError
from gold448.formats import RawKey
from gold448.keys.classes import AnyPrivateKey, AnyPublicKey, private_key, public_key
from gold448.keys.encoding import public_half, read_key
from gold448.keys.values import frozen
from gold448.x448 import X448PrivateKey, X448PublicKey
from gold448.x25519 import X25519PrivateKey, X25519PublicKey

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


@overload
def load_private_key(
    data: ReadableBuffer,
    password: bytes | None = None,
    *,
    algorithm: Literal["Ed448", "ed448"],
    kid: str | None = None,
    backend: Backend | None = None,
) -> Ed448PrivateKey: ...
@overload
def load_private_key(
    data: ReadableBuffer,
    password: bytes | None = None,
    *,
    algorithm: Literal["X448", "x448"],
    kid: str | None = None,
    backend: Backend | None = None,
) -> X448PrivateKey: ...
@overload
def load_private_key(
    data: ReadableBuffer,
    password: bytes | None = None,
    *,
    algorithm: Literal["X25519", "x25519"],
    kid: str | None = None,
    backend: Backend | None = None,
) -> X25519PrivateKey: ...
@overload
def load_private_key(
    data: ReadableBuffer,
    password: bytes | None = None,
    *,
    algorithm: str | None = None,
    kid: str | None = None,
    backend: Backend | None = None,
) -> AnyPrivateKey: ...
def load_private_key(
    data: ReadableBuffer,
    password: bytes | None = None,
    *,
    algorithm: str | None = None,
    kid: str | None = None,
    backend: Backend | None = None,
) -> AnyPrivateKey:
    """Read a private key in any format, told from its content.

    `algorithm` ("Ed448", "X448" or "X25519") is what the key must be; 32 bare bytes need it. `kid`
    picks from a key set.

    Raises:
        PasswordError: The key is encrypted, and the password is missing or wrong.
        InputError: The data holds no private key of these algorithms.
    """
    key = _read(data, password, None, algorithm, kid, need_private=True)
    return private_key(key.algorithm, key.value, backend)


@overload
def load_public_key(
    data: ReadableBuffer,
    password: bytes | None = None,
    *,
    private: bool | None = None,
    algorithm: Literal["Ed448", "ed448"],
    kid: str | None = None,
    backend: Backend | None = None,
) -> Ed448PublicKey: ...
@overload
def load_public_key(
    data: ReadableBuffer,
    password: bytes | None = None,
    *,
    private: bool | None = None,
    algorithm: Literal["X448", "x448"],
    kid: str | None = None,
    backend: Backend | None = None,
) -> X448PublicKey: ...
@overload
def load_public_key(
    data: ReadableBuffer,
    password: bytes | None = None,
    *,
    private: bool | None = None,
    algorithm: Literal["X25519", "x25519"],
    kid: str | None = None,
    backend: Backend | None = None,
) -> X25519PublicKey: ...
@overload
def load_public_key(
    data: ReadableBuffer,
    password: bytes | None = None,
    *,
    private: bool | None = None,
    algorithm: str | None = None,
    kid: str | None = None,
    backend: Backend | None = None,
) -> AnyPublicKey: ...
def load_public_key(
    data: ReadableBuffer,
    password: bytes | None = None,
    *,
    private: bool | None = None,
    algorithm: str | None = None,
    kid: str | None = None,
    backend: Backend | None = None,
) -> AnyPublicKey:
    """Read a public key, or take it from a certificate, a request or a private key.

    A private key's public half is computed on the host: its secret never goes to `backend`.
    Raw, hex and base64 keys need `private`, to say which half they are. `algorithm` ("Ed448",
    "X448" or "X25519") is what the key must be; 32 bare bytes need it. `kid` picks from a key set.

    Raises:
        PasswordError: The key is encrypted, and the password is missing or wrong.
        InputError: The data holds no usable key of these algorithms.
    """
    key = public_half(_read(data, password, private, algorithm, kid, need_private=False))
    return public_key(key.algorithm, key.value, backend)


def _read(
    data: ReadableBuffer,
    password: bytes | None,
    private: bool | None,
    algorithm: str | None,
    kid: str | None,
    *,
    need_private: bool,
) -> RawKey:
    wanted = None if algorithm is None else named(algorithm)
    key = read_key(
        frozen(data, "the key data"),
        None if password is None else frozen(password, "the password"),
        private=private,
        need_private=need_private,
        algorithm=wanted,
        kid=kid,
    )
    if wanted not in (None, key.algorithm):
        raise InputError(f"this is an {key.algorithm} key, not an {wanted} key", "check the path")
    return key
