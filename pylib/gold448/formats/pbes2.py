"""Encrypts a PKCS#8 key with PBES2 (RFC 8018): PBKDF2-HMAC-SHA256 and AES-256-CBC.

`cryptography` writes the same scheme, but with a fixed 2,048 iterations, which hardly slows the
guessing of passwords.
"""

from __future__ import annotations

import os

from cryptography.hazmat.primitives import hashes, padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC

from gold448.formats.der import INTEGER, NULL, OCTET_STRING, OID, SEQUENCE, element

_ITERATIONS = 600_000

_PBES2 = element(OID, bytes.fromhex("2a864886f70d01050d"))
_PBKDF2 = element(OID, bytes.fromhex("2a864886f70d01050c"))
_HMAC_SHA256 = element(OID, bytes.fromhex("2a864886f70d0209"))
_AES_256_CBC = element(OID, bytes.fromhex("60864801650304012a"))


def encrypt(plain: bytes, password: bytes) -> bytes:
    """Turn a PrivateKeyInfo into an EncryptedPrivateKeyInfo."""
    salt, iv = os.urandom(16), os.urandom(16)
    key = PBKDF2HMAC(hashes.SHA256(), 32, salt, _ITERATIONS).derive(password)
    padder = padding.PKCS7(128).padder()
    cipher = Cipher(algorithms.AES(key), modes.CBC(iv)).encryptor()
    encrypted = cipher.update(padder.update(plain) + padder.finalize()) + cipher.finalize()

    kdf_parameters = element(
        SEQUENCE,
        element(OCTET_STRING, salt),
        element(INTEGER, _ITERATIONS.to_bytes(_ITERATIONS.bit_length() // 8 + 1)),
        element(SEQUENCE, _HMAC_SHA256, element(NULL)),
    )
    parameters = element(
        SEQUENCE,
        element(SEQUENCE, _PBKDF2, kdf_parameters),
        element(SEQUENCE, _AES_256_CBC, element(OCTET_STRING, iv)),
    )
    return element(
        SEQUENCE, element(SEQUENCE, _PBES2, parameters), element(OCTET_STRING, encrypted)
    )
