"""The RFCs' curves on Python integers, for constructing inputs. Never give it a real key."""

from __future__ import annotations

import hashlib

from gold448.algorithms import ED448, L448, Algorithm

P = ED448.prime
L = L448
D = -39081
_BASE_Y = int(
    "693f46716eb6bc248876203756c9c7624bea73736ca3984087789c1e"
    "05a0c2d73ad3ff1ce67c39c4fdbd132c4ed7c8ad9808795bf230fa14",
    16,
)

Point = tuple[int, int]
_Projective = tuple[int, int, int]


def _sum(p: _Projective, q: _Projective) -> _Projective:
    """x = (x1*y2 + x2*y1) / (1 + d*x1*x2*y1*y2) and y = (y1*y2 - x1*x2) / (1 - d*x1*x2*y1*y2)."""
    (x1, y1, z1), (x2, y2, z2) = p, q
    z, xx, yy = z1 * z2 % P, x1 * x2 % P, y1 * y2 % P
    cross = D * xx * yy
    x_denominator, y_denominator = (z * z + cross) % P, (z * z - cross) % P
    x = z * (x1 * y2 + x2 * y1) % P
    return (
        x * y_denominator % P,
        z * (yy - xx) * x_denominator % P,
        x_denominator * y_denominator % P,
    )


def _affine(p: _Projective) -> Point:
    inverse = pow(p[2], -1, P)
    return p[0] * inverse % P, p[1] * inverse % P


def add(p: Point, q: Point) -> Point:
    return _affine(_sum((*p, 1), (*q, 1)))


def multiply(k: int, p: Point) -> Point:
    result = (0, 1, 1)
    for bit in f"{k:b}":
        result = _sum(result, result)
        if bit == "1":
            result = _sum(result, (*p, 1))
    return _affine(result)


def square_root(square: int, p: int = P) -> int | None:
    """For a prime p that is 3 (mod 4) or 5 (mod 8), as in RFC 8032, sections 5.2.1 and 5.1.1."""
    if p % 4 == 3:
        roots = [pow(square, (p + 1) // 4, p)]
    else:  # This is a root of the square or of its negative, and 2^((p - 1) / 4) is one of -1.
        root = pow(square, (p + 3) // 8, p)
        roots = [root, root * pow(2, (p - 1) // 4, p) % p]
    return next((root for root in roots if (root * root - square) % p == 0), None)


def decode(y: int, sign: int = 0) -> Point | None:
    """The point with this y, or None."""
    x = square_root((1 - y * y) * pow(1 - D * y * y, -1, P))
    return None if x is None else ((x if x & 1 == sign else -x % P), y)


def encode(p: Point) -> bytes:
    return little(p[1] | (p[0] & 1) << 455, ED448.key_size)


def little(value: int, size: int) -> bytes:
    return value.to_bytes(size, "little")


def number(data: bytes) -> int:
    return int.from_bytes(data, "little")


_base = decode(_BASE_Y)
assert _base is not None
BASE: Point = _base


def expand(seed: bytes) -> tuple[int, bytes]:
    """Return a seed's scalar, and the prefix that its nonces come from."""
    digest = hashlib.shake_256(seed).digest(114)
    return number(digest[:56]) & ~3 | 1 << 447, digest[57:]


def hash_to_scalar(data: bytes, context: bytes = b"", prehash: bool = False) -> int:
    domain = b"SigEd448" + bytes([prehash, len(context)]) + context
    return number(hashlib.shake_256(domain + data).digest(114)) % L


def sign(seed: bytes, public: bytes, signed: bytes, context: bytes, prehash: bool) -> bytes:
    """Sign a message, or with `prehash` a digest: `cryptography` has no context and no Ed448ph."""
    scalar, prefix = expand(seed)
    nonce = hash_to_scalar(prefix + signed, context, prehash)
    r = encode(multiply(nonce, BASE))
    challenge = hash_to_scalar(r + public + signed, context, prehash)
    return r + little((nonce + challenge * scalar) % L, ED448.key_size)


def is_on_twist(algorithm: Algorithm, u: int) -> bool:
    """Whether u^3 + A*u^2 + u is no square, which Euler's criterion tells."""
    assert algorithm.montgomery
    p = algorithm.prime
    return pow(u**3 + algorithm.montgomery.a * u * u + u, (p - 1) // 2, p) == p - 1


def _ladder(k: int, u: int, a: int, p: int) -> int:
    """The u of [k] P for the point P with this u, and 0 for the identity."""
    low, high = (1, 0), (u, 1)  # [n] P and [n + 1] P as (x : z), for k's leading bits n
    for bit in f"{k:b}":
        (x, z), (x2, z2) = (high, low) if bit == "1" else (low, high)
        xx, zz, xz = x * x % p, z * z % p, x * z % p
        doubled = (xx - zz) ** 2 % p, 4 * xz * (xx + a * xz + zz) % p
        added = ((x * x2 - z * z2) % p) ** 2 % p, u * (((x * z2 - z * x2) % p) ** 2 % p) % p
        low, high = (added, doubled) if bit == "1" else (doubled, added)
    return low[0] * pow(low[1], -1, p) % p if low[1] else 0


def peer_giving(algorithm: Algorithm, secret: bytes, result: int) -> int | None:
    """The peer whose agreement with `secret` is `result`, if that has the base point's order."""
    assert algorithm.montgomery
    p, (a, cofactor, order, _) = algorithm.prime, algorithm.montgomery
    # A multiple of 2 has a square u, and this is much cheaper than the ladder.
    if not 0 < result < p or square_root(result, p) is None or is_on_twist(algorithm, result):
        return None
    top = 1 << p.bit_length() - 1
    k = number(secret) % top & -cofactor | top
    peer = _ladder(pow(k, -1, order), result, a, p)
    return peer if _ladder(k, peer, a, p) == result else None
