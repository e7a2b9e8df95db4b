"""Key files to raw keys and back. A file's format is told from its content."""

from __future__ import annotations

from collections.abc import Callable

from gold448.errors import InputError
from gold448.formats import der, pem, pkix
from gold448.formats.rawkey import Algorithm, RawKey

MAX_FILE_SIZE = 1 << 20

PUBLIC_WRITERS: dict[str, Callable[[RawKey], bytes]] = {
    "pem": lambda key: pem.encode("PUBLIC KEY", pkix.write_public(key)),
    "der": pkix.write_public,
    "raw": lambda key: key.value,
    "hex": lambda key: key.value.hex().encode() + b"\n",
}
FORMATS = ("pem", "der", "jwk", "ssh", "raw", "hex", "base64", "c")
BINARY_FORMATS = frozenset({"der", "raw"})


def read_key(
    data: bytes,
    password: bytes | None = None,
    *,
    private: bool | None = None,
    need_private: bool = False,
    algorithm: Algorithm | None = None,
    kid: str | None = None,
) -> RawKey:
    """Return the one key in `data`. With `need_private`, only a private key will do."""
    if not data.strip():
        raise InputError("the key file is empty", "check the path, or make a key: gold448 keygen")
    if len(data) > MAX_FILE_SIZE:
        raise InputError("this is over 1 MiB, too large for a key file", "check the path")
    if pem.MARKER in data:
        documents = pem.key_blocks(data)
    elif data[0] == der.SEQUENCE:
        documents = [data]
    else:
        raise pkix.not_a_key()

    # A bundle's certificate is read in preference to its private key, which may need a password.
    secret = [each for each in documents if pkix.is_private(each)]
    public = [each for each in documents if each not in secret]
    chosen = secret if need_private else public or secret
    if not chosen:
        raise InputError("this is a public key, and a private key is needed", "check the path")
    keys = {pkix.read(each, password) for each in chosen}
    if len(keys) > 1:
        raise InputError(f"this holds {len(keys)} keys", "put the one you mean in its own file")
    return keys.pop()


def read_signature(data: bytes) -> bytes:
    return data


def write_key(key: RawKey, format: str, password: bytes | None = None) -> bytes:
    if key.private and format == "pem":
        return write_private_pem(key, password)
    if key.private or password is not None or format not in PUBLIC_WRITERS:
        raise InputError(f"this key cannot be written as {format}", "use pem")
    return PUBLIC_WRITERS[format](key)


def fingerprint(public: RawKey) -> str:
    import base64
    import hashlib

    digest = hashlib.sha256(pkix.write_public(public)).digest()
    return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def write_private_pem(key: RawKey, password: bytes | None = None) -> bytes:
    plain = pkix.write_private(key)
    if password is None:
        return pem.encode("PRIVATE KEY", plain)
    from gold448.formats import pbes2  # Its ciphers are slow to import.

    return pem.encode("ENCRYPTED PRIVATE KEY", pbes2.encrypt(plain, password))
