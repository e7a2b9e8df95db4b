"""PKCS#8, SubjectPublicKeyInfo, certificates and requests, in DER, through `cryptography`."""

from __future__ import annotations

import enum

from cryptography.exceptions import InternalError, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey, Ed448PublicKey
from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey, X448PublicKey

from gold448.errors import InputError, PasswordError
from gold448.formats import der
from gold448.formats.rawkey import Algorithm, RawKey

_MAKE_ONE = "to make an Ed448 or X448 key, run: gold448 keygen -o KEY"


class _Kind(enum.Enum):
    """The documents, by the tags of their first two fields."""

    PRIVATE = (der.INTEGER, der.SEQUENCE)
    ENCRYPTED = (der.SEQUENCE, der.OCTET_STRING)
    PUBLIC = (der.SEQUENCE, der.BIT_STRING)
    SIGNED = (der.SEQUENCE, der.SEQUENCE)


def not_a_key() -> InputError:
    return InputError("this is not a key in PEM or DER form", f"check the path; {_MAKE_ONE}")


def _kind(document: bytes) -> _Kind:
    _, fields, _ = der.split(document)
    first, _, rest = der.split(fields)
    try:
        return _Kind((first, der.split(rest)[0]))
    except ValueError:
        raise not_a_key() from None


def is_private(document: bytes) -> bool:
    return _kind(document) in (_Kind.PRIVATE, _Kind.ENCRYPTED)


def read(document: bytes, password: bytes | None) -> RawKey:
    kind = _kind(document)
    if kind is _Kind.ENCRYPTED and not password:
        raise PasswordError("the key is encrypted, and no password was given")
    try:
        key = _parse(kind, document, password)
    except UnsupportedAlgorithm:
        raise InputError("the key's algorithm or cipher is not supported", _MAKE_ONE) from None
    except (ValueError, InternalError):
        if kind is _Kind.ENCRYPTED:
            raise PasswordError(
                "the password does not decrypt the key", "check the password and try again"
            ) from None
        raise InputError(
            "the key is damaged, or in a variant that is not supported",
            "get a new copy, or rewrite it with: openssl pkey",
        ) from None

    if isinstance(key, Ed448PrivateKey):
        return RawKey(Algorithm.ED448, key.private_bytes_raw(), private=True)
    if isinstance(key, X448PrivateKey):
        return RawKey(Algorithm.X448, key.private_bytes_raw(), private=True)
    if isinstance(key, Ed448PublicKey):
        return RawKey(Algorithm.ED448, key.public_bytes_raw(), private=False)
    if isinstance(key, X448PublicKey):
        return RawKey(Algorithm.X448, key.public_bytes_raw(), private=False)
    name = type(key).__name__.strip("_").removesuffix("PrivateKey").removesuffix("PublicKey")
    raise InputError(f"the key's algorithm is {name}, not Ed448 or X448", _MAKE_ONE)


def _parse(kind: _Kind, document: bytes, password: bytes | None) -> object:
    if kind is _Kind.PUBLIC:
        return serialization.load_der_public_key(document)
    if kind is _Kind.SIGNED:
        return _subject_key(document)
    return serialization.load_der_private_key(
        document,
        password if kind is _Kind.ENCRYPTED else None,
        unsafe_skip_rsa_key_validation=True,  # An RSA key is only ever named and refused.
    )


def _subject_key(document: bytes) -> object:
    from cryptography import x509  # Slow to import.

    try:
        try:
            return x509.load_der_x509_certificate(document).public_key()
        except ValueError:
            return x509.load_der_x509_csr(document).public_key()
    except x509.InvalidVersion as error:
        raise ValueError from error


def write_public(key: RawKey) -> bytes:
    kind = Ed448PublicKey if key.algorithm is Algorithm.ED448 else X448PublicKey
    return kind.from_public_bytes(key.value).public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )


def write_private(key: RawKey) -> bytes:
    kind = Ed448PrivateKey if key.algorithm is Algorithm.ED448 else X448PrivateKey
    return kind.from_private_bytes(key.value).private_bytes(
        serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
