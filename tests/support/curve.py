"""Ed448 on Python integers, straight from RFC 8032, for constructing inputs."""

from core.tables import BASE_Y, EDWARDS_D, L, P

__all__ = ["BASE", "L", "P", "add", "decode", "encode", "multiply"]


def add(p, q):
    (x1, y1), (x2, y2) = p, q
    cross = EDWARDS_D * x1 * x2 * y1 * y2
    x = (x1 * y2 + x2 * y1) * pow(1 + cross, -1, P)
    y = (y1 * y2 - x1 * x2) * pow(1 - cross, -1, P)
    return x % P, y % P


def multiply(k, p):
    result = (0, 1)
    for bit in f"{k:b}":
        result = add(result, result)
        if bit == "1":
            result = add(result, p)
    return result


def decode(y, sign=0):
    """The point with this y, or None."""
    square = (1 - y * y) * pow(1 - EDWARDS_D * y * y, -1, P) % P
    x = pow(square, (P + 1) // 4, P)
    if x * x % P != square:
        return None
    return (x if x & 1 == sign else -x % P), y


def encode(p):
    return (p[1] | (p[0] & 1) << 455).to_bytes(57, "little")


BASE = decode(BASE_Y)
