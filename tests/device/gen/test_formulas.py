"""The formulas that become assembly also run on plain integers, for any prime."""

import itertools

import pytest

from gen import formulas
from gen.fields import Field, Option
from gold448.algorithms import P448, named
from gold448.conformance import vectors
from support.curve import BASE, multiply
from support.montgomery import CURVES, X25519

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

    def sqr_choice(self, r, a, b, mask):
        self.sqr(r, b if mask else a)

    def when(self, option, then, otherwise):
        (then if self.options & option else otherwise)()

    def bit_changes(self, lowest):
        bits = self.bits[: len(self.bits) - lowest]
        return (bit != above for above, bit in itertools.pairwise(bits))


STEPS = formulas.steps_choosing_sums, formulas.steps_squaring_a_choice


def xdh(curve, steps, secret, peer):
    """RFC 7748, section 5."""
    k, u = curve.decode(secret, peer)
    x, z = [None], [None]
    formulas.ladder(Integers(curve.p, curve.a24, f"{k:b}"), x, z, [u], curve.cofactor, steps)
    return curve.pack(x[0] * pow(z[0], -1, curve.p) % curve.p)


@pytest.mark.parametrize("steps", STEPS)
@pytest.mark.parametrize("curve", CURVES, ids=str)
def test_either_loop_serves_either_curve(curve, steps):
    exchanges = vectors.agreement(named(curve.name)).exchanges
    found = [xdh(curve, steps, each.secret, each.peer) for each in exchanges]
    assert found == [each.shared for each in exchanges] != []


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
    with pytest.raises(AssertionError):
        test_doubling()
    for steps in STEPS:
        with pytest.raises(AssertionError):
            test_either_loop_serves_either_curve(X25519, steps)
