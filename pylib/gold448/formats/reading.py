"""Tells a file's format from its content. The rarer formats are imported on demand."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from gold448.algorithms import ALGORITHMS, Algorithm
from gold448.errors import InputError
from gold448.formats import bare, der, digits, documents, pem, text
from gold448.formats.choosing import Decoder, OtherKeyError, choose, public_only
from gold448.formats.rawkey import Entry, Found, KeyFields, NoIdError, PublicValue, not_a_key

MAX_FILE_SIZE = 1 << 20

_CBOR_STARTS = bytes([*range(0x81, 0xC0), 0xD8, 0xD9])  # Arrays, maps and tags.


class _Bare(NamedTuple):
    """Bytes that do not say what they are."""

    value: bytes
    decoded: bool  # from text
    named_private: bool | None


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
    another key in the same file. The empty password is a password, and None is none.
    """
    wanted = [algorithm] if algorithm else usable or ALGORITHMS
    content = _checked_text(data, "key")
    try:
        entries = _contents(data, content, password, public_value)
    except InputError as error:
        if pem.BEGIN.search(content):  # The fault is a block's, whatever text is around it.
            raise
        from gold448.formats import unread

        raise unread.file_error(data, content) or error from None
    if isinstance(entries, _Bare):
        if need_private and private is False:
            raise public_only()
        if kid is not None:
            raise NoIdError(kid)
        value, decoded, named_private = entries
        key = bare.read_key(
            value, need_private or private, wanted, stated=algorithm is not None, decoded=decoded
        )
        bare.check_name(named_private, key.private)
        return Found(key, bare=True)
    need_private = need_private or (bool(private) and _any_private(entries))
    pick = partial(
        choose, entries, Decoder(public_value, wanted), need_private=need_private, kid=kid
    )
    try:
        found = pick(has_password=password is not None)
    except InputError as error:
        if password != b"" or isinstance(error, OtherKeyError):
            raise
        # As in version 0.1.0, a certificate stands in for a key that this password does not open.
        found = pick(has_password=False)
    return found._replace(named=kid is not None)


def read_signature(data: bytes) -> bytes:
    """Return the bytes of a raw, hex or base64 signature."""
    _checked_text(data, "signature")
    return bare.read_signature(data)


def _contents(
    data: bytes, content: str, password: bytes | None, public_value: PublicValue
) -> list[Entry] | _Bare:
    if entries := _text_entries(content, password):
        return entries
    decoded, named_private = text.is_printable(content), None
    if decoded:
        data, named_private = _from_digits(content)
        inner = text.decode(data)
        # A whole file in base64, as secret stores keep them.
        if text.is_printable(inner) and (entries := _text_entries(inner, password)):
            return entries
    if bare.can_be_key(data):
        return _Bare(data, decoded, named_private)
    if key := bare.joined_key(data, public_value):
        return [Entry(lambda: KeyFields(key.algorithm, key.value), private=True)]
    try:
        return _binary_entries(data, password)
    except InputError:
        if bare.has_joined_size(data):  # Its first byte was that of DER or CBOR by chance.
            raise bare.wrong_length(len(data)) from None
        raise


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
        return documents.from_pem(content, password)
    if '"kty"' in content or (content.lstrip().startswith(("{", "[")) and _is_json(content)):
        from gold448.formats import jwk

        return jwk.entries(content)
    if "PuTTY-User-Key-File" in content:
        from gold448.formats import ssh_private

        return ssh_private.putty_entries(content)
    from gold448.formats import dnskey, dumps, ssh

    return ssh.entries(content) + dnskey.entries(content) + dumps.entries(content)


def _is_json(content: str) -> bool:
    return '{"' in "".join(content.split()) and text.is_printable(content)


def _binary_entries(data: bytes, password: bytes | None) -> list[Entry]:
    if data[0] == der.SEQUENCE:
        return documents.from_der(data, password)
    if data[0] in _CBOR_STARTS and b"\x01" in data:  # Every COSE key has label 1, its type.
        from gold448.formats import cose

        return cose.entries(data)
    if data.startswith(b"\0\0\0") and data.startswith((b"ssh-", b"ecdsa-"), 4):
        from gold448.formats import ssh

        return [Entry(partial(ssh.read_blob, data))]
    raise bare.wrong_length(len(data))
