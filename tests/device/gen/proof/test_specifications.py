"""The specifications, which the proof trusts, give known answers on plain numbers."""

import random

from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey, X448PublicKey

from gen import tables
from gen.proof import specifications as spec
from gen.tables import TWIST_D, P


def test_the_ladder_is_x448():
    source = random.Random(448)
    secret, peer = source.randbytes(56), source.randbytes(56)
    k, u = int.from_bytes(secret, "little") & ~3 | 1 << 447, int.from_bytes(peer, "little")
    state, swap = spec.Ladder(1, 0, u, 1), 0
    for t in reversed(range(448)):
        stepped = spec.ladder_step(spec.cswap(swap ^ k >> t & 1, state), u, 39081)
        state, swap = spec.Ladder(*(n % P for n in stepped)), k >> t & 1
    shared = X448PrivateKey.from_private_bytes(secret).exchange(
        X448PublicKey.from_public_bytes(peer)
    )
    assert state.x_2 * pow(state.z_2, -1, P) % P == int.from_bytes(shared, "little")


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
