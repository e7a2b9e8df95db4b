"""The formulas that become assembly also run on plain integers, for any prime."""

import itertools

import pytest

from gen import formulas
from gen.fields import Field, Option
from gold448.algorithms import P448, X448
from gold448.conformance import vectors
from support.curve import BASE, multiply

TWIST_D = -39082


class Integers(Field):
    """A place is a list of one number."""

    def __init__(self, p, a24=None, bits="", options=0):
        self.p, self.a24, self.bits, self.options = p, a24, bits, options

    def local(self, *names):
        return [[None] for _ in names]

    def set(self, r, number):
        r[0] = number % self.p

    def mul(self, r, a, b):
        self.set(r, a[0] * b[0])

    def add(self, r, a, b):
        self.set(r, a[0] + b[0])

    def sub(self, r, a, b):
        self.set(r, a[0] - b[0])

    def pair(self, s, d, a, b):
        s[0], d[0] = a[0] + b[0], a[0] - b[0]

    def add_scaled(self, a, b):
        self.set(a, a[0] + self.a24 * b[0])

    def choose(self, places, mask):
        a, b, c, d, e, f = places
        e[:], f[:] = (c, d) if mask else (a, b)

    def when(self, option, then, otherwise):
        (then if self.options & option else otherwise)()

    def bit_changes(self, lowest):
        bits = self.bits[: len(self.bits) - lowest]
        return (bit != above for above, bit in itertools.pairwise(bits))


def xdh(p, a24, cofactor, secret, peer):
    """RFC 7748, section 5."""
    bits = p.bit_length()
    k, u = (int.from_bytes(data, "little") % 2**bits for data in (secret, peer))
    x, z = [None], [None]
    formulas.ladder(Integers(p, a24, f"{k & -cofactor | 1 << bits - 1:b}"), x, z, [u], cofactor)
    return (x[0] * pow(z[0], -1, p) % p).to_bytes(len(peer), "little")


@pytest.mark.parametrize(
    "vector", vectors.agreement(X448).exchanges, ids=lambda vector: vector.name
)
def test_x448(vector):
    assert xdh(P448, 39081, 4, vector.secret, vector.peer) == vector.shared


def test_x25519():
    secret, peer, shared = map(  # RFC 7748, section 5.2
        bytes.fromhex,
        (
            "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
            "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
            "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        ),
    )
    assert xdh(2**255 - 19, 121665, 8, secret, peer) == shared


def over(a, b):
    return a * pow(b, -1, P448) % P448


def twisted(k, z=1):
    """[k]B by RFC 8032's formulas, through the 4-isogeny, in extended coordinates."""
    x, y = multiply(k, BASE)
    x, y = over(2 * x * y, y * y - x * x), over(y * y + x * x, 2 - y * y - x * x)
    return [[coordinate * z % P448] for coordinate in (x, y, 1, x * y)]


def scaled_to_z_of_one(point):
    return [[over(coordinate, point[2][0])] for [coordinate] in point]


def test_doubling():
    point = twisted(1001, z=5)
    point[3] = [None]  # it must not read t
    formulas.double(Integers(P448), point)
    assert scaled_to_z_of_one(point) == twisted(2002)


@pytest.mark.parametrize("options", [Option(bits) for bits in range(8)], ids=repr)
def test_addition(options):
    point = twisted(1001, z=5)
    [x], [y], [z], [t] = twisted(77, z=over(1, 2) if Option.AFFINE in options else 9)
    niels = [[y + x], [y - x], [-2 * TWIST_D * t], [None if Option.AFFINE in options else 2 * z]]
    stale = point[3][0]
    formulas.add(Integers(P448, options=options), point, niels)
    expected = twisted(1001 - 77 if Option.SUBTRACT in options else 1001 + 77)
    assert scaled_to_z_of_one(point)[:3] == expected[:3]
    if Option.SKIP_T in options:
        assert point[3] == [stale]
    else:
        assert scaled_to_z_of_one(point) == expected


def test_a_wrong_field_operation_is_noticed(monkeypatch):
    monkeypatch.setattr(Integers, "sqr", lambda self, r, a: self.set(r, a[0]))
    for test in test_x25519, test_doubling:
        with pytest.raises(AssertionError):
            test()
