"""Encrypted PKCS#8 keys (RFC 8018). We write PBKDF2-HMAC-SHA256 and AES-256-CBC.

`cryptography` writes the same scheme, but with a fixed 2,048 iterations, which hardly slows the
guessing of passwords. It reads it too, but at any cost, and hides the attached public key.
"""

from __future__ import annotations

import os
from typing import NamedTuple

from cryptography.exceptions import InternalError, InvalidTag, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, padding, serialization
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from gold448.errors import InputError, PasswordError
from gold448.formats import der
from gold448.formats.der import INTEGER, NULL, OCTET_STRING, OID, SEQUENCE, element

_ITERATIONS = 600_000
_MAX_ITERATIONS = 10_000_000
_MAX_SCRYPT_MEMORY = 256 << 20
_MAX_SCRYPT_WORK = 1 << 23

_PBES2 = element(OID, bytes.fromhex("2a864886f70d01050d"))
_PBKDF2 = element(OID, bytes.fromhex("2a864886f70d01050c"))
_HMAC_SHA256 = element(OID, bytes.fromhex("2a864886f70d0209"))
_AES_256_CBC = element(OID, bytes.fromhex("60864801650304012a"))
_PBMAC1 = element(OID, bytes.fromhex("2a864886f70d01050e"))
_SCRYPT = element(OID, bytes.fromhex("2b06010401da47040b"))

_HMAC_SHA1 = "2a864886f70d0207"
_HASHES: dict[str, hashes.HashAlgorithm] = {
    _HMAC_SHA1: hashes.SHA1(),
    "2a864886f70d0208": hashes.SHA224(),
    "2a864886f70d0209": hashes.SHA256(),
    "2a864886f70d020a": hashes.SHA384(),
    "2a864886f70d020b": hashes.SHA512(),
    "2a864886f70d020c": hashes.SHA512_224(),
    "2a864886f70d020d": hashes.SHA512_256(),
    "60864801650304020d": hashes.SHA3_224(),
    "60864801650304020e": hashes.SHA3_256(),
    "60864801650304020f": hashes.SHA3_384(),
    "608648016503040210": hashes.SHA3_512(),
}
_AES_CBC_KEY_SIZES = {"608648016503040102": 16, "608648016503040116": 24, "60864801650304012a": 32}
_AES_GCM_KEY_SIZES = {"608648016503040106": 16, "60864801650304011a": 24, "60864801650304012e": 32}
# The older ciphers that every version of `cryptography` decrypts. Before 45, it has others too.
_LEGACY_CIPHERS = {
    "2a864886f70d0302",  # RC2-CBC, under PBES2
    "2a864886f70d0307",  # DES-EDE3-CBC, under PBES2
    "2a864886f70d010503",  # pbeWithMD5AndDES-CBC
    "2a864886f70d010c0101",  # pbeWithSHAAnd128BitRC4
    "2a864886f70d010c0103",  # pbeWithSHAAnd3-KeyTripleDES-CBC
    "2a864886f70d010c0106",  # pbeWithSHAAnd40BitRC2-CBC
}
# Names for the message that refuses a key, by the start of the OID.
_RARE = {
    "1.2.392.200011.": "Camellia",
    "1.2.410.200046.": "ARIA",
    "1.2.156.10197.": "SM4",
    "2.16.840.1.101.3.4.1.": "AES in a rare mode",
    "1.2.840.113549.1.": "an old scheme",
    "1.2.840.113549.2.": "a rare hash",
}
_REENCRYPT_HINT = (
    "if you trust the file, encrypt it anew with: "
    "openssl pkey -provider default -provider legacy -in KEY -aes256 -out NEW"
)


class SchemeError(InputError):
    """The cipher or the KDF is not supported, or costs too much."""


class Scheme(NamedTuple):
    """How something is encrypted."""

    cost: float  # as a part of the most that is allowed
    cipher: bytes  # its OID
    kdf: PBKDF2HMAC | Scrypt | None = None  # None for a cipher that is left to `cryptography`
    iv: bytes = b""

    def decrypt(self, encrypted: bytes, password: bytes) -> bytes:
        """Return the DER sequence that was encrypted. A scheme does this only once."""
        assert self.kdf is not None
        is_gcm = self.cipher.hex() in _AES_GCM_KEY_SIZES
        sound = 8 <= len(self.iv) <= 128 if is_gcm else len(self.iv) == 16
        if not sound or (not is_gcm and len(encrypted) % 16):
            raise der.damaged()
        key = self.kdf.derive(password)
        try:
            if is_gcm:
                return AESGCM(key).decrypt(self.iv, encrypted, None)
            aes = Cipher(algorithms.AES(key), modes.CBC(self.iv)).decryptor()
            unpadder = padding.PKCS7(128).unpadder()
            plain = unpadder.update(aes.update(encrypted) + aes.finalize()) + unpadder.finalize()
            # One wrong password in 256 gives valid padding.
            der.fields(der.take(plain, SEQUENCE)[0])
        except (ValueError, InvalidTag):
            raise wrong_password(password) from None
        return plain


def no_password() -> PasswordError:
    return PasswordError("the key is encrypted, and no password was given", "give its password")


def wrong_password(password: bytes) -> PasswordError:
    return PasswordError(
        f"the {'empty ' * (not password)}password does not decrypt the key",
        "check the password and try again",
    )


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


def decrypt(document: bytes, password: bytes | None) -> bytes:
    """Turn an EncryptedPrivateKeyInfo into a PrivateKeyInfo, checking the cost first."""
    _, content, rest = der.split(document)
    identifier, encrypted = der.take(content, SEQUENCE, OCTET_STRING)
    scheme = read_scheme(identifier)
    if password is None:
        raise no_password()
    if scheme.kdf is None:
        return _decrypt_legacy(document.removesuffix(rest), password, scheme.cipher)
    plain = scheme.decrypt(encrypted, password)
    if der.split(plain)[1][:1] != bytes([INTEGER]):
        raise wrong_password(password)
    return plain


def read_scheme(identifier: bytes) -> Scheme:
    """Read an AlgorithmIdentifier, and refuse one that costs too much."""
    (oid,) = der.take(identifier, OID)
    if not identifier.startswith((_PBES2, _PBMAC1)):
        if not der.dotted(oid).startswith("1.2.840.113549.1."):  # PKCS#5 and PKCS#12
            raise _unsupported(oid)
        _, parameters = der.take(identifier, OID, SEQUENCE)
        return Scheme(iteration_cost(der.take(parameters, OCTET_STRING, INTEGER)[1]), oid)
    derivation, cipher = der.take(der.take(identifier, OID, SEQUENCE)[1], SEQUENCE, SEQUENCE)
    (oid,) = der.take(cipher, OID)
    size = (_AES_CBC_KEY_SIZES | _AES_GCM_KEY_SIZES).get(oid.hex())
    cost, kdf = _kdf(derivation, size or 32)
    if not size:
        return Scheme(cost, oid)
    tag, iv = der.fields(cipher)[-1]
    if tag == SEQUENCE:  # RFC 5084 has GCM's nonce and tag size. PyCryptodome writes the nonce.
        (iv,) = der.take(iv, OCTET_STRING)
    return Scheme(cost, oid, kdf, iv)


def _decrypt_legacy(document: bytes, password: bytes, cipher: bytes) -> bytes:
    try:
        key = serialization.load_der_private_key(
            document,
            password,
            unsafe_skip_rsa_key_validation=True,  # An RSA key is only ever named and refused.
        )
    except TypeError:  # From version 45, `cryptography` takes the empty password for none.
        raise PasswordError(
            "the empty password cannot be tried with this key's cipher",
            "check the password",
            _REENCRYPT_HINT,
        ) from None
    except UnsupportedAlgorithm:
        raise _unsupported(cipher) from None
    except (ValueError, InternalError):
        # `cryptography` raises the same error for a wrong password and for a cipher that it lacks.
        if cipher.hex() in _LEGACY_CIPHERS:
            raise wrong_password(password) from None
        raise _unsupported(cipher) from None
    return key.private_bytes(
        serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def _kdf(derivation: bytes, size: int) -> tuple[float, PBKDF2HMAC | Scrypt]:
    oid, parameters = der.take(derivation, OID, SEQUENCE)
    if derivation.startswith(_PBKDF2):
        salt, count = der.take(parameters, OCTET_STRING, INTEGER)
        tag, last = der.fields(parameters)[-1]
        prf = der.take(last, OID)[0] if tag == SEQUENCE else bytes.fromhex(_HMAC_SHA1)
        if prf.hex() not in _HASHES:
            raise _unsupported(prf)
        cost = iteration_cost(count)
        return cost, PBKDF2HMAC(_HASHES[prf.hex()], size, salt, int.from_bytes(count))
    if not derivation.startswith(_SCRYPT):
        raise _unsupported(oid)
    salt, *costs = der.take(parameters, OCTET_STRING, INTEGER, INTEGER, INTEGER)
    n, r, p = map(int.from_bytes, costs)
    if max(n, r, p) > _MAX_SCRYPT_WORK or n * r * p > _MAX_SCRYPT_WORK:
        raise too_costly("scrypt with too much work")
    # scrypt's table has 128*r*N bytes. Its p blocks, of 128*r bytes each, get 1/16 of the limit.
    if 128 * r * max(n, 16 * p) > _MAX_SCRYPT_MEMORY:
        raise too_costly("scrypt with over 256 MiB of memory")
    # RFC 7914: N is a power of two, with 1 < N < 2^(16*r).
    if n < 2 or n & (n - 1) or not r or not p or n.bit_length() > 16 * r:
        raise der.damaged()
    return n * r * p / _MAX_SCRYPT_WORK, Scrypt(salt, size, n, r, p)


def iteration_cost(encoded: bytes) -> float:
    count = int.from_bytes(encoded)
    if count > _MAX_ITERATIONS:
        raise too_costly(f"over {_MAX_ITERATIONS:,} iterations")
    if not count:
        raise der.damaged()
    return count / _MAX_ITERATIONS


def too_costly(what: str) -> InputError:
    return SchemeError(f"the key's KDF cost is too high: it asks for {what}", _REENCRYPT_HINT)


def _unsupported(oid: bytes) -> InputError:
    number = der.dotted(oid)
    name = next((f"{name}, " for start, name in _RARE.items() if number.startswith(start)), "")
    return SchemeError(
        f"the key's cipher or KDF is not supported: {name}OID {number}", _REENCRYPT_HINT
    )
