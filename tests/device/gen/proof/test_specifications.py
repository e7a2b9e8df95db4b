"""The specifications, which the proof trusts, give known answers on plain numbers."""

import random

import pytest

from gen import tables
from gen.proof import specifications as spec
from gen.tables import TWIST_D, P
from gold448.algorithms import P25519, X448, X25519


@pytest.mark.parametrize(
    ("algorithm", "p", "a24", "cofactor"),
    [(X448, P, 39081, 4), (X25519, P25519, 121665, 8)],
    ids=["x448", "x25519"],
)
def test_the_ladder(algorithm, p, a24, cofactor):
    source, bits = random.Random(448), p.bit_length()
    secret, peer = (source.randbytes(algorithm.key_size) for _ in range(2))
    k, u = (int.from_bytes(data, "little") % 2**bits for data in (secret, peer))
    k = k & -cofactor | 1 << bits - 1
    state, swap = spec.Ladder(1, 0, u, 1), 0
    for t in reversed(range(bits)):
        stepped = spec.ladder_step(spec.cswap(swap ^ k >> t & 1, state), u, a24)
        state, swap = spec.Ladder(*(n % p for n in stepped)), k >> t & 1
    ours = algorithm.standard_private.from_private_bytes(secret)
    shared = ours.exchange(algorithm.standard_public.from_public_bytes(peer))
    assert state.x_2 * pow(state.z_2, -1, p) % p == int.from_bytes(shared, "little")


def extended(point, z):
    x, y = point
    return spec.Point(x * z, y * z, z, x * y * z)


def affine(point):
    x, y, z, t = point
    assert (x * y - z * t) % P == 0
    return x * pow(z, -1, P) % P, y * pow(z, -1, P) % P


def test_the_point_formulas_follow_the_affine_law():
    p, q = (tables._multiply(k, tables._twisted_base()) for k in (448, 7748))
    assert affine(spec.double(extended(p, 3))) == tables._add(p, p)
    assert affine(spec.add(extended(p, 3), extended(q, 5), TWIST_D)) == tables._add(p, q)
