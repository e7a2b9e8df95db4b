"""What is known of a key that stays on a device."""

from __future__ import annotations

from typing import NamedTuple

from gold448.errors import InputError

_LABEL_MAX = 32


class KeyInfo(NamedTuple):
    """A stored key, without its secret."""

    slot: int
    algorithm: str  # "Ed448" or "X448"
    label: str
    generated: bool  # on the device, rather than imported
    public_key: bytes
    hardened: bool = False  # the device uses it in the hardened mode only


def checked_label(label: str) -> bytes:
    if not isinstance(label, str):
        raise TypeError(f"the label must be text, not {type(label).__name__}")
    if not label.isprintable():
        raise InputError("the label has a character that cannot be printed", "use plain text")
    raw = label.encode()
    if len(raw) > _LABEL_MAX:
        raise InputError(f"the label is {len(raw)} bytes; the most is {_LABEL_MAX}", "shorten it")
    return raw
