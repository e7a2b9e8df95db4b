"""PKCS#8, SubjectPublicKeyInfo, certificates and requests, in DER (RFC 5958, RFC 8410).

They are read here because `cryptography` does not give the public key attached to a version 2 key,
and `cryptography.x509` refuses a certificate for a flaw in a field that has no bearing on its key.
"""

from __future__ import annotations

from functools import partial

from gold448.algorithms import ALGORITHMS, Algorithm
from gold448.formats import der
from gold448.formats.der import (
    BIT_STRING,
    CONTEXT_0,
    CONTEXT_1,
    INTEGER,
    OCTET_STRING,
    OID,
    SEQUENCE,
    element,
)
from gold448.formats.rawkey import (
    Entry,
    KeyFields,
    OtherAlgorithmError,
    RawKey,
    not_a_key,
    passed_over,
    values_of,
)

SIGNED = [SEQUENCE, SEQUENCE, BIT_STRING]  # the fields of a certificate or a request

_BY_OID = {each.oid: each for each in ALGORITHMS}
# Names for the message that refuses a key.
_OTHERS = {
    "2b6570": "Ed25519",
    "2a864886f70d010101": "RSA",
    "2a864886f70d01010a": "RSA-PSS",
    "2a864886f70d010301": "DH",
    "2a8648ce3e0201": "DH",
    "2a8648ce380401": "DSA",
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
_EC = bytes.fromhex("2a8648ce3d0201")
_ATTACHED = 0x81  # [1] of a OneAsymmetricKey: its public key
_TIMES = {0x17, 0x18}


def entries(documents: list[bytes], password: bytes | None) -> list[Entry]:
    """The key of each document. Of a certificate chain, only the leaf counts."""
    found = []
    certificates = []
    for document in dict.fromkeys(documents):
        content = der.split(document)[1]
        fields = der.fields(content)
        tags = tuple(tag for tag, _ in fields[:2])
        if tags == (INTEGER, SEQUENCE):  # PrivateKeyInfo
            found.append(Entry(partial(_private, content), private=True))
        elif tags == (SEQUENCE, OCTET_STRING):  # EncryptedPrivateKeyInfo
            load = partial(_decrypted, document, password)
            found.append(Entry(load, private=True, encrypted=True))
        elif tags == (SEQUENCE, BIT_STRING):  # SubjectPublicKeyInfo
            found.append(Entry(partial(_public, content)))
        elif [tag for tag, _ in fields] == SIGNED:
            certificates.append(_names_and_key(fields[0][1]))
        elif tags == (INTEGER, INTEGER) and len(fields) in (2, 6, 9):
            # RSAPublicKey has 2 fields, OpenSSL's DSA private key 6, and RSAPrivateKey 9.
            other = OtherAlgorithmError("DSA" if len(fields) == 6 else "RSA")
            found.append(passed_over(other, private=len(fields) > 2))
        elif tags == (INTEGER, OCTET_STRING):  # ECPrivateKey
            found.append(Entry(partial(_ec_private, content), private=True))
        else:
            raise not_a_key()
    issuers = {issuer for issuer, subject, _ in certificates if issuer != subject}
    leaves = [each for each in certificates if each[1] not in issuers] or certificates
    return found + [Entry(partial(_public, key)) for _, _, key in leaves]


def _names_and_key(signed: bytes) -> tuple[bytes, bytes, bytes]:
    """Return a certificate's issuer, subject and key. A request's issuer is its subject."""
    if _TIMES.intersection(tag for tag, _ in der.fields(signed)):  # A revocation list.
        raise not_a_key()
    if signed and signed[0] == CONTEXT_0:  # The version.
        signed = der.split(signed)[2]
    if len(der.fields(signed)) <= 4:  # A request: version, subject, key, attributes.
        _, subject, key = der.take(signed, INTEGER, SEQUENCE, SEQUENCE)
        return subject, subject, key
    # A certificate: serial number, signature algorithm, issuer, validity, subject, key.
    _, _, issuer, _, subject, key = der.take(signed, INTEGER, *[SEQUENCE] * 5)
    return issuer, subject, key


def _algorithm(identifier: bytes) -> Algorithm:
    (oid,) = der.take(identifier, OID)
    if oid == _EC:
        return _curve(der.fields(identifier)[-1][1])
    if oid not in _BY_OID:
        raise OtherAlgorithmError(_OTHERS.get(oid.hex()) or f"unknown (OID {der.dotted(oid)})")
    return _BY_OID[oid]


def _curve(oid: bytes) -> Algorithm:
    """Some programs write these keys as EC keys, with the algorithm's OID for the curve's."""
    if oid not in _BY_OID:
        raise OtherAlgorithmError(_OTHERS.get(oid.hex()) or "EC" + _EC_CURVES.get(oid.hex(), ""))
    return _BY_OID[oid]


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
        attached = dict(der.fields(content)[3:])
        public = _explicit_public(attached)
        if (bits := attached.get(_ATTACHED)) is not None:
            # wolfSSL leaves out the count of unused bits.
            public = bits if len(bits) == algorithm.key_size else _bits(bits)
        size = algorithm.key_size
        # OpenJDK 11 leaves out the inner OCTET STRING, and adds parameters. Without those, bytes
        # that start like the inner string are one that is too short.
        is_short = wrapped[:2] == bytes([OCTET_STRING, size - 2]) and not der.split(identifier)[2]
        if len(wrapped) == size and not is_short:
            return KeyFields(algorithm, wrapped, public)
        if wrapped[:1] == bytes([SEQUENCE]):
            return _ec_private(der.split(wrapped)[1], algorithm)
        return KeyFields(algorithm, der.take(wrapped, OCTET_STRING)[0], public)


def _explicit_public(optional: dict[int, bytes]) -> bytes | None:
    return _bits(der.take(optional[CONTEXT_1], BIT_STRING)[0]) if CONTEXT_1 in optional else None


def _ec_private(content: bytes, algorithm: Algorithm | None = None) -> KeyFields:
    """An ECPrivateKey (RFC 5915), alone or inside PKCS#8 that names its `algorithm`."""
    _, secret = der.take(content, INTEGER, OCTET_STRING)
    optional = dict(der.fields(content)[2:])
    if algorithm is None:
        algorithm = _curve(der.split(optional[CONTEXT_0])[1] if CONTEXT_0 in optional else b"")
    with values_of(algorithm):
        return KeyFields(algorithm, secret, _explicit_public(optional))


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
