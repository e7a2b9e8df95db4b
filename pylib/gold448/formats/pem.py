"""The text armour of RFC 7468."""

from __future__ import annotations

import base64
import re
from typing import NamedTuple

from gold448.errors import InputError
from gold448.formats import text
from gold448.formats.rawkey import RECOPY_HINT

# Word processors turn runs of hyphens into dashes.
_DASH = "[-\u2013\u2014]"
BEGIN = re.compile(rf"{_DASH}BEGIN\s([A-Za-z0-9#.\s]{{1,40}}){_DASH}+")


class Block(NamedTuple):
    label: str
    text: str  # all that follows the BEGIN line

    def __repr__(self) -> str:
        return f"<PEM block {self.label}>"

    def decode(self) -> bytes:
        body, *end = re.split(rf"{_DASH}END\s", self.text, maxsplit=1)
        if not end:
            problem = f"the {self.label} block is truncated: it has no END line"
            raise InputError(problem, RECOPY_HINT)
        # Mail quoting, comment marks and string quotes are no part of base64.
        data = text.from_base64(re.sub(rf"{_DASH}|[>#\"',\\]", "", text.unescape(body)))
        if not data:
            raise InputError(f"the {self.label} block is truncated or damaged", RECOPY_HINT)
        return data


def blocks(content: str) -> list[Block]:
    parts = BEGIN.split(content)
    pairs = zip(parts[1::2], parts[2::2], strict=True)
    return [Block(" ".join(heading.split()), part) for heading, part in pairs]


def encode(label: str, der: bytes) -> bytes:
    body = base64.b64encode(der).decode()
    lines = "".join(body[start : start + 64] + "\n" for start in range(0, len(body), 64))
    return f"-----BEGIN {label}-----\n{lines}-----END {label}-----\n".encode()
