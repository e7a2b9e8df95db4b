"""The best Cortex-M4 counts from elsewhere, and the conditions that each one holds for."""

from __future__ import annotations

from typing import Literal, NamedTuple


class Peer(NamedTuple):
    name: str
    cycles: int
    source: Literal["silicon", "model"]


_LENNGREN, _LIBDECAF = "Lenngren 2025", "libdecaf 1.0.2"

# By operation, and then by the names of gold448.sim.flashtiming.CHIPS.
PEERS = {
    "x448": {
        "zero": Peer(_LENNGREN, 2_273_479, "silicon"),
        "f407": Peer(_LENNGREN, 2_717_000, "model"),  # to the nearest thousand
        "g431": Peer(_LENNGREN, 3_229_748, "silicon"),  # his small code, which is the faster there
    },
    "x448_public": {"zero": Peer(_LIBDECAF, 1_860_389, "model")},
    "x25519": {
        "zero": Peer(_LENNGREN, 441_116, "silicon"),
        "g431": Peer(_LENNGREN, 481_121, "silicon"),
    },
    "ed448_keygen": {"zero": Peer(_LIBDECAF, 1_892_543, "model")},
    "ed448_sign": {"zero": Peer(_LIBDECAF, 2_003_350, "model")},
    "ed448_verify": {"zero": Peer(_LIBDECAF, 5_478_546, "model")},
    "field_mul": {"zero": Peer(_LENNGREN, 501, "silicon")},
    "field_sqr": {"zero": Peer(_LENNGREN, 356, "silicon")},
}
