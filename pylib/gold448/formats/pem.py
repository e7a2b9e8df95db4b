"""The text armour of RFC 7468."""

from __future__ import annotations

import binascii
import re

from gold448.errors import InputError

MARKER = b"-----BEGIN "

_LABEL = re.compile(rb"([A-Z0-9 ]{1,40})-----")
_KEY_LABELS = {
    "PRIVATE KEY",
    "ENCRYPTED PRIVATE KEY",
    "PUBLIC KEY",
    "CERTIFICATE",
    "CERTIFICATE REQUEST",
    "NEW CERTIFICATE REQUEST",
}
_RECOPY = "get a complete copy of the file"


def key_blocks(text: bytes) -> list[bytes]:
    """Return the DER of each block that can hold one of our keys: at least one."""
    blocks = []
    other = "unlabelled"
    for part in text.split(MARKER)[1:]:
        match = _LABEL.match(part)
        if not match:
            continue
        label = match[1].decode()
        if label not in _KEY_LABELS:
            other = label
            continue
        body, end, _ = part[match.end() :].partition(b"-----END " + match[0])
        if not end:
            raise InputError(f"the {label} block is truncated: it has no END line", _RECOPY)
        try:
            blocks.append(binascii.a2b_base64(b"".join(body.split()), strict_mode=True))
        except binascii.Error:
            raise InputError(f"the {label} block is truncated or damaged", _RECOPY) from None
    if not blocks:
        raise InputError(
            f"this PEM block ({other}) is not an Ed448 or X448 key",
            "to make one, run: gold448 keygen -o KEY",
        )
    return blocks


def encode(label: str, der: bytes) -> bytes:
    lines = (binascii.b2a_base64(der[start : start + 48]) for start in range(0, len(der), 48))
    return f"-----BEGIN {label}-----\n{b''.join(lines).decode()}-----END {label}-----\n".encode()
