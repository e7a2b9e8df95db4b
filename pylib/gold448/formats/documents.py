"""The keys in DER documents and PEM blocks. The content says what each is, and a label does not."""

from __future__ import annotations

import re

from gold448.errors import InputError
from gold448.formats import der, pem, pkix
from gold448.formats.der import CONTEXT_0, INTEGER, OID, SEQUENCE
from gold448.formats.rawkey import Entry, PassedOverError, not_a_key, passed_over

_MAX_DOCUMENTS = 100
# A fault in a block with one of these labels spoils the file. Other blocks may be anything.
_STANDARD_LABEL = re.compile(
    r"(ENCRYPTED )?PRIVATE KEY|PUBLIC KEY|(TRUSTED |X509 )?CERTIFICATE|(NEW )?CERTIFICATE REQUEST"
)
_STORE_START = der.element(INTEGER, b"\x03")  # A PFX has version 3.
_SIGNED_DATA = bytes.fromhex("2a864886f70d010702")
_NETSCAPE_SEQUENCE = bytes.fromhex("6086480186f8420205")


def from_der(data: bytes, password: bytes | None) -> list[Entry]:
    """Documents may be joined end to end, and have padding after the last."""
    documents: list[bytes] = []
    while data and data[0] == SEQUENCE:
        if len(documents) == _MAX_DOCUMENTS:
            raise not_a_key()
        rest = der.split(data)[2]
        documents.append(data.removesuffix(rest))
        data = rest
    return _entries(documents, password)


def from_pem(content: str, password: bytes | None) -> list[Entry]:
    documents = []
    others = []
    reasons = []
    for block in pem.blocks(content):
        try:
            if block.label == "OPENSSH PRIVATE KEY":
                from gold448.formats import ssh_private

                others.append(ssh_private.openssh_entry(block.decode()))
            else:
                documents.append(_document(block))
        except InputError as error:
            if _STANDARD_LABEL.fullmatch(block.label) and not isinstance(error, PassedOverError):
                raise
            reasons.append(error)
            if "PRIVATE" in block.label:
                others.append(passed_over(error, private=True))
    if not documents and not others:
        raise reasons[-1]
    return _entries(documents, password) + others


def _document(block: pem.Block) -> bytes:
    """Return a block's DER, if it has the fields of something that holds a key."""
    if block.label.startswith("PGP ") or "DEK-Info" in block.text:
        from gold448.formats import unread

        if error := unread.block_error(block):
            raise error
    try:
        document = block.decode()
        if block.label.endswith("PARAMETERS"):  # Those of DH have the fields of an RSA public key.
            raise not_a_key()
        if not _is_store(document):
            pkix.entries(_unpacked(document), None)
    except InputError:
        if re.search("KEY|CERT|PKCS|CMS", block.label.upper()):
            raise
        # Nothing says that this is meant as a key, so it is not called a damaged one.
        problem = f"this is not a key: the PEM block is {block.label}"
        raise InputError(problem, "check the path") from None
    return document


def _entries(documents: list[bytes], password: bytes | None) -> list[Entry]:
    stores = list(dict.fromkeys(filter(_is_store, documents)))
    plain = [part for each in documents if not _is_store(each) for part in _unpacked(each)]
    found = pkix.entries(plain, password)
    if len(stores) > 1:  # Each would cost its KDFs.
        raise InputError(
            "this holds several PKCS#12 stores", "put the one you mean in its own file"
        )
    if stores:
        from gold448.formats import pkcs12

        found += pkcs12.entries(stores[0], password)
    return found


def _is_store(document: bytes) -> bool:
    return der.split(document)[1].startswith(_STORE_START + bytes([SEQUENCE]))


def _unpacked(document: bytes) -> list[bytes]:
    """Return the certificates of a bag, or else the document itself.

    `cryptography`'s PKCS#7 reader warns that it will refuse a bag that is not sorted, as OpenSSL's
    are not, and takes each certificate through `cryptography.x509` (see `pkix`).
    """
    content = der.split(document)[1]
    parts = der.elements(content)
    if parts and all(map(_is_signed, parts)):  # Java's PkiPath
        return parts
    if content[:1] != bytes([OID]):
        return [document]
    kind, wrapped = der.take(content, OID, CONTEXT_0)
    certificates = b""
    if kind == _SIGNED_DATA:
        certificates = dict(der.fields(der.take(wrapped, SEQUENCE)[0])).get(CONTEXT_0, b"")
    elif kind == _NETSCAPE_SEQUENCE:
        (certificates,) = der.take(wrapped, SEQUENCE)
    if not certificates:
        raise InputError("this is not a key: it is PKCS#7 with no certificate", "check the path")
    return der.elements(certificates)


def _is_signed(part: bytes) -> bool:
    tag, content, _ = der.split(part)
    return tag == SEQUENCE and [each[0] for each in der.elements(content)] == pkix.SIGNED
