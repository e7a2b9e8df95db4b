"""Tells a file's format from its content. The rarer formats are imported on demand."""

from __future__ import annotations

from collections.abc import Sequence

from gold448.algorithms import ALGORITHMS, Algorithm
from gold448.errors import InputError
from gold448.formats import bare, der, digits, pem, pkix, text
from gold448.formats.choosing import Decoder, choose, public_only
from gold448.formats.rawkey import Entry, Found, NoIdError, PublicValue, not_a_key

MAX_FILE_SIZE = 1 << 20

_MAX_DOCUMENTS = 100
_CBOR_STARTS = bytes([*range(0x81, 0xC0), 0xD8, 0xD9])  # Arrays, maps and tags.


def find_key(
    data: bytes,
    password: bytes | None = None,
    *,
    public_value: PublicValue,
    private: bool | None = None,
    need_private: bool = False,
    algorithm: Algorithm | None = None,
    usable: Sequence[Algorithm] = (),
    kid: str | None = None,
) -> Found:
    """Return the one key in `data`, or the one whose id is `kid`.

    `private` and `algorithm` say what bare bytes are; a file that describes itself is believed
    instead. With `need_private`, only a private key will do, and bare bytes are taken for one.
    `usable` has the algorithms that the caller can work with. It narrows a choice, but is not the
    user's word on what bare bytes are. `public_value` is called only to compare a private key with
    another key in the same file.
    """
    wanted = [algorithm] if algorithm else usable or ALGORITHMS
    content = _checked_text(data, "key")
    entries = _text_entries(content, password)
    if not entries:
        decoded, named_private = text.is_printable(content), None
        if decoded:
            data, named_private = _from_digits(content)
            inner = text.decode(data)
            if text.is_printable(inner):  # A whole file in base64, as secret stores keep them.
                entries = _text_entries(inner, password)
        if not entries and bare.can_be_key(data):
            if need_private and private is False:
                raise public_only()
            if kid is not None:
                raise NoIdError(kid)
            key = bare.read_key(
                data, need_private or private, wanted, stated=algorithm is not None, decoded=decoded
            )
            bare.check_name(named_private, key.private)
            return Found(key, bare=True)
        entries = entries or _binary_entries(data, password)
    need_private = need_private or (bool(private) and _any_private(entries))
    found = choose(
        entries,
        Decoder(public_value, wanted),
        need_private=need_private,
        kid=kid,
        has_password=bool(password),
    )
    return found._replace(named=kid is not None)


def read_signature(data: bytes) -> bytes:
    """Return the bytes of a raw, hex or base64 signature."""
    _checked_text(data, "signature")
    return bare.read_signature(data)


def _any_private(entries: list[Entry]) -> bool:
    return any(each.private for each in entries)


def _checked_text(data: bytes, what: str) -> str:
    if len(data) > MAX_FILE_SIZE:
        raise InputError(f"this is over 1 MiB, too large for a {what} file", "check the path")
    content = text.decode(data)
    if not content.strip():
        raise InputError(f"the {what} file is empty", "check the path, and how the file was made")
    return content


def _from_digits(content: str) -> digits.Decoded:
    decoded = digits.decode(content)
    if decoded is None:
        if len(content) > 40 and content.strip().isalnum():
            raise InputError("this is not a key, or is truncated hex or base64", "check the path")
        raise not_a_key()
    return decoded


def _text_entries(content: str, password: bytes | None) -> list[Entry]:
    if pem.BEGIN.search(content):
        return pkix.entries(pem.key_blocks(content), password)
    if '"kty"' in content or (content.lstrip().startswith(("{", "[")) and _is_json(content)):
        from gold448.formats import jwk

        return jwk.entries(content)
    from gold448.formats import dnskey, ssh

    return ssh.entries(content) + dnskey.entries(content)


def _is_json(content: str) -> bool:
    return '{"' in "".join(content.split()) and text.is_printable(content)


def _binary_entries(data: bytes, password: bytes | None) -> list[Entry]:
    if bare.can_be_foreign_key(data):  # Its first byte may be that of DER or CBOR by chance.
        raise bare.wrong_length(len(data))
    if data[0] == der.SEQUENCE:
        return pkix.entries(_der_documents(data), password)
    if data[0] in _CBOR_STARTS and b"\x01" in data:  # Every COSE key has label 1, its type.
        from gold448.formats import cose

        return cose.entries(data)
    raise bare.wrong_length(len(data))


def _der_documents(data: bytes) -> list[bytes]:
    """Split documents that were joined end to end, and drop padding after the last."""
    documents: list[bytes] = []
    while data and data[0] == der.SEQUENCE:
        if len(documents) == _MAX_DOCUMENTS:
            raise not_a_key()
        rest = der.split(data)[2]
        documents.append(data.removesuffix(rest))
        data = rest
    return documents
