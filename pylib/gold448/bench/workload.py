"""What is measured, on which inputs, and the published figures to compare with."""

from __future__ import annotations

import hashlib
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric import ed448, x448

P = 2**448 - 2**224 - 1
VERIFY_KEYS = 8  # Only verification takes a time that depends on its input.


class Operation(NamedTuple):
    """A measured function, with the best Cortex-M4 count from elsewhere at zero wait states."""

    title: str
    symbol: str
    peer: str | None = None
    peer_cycles: int | None = None


_LENNGREN, _LIBDECAF = "Lenngren 2025", "libdecaf 1.0.2"
OPERATIONS = {
    "x448": Operation("X448 shared secret", "gold448_x448", _LENNGREN, 2_273_479),
    "x448_public": Operation("X448 public key", "gold448_x448_public", _LIBDECAF, 1_860_389),
    "ed448_keygen": Operation("Ed448 public key", "gold448_ed448_key_init", _LIBDECAF, 1_892_543),
    "ed448_sign": Operation("Ed448 sign", "gold448_ed448_sign", _LIBDECAF, 2_003_350),
    "ed448_verify": Operation("Ed448 verify", "gold448_ed448_verify", _LIBDECAF, 5_478_546),
    "field_mul": Operation("Field multiply", "gold448_fe_mul", _LENNGREN, 501),
    "field_sqr": Operation("Field square", "gold448_fe_sqr", _LENNGREN, 356),
    "field_invert": Operation("Field invert", "gold448_fe_invert"),
}
# The operations that take a secret, and so have a hardened twin.
HARDENED = ("x448", "x448_public", "ed448_keygen", "ed448_sign")


def symbol_of(name: str, hardened: bool) -> str:
    """Name the C function that does an operation in the given mode."""
    return OPERATIONS[name].symbol + "_hardened" * (hardened and name in HARDENED)


class Sample(NamedTuple):
    """Fixed inputs, of which none is secret, and their right answers by `cryptography`."""

    seed: bytes
    public: bytes
    message: bytes
    signature: bytes
    scalar: bytes
    x448_public: bytes
    peer: bytes
    shared: bytes


def sample(index: int = 0) -> Sample:
    """Return the same inputs for the same `index`."""

    def draw(label: str, size: int) -> bytes:
        return hashlib.shake_256(f"gold448 bench {label} {index}".encode()).digest(size)

    seed, message, scalar = draw("seed", 57), draw("message", 64), draw("scalar", 56)
    signer = ed448.Ed448PrivateKey.from_private_bytes(seed)
    ours = x448.X448PrivateKey.from_private_bytes(scalar)
    peer = x448.X448PrivateKey.from_private_bytes(draw("peer", 56)).public_key()
    return Sample(
        seed=seed,
        public=signer.public_key().public_bytes_raw(),
        message=message,
        signature=signer.sign(message),
        scalar=scalar,
        x448_public=ours.public_key().public_bytes_raw(),
        peer=peer.public_bytes_raw(),
        shared=ours.exchange(peer),
    )
