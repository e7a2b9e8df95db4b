"""The text that OpenSSL prints for a key or a certificate with -text."""

from __future__ import annotations

import re
from functools import partial

from gold448.algorithms import ALGORITHMS
from gold448.formats.rawkey import Entry, KeyFields, OtherAlgorithmError

_BYTES = r"((?:[0-9a-f]{2}:\s*)*[0-9a-f]{2}\b)"
_DUMP = re.compile(
    rf"\b(ED448|X448|ED25519|X25519)\s+(?:Private|Public)-Key:\s*"
    rf"(?:priv:\s*{_BYTES}\s*)?(?:pub:\s*{_BYTES})?",
    re.IGNORECASE,
)
_BY_NAME = {each.id: each for each in ALGORITHMS}


def entries(content: str) -> list[Entry]:
    """The heading does not say which half: it stays when someone cuts the secret out."""
    return [
        Entry(partial(_read, name, secret, public), private=bool(secret))
        for name, secret, public in _DUMP.findall(content)
    ]


def _read(name: str, *halves: str) -> KeyFields:
    if name.lower() not in _BY_NAME:
        raise OtherAlgorithmError(name.capitalize())
    secret, public = (bytes.fromhex(re.sub(r"[:\s]", "", each)) or None for each in halves)
    return KeyFields(_BY_NAME[name.lower()], secret, public)
