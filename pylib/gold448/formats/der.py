"""Enough DER to take key documents apart, one level at a time, and to write small ones.

BER's indefinite lengths and strings in pieces are read too, since stores and bags have them.
"""

from __future__ import annotations

from gold448.errors import InputError
from gold448.formats.rawkey import RECOPY_HINT

INTEGER = 0x02
BIT_STRING = 0x03
OCTET_STRING = 0x04
NULL = 0x05
OID = 0x06
SEQUENCE = 0x30
SET = 0x31
CONTEXT_0 = 0xA0  # [0], around other elements
CONTEXT_1 = 0xA1

_CONSTRUCTED = 0x20
_INDEFINITE = 0x80
_END = b"\0\0"  # of an element of indefinite length
_MAX_ELEMENTS = 1000


def damaged() -> InputError:
    return InputError("the key is damaged: its DER fields are not those of a key", RECOPY_HINT)


def _bounds(data: bytes, at: int) -> tuple[int, int]:
    """Where the content of the element at `at` starts and ends. An indefinite length gives 0."""
    if at + 2 <= len(data):
        start, size = at + 2, data[at + 1]
        if size & 0x80:
            start += size & 0x7F
            size = int.from_bytes(data[at + 2 : start])
        if start + size <= len(data):
            return start, start + size
    raise InputError("the key is truncated, or is not DER", RECOPY_HINT)


def split(data: bytes) -> tuple[int, bytes, bytes]:
    """Return the first element's tag and content, and what follows it."""
    start, end = _bounds(data, 0)
    if data[1] != _INDEFINITE:
        return data[0], data[start:end], data[end:]
    depth = 1
    for _ in range(_MAX_ELEMENTS):
        at, end = end, _bounds(data, end)[1]
        depth += (data[at + 1] == _INDEFINITE) - data.startswith(_END, at)
        if not depth:
            return data[0], data[start:at], data[end:]
    raise damaged()


def elements(content: bytes) -> list[bytes]:
    """Return each element of a sequence, whole."""
    found: list[bytes] = []
    while content:
        if len(found) == _MAX_ELEMENTS:
            raise damaged()
        rest = split(content)[2]
        found.append(content[: len(content) - len(rest)])
        content = rest
    return found


def fields(content: bytes) -> list[tuple[int, bytes]]:
    """Return the tag and content of each element of a sequence."""
    return [split(each)[:2] for each in elements(content)]


def take(content: bytes, *tags: int) -> list[bytes]:
    """Return the contents of a sequence's first elements, which must have these tags."""
    found = fields(content)[: len(tags)]
    if tuple(tag for tag, _ in found) != tags:
        raise damaged()
    return [value for _, value in found]


def octets(string: bytes) -> bytes:
    """Return the bytes of an OCTET STRING under any tag, which may be in pieces."""
    tag, content, _ = split(string)
    if not tag & _CONSTRUCTED:
        return content
    return b"".join(take(content, *[OCTET_STRING] * len(elements(content))))


def dotted(oid: bytes) -> str:
    """Write an OID for a message."""
    arcs, arc = [], 0
    for byte in oid[:32]:
        arc = arc << 7 | byte & 0x7F
        if byte < 0x80:
            arcs.append(arc)
            arc = 0
    if not arcs:
        raise damaged()
    first = min(arcs[0] // 40, 2)  # The first two arcs share a number.
    return ".".join(map(str, [first, arcs[0] - 40 * first, *arcs[1:]]))


def element(tag: int, *parts: bytes) -> bytes:
    content = b"".join(parts)
    size = len(content).to_bytes((len(content).bit_length() + 7) // 8 or 1)
    long_form = bytes([0x80 | len(size)]) if len(content) > 0x7F else b""
    return bytes([tag]) + long_form + size + content
