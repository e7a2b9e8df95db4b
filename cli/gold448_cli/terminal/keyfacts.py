"""What --json says of any public key."""

from __future__ import annotations

from gold448.formats import RawKey
from gold448.keys.encoding import fingerprint


def of(public: RawKey) -> dict[str, object]:
    return {
        "type": public.algorithm.id,
        "public_key": public.value.hex(),
        "fingerprint": fingerprint(public),
    }
