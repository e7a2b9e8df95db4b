"""What is measured, and on which inputs."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from gold448.algorithms import ED448, Algorithm, Purpose, serving

VERIFY_KEYS = 8  # Only verification takes a time that depends on its input.
_MESSAGE_SIZE = 64


class Operation(NamedTuple):
    """A measured function."""

    title: str
    symbol: str
    capability: str  # what a device must offer
    algorithm: Algorithm | None  # None for a field routine


def _operations() -> Iterator[tuple[str, Operation]]:
    def row(
        name: str, title: str, function: str, capability: str, algorithm: Algorithm | None = None
    ) -> tuple[str, Operation]:
        return name, Operation(title, f"gold448_{function}", capability, algorithm)

    for each in serving(Purpose.AGREEMENT):
        for name, result in (each.id, "shared secret"), (f"{each.id}_public", "public key"):
            yield row(name, f"{each} {result}", name, each.capability, each)
    yield row("ed448_keygen", "Ed448 public key", "ed448_key_init", ED448.capability, ED448)
    yield row("ed448_sign", "Ed448 sign", "ed448_sign", ED448.capability, ED448)
    yield row("ed448_verify", "Ed448 verify", "ed448_verify", "ed448_verify", ED448)
    yield row("field_mul", "Field multiply", "fe_mul", "diagnostics")
    yield row("field_sqr", "Field square", "fe_sqr", "diagnostics")
    yield row("field_invert", "Field invert", "fe_invert", "diagnostics")


OPERATIONS = dict(_operations())
# The operations that the hardened mode has its own function for.
HARDENED = tuple(
    name
    for name, each in OPERATIONS.items()
    if each.algorithm and each.algorithm.hardened and each.capability == each.algorithm.capability
)


def symbol_of(name: str, hardened: bool) -> str:
    """Name the C function that does an operation in the given mode."""
    return OPERATIONS[name].symbol + "_hardened" * (hardened and name in HARDENED)


class Exchange(NamedTuple):
    secret: bytes
    public: bytes
    peer: bytes
    shared: bytes


class Sample(NamedTuple):
    """Fixed inputs, of which none is secret, and their right answers by `cryptography`."""

    seed: bytes
    public: bytes
    message: bytes
    signature: bytes
    exchanges: dict[Algorithm, Exchange]


def sample(index: int = 0) -> Sample:
    """Return the same inputs for the same `index`."""

    def draw(label: str, size: int) -> bytes:
        return hashlib.shake_256(f"gold448 bench {label} {index}".encode()).digest(size)

    def exchange(algorithm: Algorithm) -> Exchange:
        new_key = algorithm.standard_private.from_private_bytes
        secret = draw("scalar", algorithm.key_size)
        ours, peer = new_key(secret), new_key(draw("peer", algorithm.key_size)).public_key()
        public = ours.public_key().public_bytes_raw()
        return Exchange(secret, public, peer.public_bytes_raw(), ours.exchange(peer))

    seed, message = draw("seed", ED448.key_size), draw("message", _MESSAGE_SIZE)
    signer = ED448.standard_private.from_private_bytes(seed)
    return Sample(
        seed=seed,
        public=signer.public_key().public_bytes_raw(),
        message=message,
        signature=signer.sign(message),
        exchanges={each: exchange(each) for each in serving(Purpose.AGREEMENT)},
    )
