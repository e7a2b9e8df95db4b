"""PKCS#8, SubjectPublicKeyInfo, certificates and requests, in DER (RFC 5958, RFC 8410).

They are read here because `cryptography` does not give the public key attached to a version 2 key,
and `cryptography.x509` refuses a certificate for a flaw in a field that has no bearing on its key.
"""

from __future__ import annotations

from functools import partial

from gold448.algorithms import ALGORITHMS, Algorithm
from gold448.errors import InputError
from gold448.formats import der
from gold448.formats.der import BIT_STRING, INTEGER, OCTET_STRING, OID, SEQUENCE, element
from gold448.formats.rawkey import (
    Entry,
    KeyFields,
    OtherAlgorithmError,
    RawKey,
    not_a_key,
    values_of,
)

_BY_OID = {each.oid: each for each in ALGORITHMS}
# Names for the message that refuses a key.
_OTHERS = {
    "2b6570": "Ed25519",
    "2a864886f70d010101": "RSA",
    "2a864886f70d01010a": "RSA-PSS",
    "2a864886f70d010301": "DH",
    "2a8648ce3e0201": "DH",
    "2a8648ce380401": "DSA",
    "2a8648ce3d0201": "EC",
    **{f"6086480165030403{last:02x}": "ML-DSA" for last in range(17, 20)},
    **{f"6086480165030403{last:02x}": "SLH-DSA" for last in range(20, 32)},
    **{f"6086480165030404{last:02x}": "ML-KEM" for last in range(1, 4)},
}
_EC_CURVES = {
    "2a8648ce3d030107": " (P-256)",
    "2b81040022": " (P-384)",
    "2b81040023": " (P-521)",
    "2b8104000a": " (secp256k1)",
}
_VERSION = 0xA0  # [0] of a TBSCertificate
_ATTACHED = 0x81  # [1] of a OneAsymmetricKey: its public key
_ATTACHED_EXPLICIT = 0xA1  # the same, tagged explicitly


def entries(documents: list[bytes], password: bytes | None) -> list[Entry]:
    """The key of each document. Of a certificate chain, only the leaf counts."""
    found = []
    certificates = []
    for document in dict.fromkeys(documents):
        content = der.split(document)[1]
        fields = der.fields(content)
        tags = tuple(tag for tag, _ in fields[:2])
        if tags == (INTEGER, SEQUENCE):  # PrivateKeyInfo, or with version 3 a PFX
            if fields[0][1] == b"\x03":
                raise InputError("this is a PKCS#12 store", "unpack it with: openssl pkcs12")
            found.append(Entry(partial(_private, content), private=True))
        elif tags == (SEQUENCE, OCTET_STRING):  # EncryptedPrivateKeyInfo
            load = partial(_decrypted, document, password)
            found.append(Entry(load, private=True, encrypted=True))
        elif tags == (SEQUENCE, BIT_STRING):  # SubjectPublicKeyInfo
            found.append(Entry(partial(_public, content)))
        elif tags == (SEQUENCE, SEQUENCE):  # Certificate or CertificationRequest
            certificates.append(_names_and_key(fields[0][1]))
        elif tags == (INTEGER, INTEGER) and len(fields) in (2, 6, 9):
            # RSAPublicKey has 2 fields, OpenSSL's DSA private key 6, and RSAPrivateKey 9.
            raise OtherAlgorithmError("DSA" if len(fields) == 6 else "RSA")
        elif tags == (INTEGER, OCTET_STRING):  # ECPrivateKey
            raise OtherAlgorithmError("EC")
        else:
            raise not_a_key()
    issuers = {issuer for issuer, subject, _ in certificates if issuer != subject}
    leaves = [each for each in certificates if each[1] not in issuers] or certificates
    return found + [Entry(partial(_public, key)) for _, _, key in leaves]


def _names_and_key(signed: bytes) -> tuple[bytes, bytes, bytes]:
    """Return a certificate's issuer, subject and key. A request's issuer is its subject."""
    if signed and signed[0] == _VERSION:
        signed = der.split(signed)[2]
    if len(der.fields(signed)) <= 4:  # A request: version, subject, key, attributes.
        _, subject, key = der.take(signed, INTEGER, SEQUENCE, SEQUENCE)
        return subject, subject, key
    # A certificate: serial number, signature algorithm, issuer, validity, subject, key.
    _, _, issuer, _, subject, key = der.take(signed, INTEGER, *[SEQUENCE] * 5)
    return issuer, subject, key


def _algorithm(identifier: bytes) -> Algorithm:
    (oid,) = der.take(identifier, OID)
    if oid in _BY_OID:
        return _BY_OID[oid]
    curve = _EC_CURVES.get(der.fields(identifier)[-1][1].hex(), "")
    raise OtherAlgorithmError(_OTHERS.get(oid.hex(), "unknown") + curve)


def _bits(content: bytes) -> bytes:
    if content[:1] != b"\0":
        raise der.damaged()
    return content[1:]


def _public(content: bytes) -> KeyFields:
    identifier, bits = der.take(content, SEQUENCE, BIT_STRING)
    algorithm = _algorithm(identifier)
    with values_of(algorithm):
        return KeyFields(algorithm, public=_bits(bits))


def _private(content: bytes) -> KeyFields:
    version, identifier, wrapped = der.take(content, INTEGER, SEQUENCE, OCTET_STRING)
    algorithm = _algorithm(identifier)
    with values_of(algorithm):
        if version not in (b"\0", b"\1"):
            raise der.damaged()
        public = None
        for tag, value in der.fields(content)[3:]:
            if tag == _ATTACHED:
                public = _bits(value)
            elif tag == _ATTACHED_EXPLICIT:
                public = _bits(der.take(value, BIT_STRING)[0])
        return KeyFields(algorithm, der.take(wrapped, OCTET_STRING)[0], public)


def _decrypted(document: bytes, password: bytes | None) -> KeyFields:
    from gold448.formats import pbes2  # Its ciphers are slow to import.

    return _private(der.split(pbes2.decrypt(document, password))[1])


def _identifier(key: RawKey) -> bytes:
    return element(SEQUENCE, element(OID, key.algorithm.oid))


def write_public(key: RawKey) -> bytes:
    return element(SEQUENCE, _identifier(key), element(BIT_STRING, b"\0", key.value))


def write_private(key: RawKey) -> bytes:
    secret = element(OCTET_STRING, element(OCTET_STRING, key.value))
    return element(SEQUENCE, element(INTEGER, b"\0"), _identifier(key), secret)
