"""Makes key objects from the contents of key files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gold448.backends.base import Backend, Verdict
from gold448.backends.native import NATIVE, check_public
from gold448.ed448 import Ed448PrivateKey, Ed448PublicKey
from gold448.errors import InputError
from gold448.formats import read_key
from gold448.formats.rawkey import Algorithm, RawKey
from gold448.values import frozen
from gold448.x448 import X448PrivateKey, X448PublicKey

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


def load_private_key(
    data: ReadableBuffer, password: bytes | None = None, *, backend: Backend | None = None
) -> Ed448PrivateKey | X448PrivateKey:
    """Read a PKCS#8 key, as PEM or DER.

    Raises:
        PasswordError: The key is encrypted, and the password is missing or wrong.
        InputError: The data holds no Ed448 or X448 private key.
    """
    key = read_key(frozen(data, "the key data"), _checked_password(password), need_private=True)
    if key.algorithm is Algorithm.ED448:
        return Ed448PrivateKey(key.value, backend=backend)
    return X448PrivateKey(key.value, backend=backend)


def load_public_key(
    data: ReadableBuffer, password: bytes | None = None, *, backend: Backend | None = None
) -> Ed448PublicKey | X448PublicKey:
    """Read a public key, or take it from a certificate, a request or a private key.

    A private key's public half is computed on the host: its secret never goes to `backend`.

    Raises:
        PasswordError: The key is encrypted, and the password is missing or wrong.
        InputError: The data holds no usable Ed448 or X448 key.
    """
    key = public_half(read_key(frozen(data, "the key data"), _checked_password(password)))
    if key.algorithm is Algorithm.ED448:
        return Ed448PublicKey(key.value, backend=backend)
    return X448PublicKey.from_public_bytes(key.value)


def public_half(key: RawKey, backend: Backend = NATIVE) -> RawKey:
    """Derive a private key's public key, or check that a public key is usable."""
    if key.private:
        bind = backend.signer if key.algorithm is Algorithm.ED448 else backend.exchanger
        return RawKey(key.algorithm, bind(key.value).public(), private=False)
    if key.algorithm is Algorithm.ED448:
        verdict = check_public(key.value)
        if verdict is not Verdict.VALID:
            raise InputError(verdict.value, "the key is damaged or was never set; get a new copy")
    return key


def _checked_password(password: bytes | None) -> bytes | None:
    return None if password is None else frozen(password, "the password")
