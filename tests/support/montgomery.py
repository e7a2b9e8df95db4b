"""RFC 7748's two curves, as the tests of the C library need them."""

from dataclasses import dataclass
from types import ModuleType

from cryptography.hazmat.primitives.asymmetric import x448, x25519


@dataclass(frozen=True)
class Curve:
    name: str  # its functions are gold448_NAME and gold448_NAME_public
    field: str  # what the names of its field's routines start with
    p: int
    a24: int
    cofactor: int
    base: int
    small_order: tuple[int, ...]  # every such u below p, on the curve or its twist
    oracle: ModuleType

    def __str__(self):
        return self.name

    @property
    def bits(self):
        return self.p.bit_length()

    @property
    def size(self):
        return (self.bits + 7) // 8

    def pack(self, number):
        return number.to_bytes(self.size, "little")

    def decode(self, secret, peer):
        """The clamped k, and u, as in section 5."""
        k, u = (int.from_bytes(data, "little") % 2**self.bits for data in (secret, peer))
        return k & -self.cofactor | 1 << self.bits - 1, u

    def shared(self, secret, peer):
        """What `cryptography` derives from the first bytes of each, or zeros where it refuses."""
        private, public = (
            getattr(self.oracle, f"{self.name.upper()}{half}Key") for half in ("Private", "Public")
        )
        key = private.from_private_bytes(secret[: self.size])
        other = public.from_public_bytes(peer[: self.size])
        try:
            return key.exchange(other)
        except ValueError:
            return bytes(self.size)

    def public(self, secret):
        return self.shared(secret, self.pack(self.base))


_P448, _P25519 = 2**448 - 2**224 - 1, 2**255 - 19
_ORDER_8 = (
    0x00B8495F16056286FDB1329CEB8D09DA6AC49FF1FAE35616AEB8413B7C7AEBE0,
    0x57119FD0DD4E22D8868E1C58C45C44045BEF839C55B1D0B1248C50A3BC959C5F,
)
X448 = Curve("x448", "gold448_fe", _P448, 39081, 4, 5, (0, 1, _P448 - 1), x448)
X25519 = Curve(
    "x25519", "gold448_p25519", _P25519, 121665, 8, 9, (0, 1, _P25519 - 1, *_ORDER_8), x25519
)
CURVES = [X448, X25519]
