"""The known answers of RFC 8032 and RFC 7748."""

from __future__ import annotations

import hashlib
import json
from importlib import resources
from typing import NamedTuple


class Ed448Vector(NamedTuple):
    name: str
    seed: bytes
    public: bytes
    message: bytes
    context: bytes
    prehash: bool
    signature: bytes

    @property
    def digest(self) -> bytes:
        """What Ed448ph signs in place of the message."""
        return hashlib.shake_256(self.message).digest(64)


class X448Vector(NamedTuple):
    name: str
    secret: bytes
    peer: bytes
    shared: bytes


class X448KeyPair(NamedTuple):
    name: str
    secret: bytes
    public: bytes


_DATA = json.loads(resources.files(__package__).joinpath("rfc_vectors.json").read_bytes())
_hex = bytes.fromhex
_DH = {name: _hex(value) for name, value in _DATA["x448"]["diffie_hellman"].items()}

ED448 = tuple(
    Ed448Vector(
        name=f"{case['algorithm']} {case['name']}",
        seed=_hex(case["secret_key"]),
        public=_hex(case["public_key"]),
        message=_hex(case["message"]),
        context=_hex(case["context"]),
        prehash=case["algorithm"] == "Ed448ph",
        signature=_hex(case["signature"]),
    )
    for case in _DATA["ed448"]
)

X448 = (
    *(
        X448Vector(f"X448 vector {n}", _hex(case["scalar"]), _hex(case["u"]), _hex(case["output"]))
        for n, case in enumerate(_DATA["x448"]["scalar_mult"], 1)
    ),
    X448Vector("X448 Alice", _DH["alice_private"], _DH["bob_public"], _DH["shared_secret"]),
    X448Vector("X448 Bob", _DH["bob_private"], _DH["alice_public"], _DH["shared_secret"]),
)

X448_KEY_PAIRS = (
    X448KeyPair("X448 Alice", _DH["alice_private"], _DH["alice_public"]),
    X448KeyPair("X448 Bob", _DH["bob_private"], _DH["bob_public"]),
)

# Begin with k = u = the start; each round sets k, u = X448(k, u), k. The table gives k by rounds.
X448_ITERATION_START = _hex(_DATA["x448"]["iterated"]["start"])
X448_ITERATIONS: dict[int, bytes] = {
    case["iterations"]: _hex(case["output"]) for case in _DATA["x448"]["iterated"]["results"]
}
