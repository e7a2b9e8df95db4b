"""Known answers, by `cryptography`, that a vector kernel must give before it is used.

Each test returns the name of what went wrong, or None. Nothing here is secret.
"""

from __future__ import annotations

from typing import Any

SEED, MESSAGE, SECRET, PEER = bytes(range(57)), b"gold448", bytes(range(56)), bytes(range(200, 256))
PUBLIC = bytes.fromhex(
    "18d0a70e42a742dfb561279893385061d7b4dad8f6feed4791eaab66b2f4a4f02fc09462a8bf"
    "b1842d0bac60e8a1b3e55ba2407f33226f3800"
)
SIGNATURE = bytes.fromhex(
    "2c55912cbb46595b3cbb5a29c66c5ce18033d3d38cf2196d411bbb532d9ef16cb94c86ce29aa"
    "1e1e2ef44239a63e9fa5f68f6167d3622dac00daf7568bf57a6a199c1b60a64741c84554a21b"
    "2cc9635b00110d6eca9dbeee4d2d6b91ecfac649d9cc36e3d880edc1230699c8c8c851b70a00"
)
SHARED = bytes.fromhex(
    "1557dedabe5c130ec340ed6f58927255997302ac3ed6b5e59a52d206ae38d20909f81ea30d41"
    "2dc92de97fc3cdfb48ab268a4accdc0312ca"
)
PUBLIC_448 = bytes.fromhex(
    "3c6fd1d02960e0d9e93308fc65736141c30db307977f81b7b10996e51e53f573e5c86621205f"
    "f491209d3b7cd7933428177ba4defae14dc1"
)
# Of the first 32 bytes of SECRET and PEER.
SHARED_25519 = bytes.fromhex("122c1133eb22cf38c90990d3812bbabf39629e0d5ed1842c71399269cd303478")
PUBLIC_25519 = bytes.fromhex("8f40c5adb68f25624ae5b214ea767a6ec94d829d3d7b5e1ad1ba6f3e2138285f")
_FORGED = MESSAGE.upper()
_LANES = 8  # a multiple of every kernel's


def single_calls(ffi: Any, lib: Any) -> str | None:
    """Reach both ladders, the comb, the shared square roots and the verification's sum."""
    out, key = ffi.new("uint8_t[114]"), ffi.new("gold448_ed448_key *")

    def gave(answer: bytes, status: int | None) -> bool:
        return not status and ffi.buffer(out)[: len(answer)] == answer

    if not gave(SHARED, lib.gold448_x448(out, SECRET, PEER)):
        return "X448"
    if not gave(PUBLIC_448, lib.gold448_x448_public(out, SECRET)):
        return "X448 public keys"
    if not gave(SHARED_25519, lib.gold448_x25519(out, SECRET, PEER)):
        return "X25519"
    if not gave(PUBLIC_25519, lib.gold448_x25519_public(out, SECRET)):
        return "X25519 public keys"
    lib.gold448_ed448_key_init(key, SEED)  # The signature depends on the public key too.
    if not gave(SIGNATURE, lib.gold448_ed448_sign(out, key, MESSAGE, len(MESSAGE), b"", 0)):
        return "signing"
    public, rest = ffi.new("gold448_prepared_key *"), (len(MESSAGE), b"", 0, 0)
    statuses = [
        lib.gold448_glue_first_verify(public, PUBLIC, SIGNATURE, MESSAGE, *rest),
        lib.gold448_glue_verify(public, SIGNATURE, MESSAGE, *rest),
        lib.gold448_glue_verify(public, SIGNATURE, _FORGED, *rest),
    ]
    expected = [lib.GOLD448_OK, lib.GOLD448_OK, lib.GOLD448_ERR_MISMATCH]
    return None if statuses == expected else "verification"


def batches(ffi: Any, lib: Any) -> str | None:
    """Fill every lane, and make one of them fail."""
    good = _LANES - 1
    statuses, shared = ffi.new("int[]", _LANES), ffi.new("uint8_t[]", 56 * _LANES)
    lib.gold448_x448_many(statuses, shared, SECRET * _LANES, PEER * good + bytes(56), _LANES)
    expected = [lib.GOLD448_OK] * good + [lib.GOLD448_ERR_ZERO_SECRET]
    if list(statuses) != expected or ffi.buffer(shared)[:] != SHARED * good + bytes(56):
        return "exchange_many"
    key = ffi.new("gold448_prepared_key *")
    lib.gold448_prepared_key_init(key, PUBLIC)
    signatures = SIGNATURE * good + PUBLIC + SIGNATURE[57:]  # another R, and so another root
    messages, sizes = [ffi.from_buffer(MESSAGE)] * _LANES, [len(MESSAGE)] * _LANES
    lib.gold448_glue_verify_many(
        statuses, [key] * _LANES, signatures, messages, sizes, _LANES, b"", 0, 0
    )
    expected[-1] = lib.GOLD448_ERR_MISMATCH
    return None if list(statuses) == expected else "verify_many"
