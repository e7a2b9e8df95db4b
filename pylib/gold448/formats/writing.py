"""Writes a key in each format, and names it by a fingerprint."""

from __future__ import annotations

import base64

from gold448.algorithms import Algorithm
from gold448.errors import InputError
from gold448.formats import pem, pkix
from gold448.formats.rawkey import PublicValue, RawKey

BARE_FORMATS = ("raw", "hex", "base64")
FORMATS = ("pem", "der", "jwk", "ssh", *BARE_FORMATS, "c")
BINARY_FORMATS = frozenset({"der", "raw"})
ENCRYPTABLE_FORMATS = frozenset({"pem", "der"})


def write_key(
    key: RawKey,
    format: str,
    password: bytes | None = None,
    *,
    public_value: PublicValue,
    name: str | None = None,
) -> bytes:
    """Encode a key in one of FORMATS, encrypted if there is a password. `name` is a C array's."""
    _check(key, format, password)
    if format in ("pem", "der"):
        label, document = _document(key, password)
        return pem.encode(label, document) if format == "pem" else document
    if format == "jwk":
        from gold448.formats import jwk

        return jwk.write(key, public_value(key)).encode()
    if format == "ssh":
        from gold448.formats import ssh

        return ssh.write(key).encode()
    if format == "c":
        from gold448.formats import carray

        return carray.write(key, name, public_value)
    return write_bare(key.value, format)


def write_bare(value: bytes, format: str) -> bytes:
    """Encode a key's or a signature's bytes in one of BARE_FORMATS."""
    if format == "raw":
        return value
    return (value.hex().encode() if format == "hex" else base64.b64encode(value)) + b"\n"


def fingerprint(algorithm: Algorithm, public: bytes) -> str:
    """The SHA-256 of the SubjectPublicKeyInfo, in unpadded base64."""
    import hashlib

    document = pkix.write_public(RawKey(algorithm, public, private=False))
    return "SHA256:" + base64.b64encode(hashlib.sha256(document).digest()).decode().rstrip("=")


def _check(key: RawKey, format: str, password: bytes | None) -> None:
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}", f"use one of: {', '.join(FORMATS)}")
    if format == "ssh" and key.algorithm.ssh_name is None:
        raise InputError(f"SSH has no format for an {key.algorithm} key", "use pem, der or jwk")
    if key.private and format in ("ssh", "c"):
        raise InputError(
            f"the {format} format holds only public keys",
            f"for the public half, run: gold448 pubkey KEY --format {format}",
        )
    if password is None:
        return
    if not key.private:
        raise InputError("a public key cannot be encrypted", "write it without a password")
    if format not in ENCRYPTABLE_FORMATS:
        raise InputError(f"the {format} format cannot be encrypted", "use pem or der")
    if not password:
        raise InputError("the password is empty", "give a password, or do not encrypt")


def _document(key: RawKey, password: bytes | None) -> tuple[str, bytes]:
    if not key.private:
        return "PUBLIC KEY", pkix.write_public(key)
    if password is None:
        return "PRIVATE KEY", pkix.write_private(key)
    from gold448.formats import pbes2  # Its ciphers are slow to import.

    return "ENCRYPTED PRIVATE KEY", pbes2.encrypt(pkix.write_private(key), password)
