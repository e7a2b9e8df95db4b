"""Enough DER to tell one kind of document from another, and to write small ones."""

from __future__ import annotations

from gold448.errors import InputError

INTEGER = 0x02
BIT_STRING = 0x03
OCTET_STRING = 0x04
NULL = 0x05
OID = 0x06
SEQUENCE = 0x30


def split(data: bytes) -> tuple[int, bytes, bytes]:
    """Return the first element's tag and content, and what follows it."""
    if len(data) >= 2:
        start, size = 2, data[1]
        if size & 0x80:
            start += size & 0x7F
            size = int.from_bytes(data[2:start])
        if start + size <= len(data):
            return data[0], data[start : start + size], data[start + size :]
    raise InputError("the key is truncated, or is not DER", "get a complete copy of the file")


def element(tag: int, *parts: bytes) -> bytes:
    """Encode an element of under 256 bytes."""
    content = b"".join(parts)
    long_form = b"\x81" if len(content) > 0x7F else b""
    return bytes([tag]) + long_form + bytes([len(content)]) + content
