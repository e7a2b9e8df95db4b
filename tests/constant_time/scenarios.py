"""The scenarios for functions, with those that reach inside a key or the arithmetic."""

from support import secret_work
from support.curve import L
from support.montgomery import CURVES

_PUBLIC = 114  # its offset in a key
_ERR_FAULT = -11


def sign_with_a_key_that_may_be_damaged(board, seed):
    """The seed says whether it is, so a refusal must take the path of a signature."""
    key = bytearray(board.call("gold448_ed448_key_init", bytes(256), seed)[1][0])
    key[_PUBLIC] ^= seed[0]
    status, (signature, *_) = board.call("gold448_ed448_sign", bytes(114), bytes(key), 0, 0, 0, 0)
    assert (status, any(signature)) == ((_ERR_FAULT, False) if seed[0] else (0, True))


def arithmetic(board, secret):
    """Hashing makes every operand look random, so extreme ones have to go straight in."""
    for curve in CURVES:
        operand = secret[: curve.size]
        inverse = board.call(f"{curve.field}_invert", bytes(60), operand.ljust(60, b"\0"))[1][0]
        encoded = board.call(f"{curve.field}_to_bytes", bytes(curve.size), inverse)[1][0]
        assert encoded == curve.pack(pow(int.from_bytes(operand, "little"), curve.p - 2, curve.p))
    number = int.from_bytes(secret[:56], "little")
    result = board.call("gold448_scalar_mul_add", bytes(56), *[secret[:56]] * 3)[1][0]
    assert int.from_bytes(result, "little") == (number * number + number) % L


FUNCTIONS = [arithmetic, *secret_work.FUNCTIONS, sign_with_a_key_that_may_be_damaged]
