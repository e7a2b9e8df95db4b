"""Reads and writes key files, with the host computing any public half that a format needs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gold448 import formats
from gold448.algorithms import ED448, Algorithm, Montgomery
from gold448.backends.base import Backend, Verdict, public_of
from gold448.backends.native import NATIVE, check_public
from gold448.errors import InputError, PasswordError, ZeroSecretError
from gold448.formats import Found, RawKey


def public_value(key: RawKey) -> bytes:
    """Return the bytes of a public key, or of a private key's public half."""
    return public_of(NATIVE, key.algorithm, key.value) if key.private else key.value


def public_half(key: RawKey, backend: Backend = NATIVE) -> RawKey:
    """Derive a private key's public key, or check that a public key is usable."""
    if key.private:
        return RawKey(key.algorithm, public_of(backend, key.algorithm, key.value), private=False)
    if key.algorithm is ED448:
        verdict = check_public(key.value)
        if verdict is not Verdict.VALID:
            raise InputError(verdict.value, "the key is damaged or was never set; get a new copy")
    curve = key.algorithm.montgomery
    if curve and _has_small_order(key.value, curve, key.algorithm.prime):
        raise ZeroSecretError(
            "the public key is a point of small order, so the shared secret would be all zero",
            "the key is damaged or was never set; get a new copy",
        )
    return key


def _has_small_order(public: bytes, curve: Montgomery, p: int) -> bool:
    """Whether the cofactor takes the point to infinity. The twist's cofactor divides it."""
    x, z = int.from_bytes(public, "little") % 2 ** p.bit_length(), 1  # Spare bits are ignored.
    for _ in range(curve.cofactor.bit_length() - 1):
        x, z = (x * x - z * z) ** 2 % p, 4 * x * z * (x * x + curve.a * x * z + z * z) % p
    return z == 0


def find_key(
    data: bytes,
    password: bytes | None = None,
    *,
    private: bool | None = None,
    need_private: bool = False,
    algorithm: Algorithm | None = None,
    usable: Sequence[Algorithm] = (),
    kid: str | None = None,
) -> Found:
    """Return the one key in `data`. `formats.find_key` describes the options."""
    return formats.find_key(
        data,
        password,
        public_value=public_value,
        private=private,
        need_private=need_private,
        algorithm=algorithm,
        usable=usable,
        kid=kid,
    )


def read_key(data: bytes, password: bytes | None = None, **options: Any) -> RawKey:
    """As `find_key`, for a caller that wants only the key."""
    return find_key(data, password, **options).key


def holds_private_key(data: bytes) -> bool:
    """Whether `data` itself says that it is a private key, which one key's bare bytes do not."""
    try:
        return find_key(data).key.private
    except InputError as error:
        return isinstance(error, PasswordError)


def write_key(
    key: RawKey, format: str, password: bytes | None = None, *, name: str | None = None
) -> bytes:
    """Encode a key in one of `formats.FORMATS`, encrypted if there is a password."""
    return formats.write_key(key, format, password, public_value=public_value, name=name)


def fingerprint(public: RawKey) -> str:
    """Return a public key's fingerprint. A private key has that of its public half."""
    return formats.fingerprint(public.algorithm, public_value(public))
