"""What is known of a key that stays on a device."""

from __future__ import annotations

from typing import NamedTuple


class KeyInfo(NamedTuple):
    """A stored key, without its secret."""

    slot: int
    algorithm: str  # its name, such as "Ed448"
    label: str
    generated: bool  # on the device, rather than imported
    public_key: bytes
    hardened: bool = False  # the device uses it in the hardened mode only
    require_touch: bool = False  # each signature or shared secret takes a press of its button
