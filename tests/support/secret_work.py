"""Everything that handles a secret, and the secrets to try.

A scenario takes a board and 57 secret bytes, and checks its own result: equal traces of a wrong
computation would show nothing. To cover more, add one to FUNCTIONS or REQUESTS.
"""

import hashlib
import random

from Crypto.Hash import SHAKE256
from Crypto.Signature import eddsa
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey

from support.curve import L, P
from support.montgomery import X448, X25519

# As an X448 key, 4L gives zero, which the firmware reports. As a peer, so do 0, 1 and p - 1.
_GIVES_ZERO = (4 * L).to_bytes(57, "little")
_NUMBERS = (1, P - 1, L - 1, 4 * L - 4)
SECRETS = [  # The slower checks take only the first few.
    bytes(57),
    b"\xff" * 57,
    random.Random(0).randbytes(57),
    _GIVES_ZERO,
    b"\0\xff\x01" * 19,  # zeros move the codes of a frame
    b"\x55" * 57,
    b"\xaa" * 57,
    random.Random(1).randbytes(57),
    *(number.to_bytes(57, "little") for number in _NUMBERS),
]
# X25519 reads only the first 32 bytes, so it has extremes of its own.
_NUMBERS_25519 = (X25519.p - 1, X25519.p, X25519.p + 2, X25519.small_order[-1], 2**255 - 1)
SECRETS_25519 = [number.to_bytes(57, "little") for number in _NUMBERS_25519]

_PEER = X448.public(bytes(range(56)))
_MESSAGE, _LONG_MESSAGE, _CONTEXT = bytes(range(64)), bytes(range(150)) * 2, b"context"
_DIGEST = hashlib.shake_256(_MESSAGE).digest(64)
_KEY_SIZE, _SIGNER_ROOM = 256, 2048
_CHECKSUM_AT = 172  # in a key
_ERR_ZERO_SECRET = -8


def _public(seed):
    return Ed448PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw()


def _signature(seed, message):
    return Ed448PrivateKey.from_private_bytes(seed).sign(message)


def _prehashed_signature(seed):
    signer = eddsa.new(eddsa.import_private_key(seed), "rfc8032", context=_CONTEXT)
    return signer.sign(SHAKE256.new(_MESSAGE))


def _expand(board, seed):
    return board.call("gold448_ed448_key_init", bytes(_KEY_SIZE), seed)[1][0]


def _agree(curve, board, secret):
    """The peer varies too, so that the field elements are as extreme as the scalar."""
    secret = secret[: curve.size]
    status, (shared, *_) = board.call(f"gold448_{curve}", bytes(curve.size), secret, secret)
    assert shared == curve.shared(secret, secret)
    assert status == (0 if any(shared) else _ERR_ZERO_SECRET)


def _derive_public(curve, board, secret):
    _, (public, _) = board.call(f"gold448_{curve}_public", bytes(curve.size), secret[: curve.size])
    assert public == curve.public(secret)


def x448(board, secret):
    _agree(X448, board, secret)


def x448_public(board, secret):
    _derive_public(X448, board, secret)


def x25519(board, secret):
    _agree(X25519, board, secret)


def x25519_public(board, secret):
    _derive_public(X25519, board, secret)


def key_init(board, seed):
    _, (public, _) = board.call("gold448_ed448_public", bytes(57), _expand(board, seed))
    assert public == _public(seed)


def _sign_with(board, key):
    return board.call("gold448_ed448_sign", bytes(114), key, _MESSAGE, len(_MESSAGE), 0, 0)[1][0]


def sign(board, seed):
    assert _sign_with(board, _expand(board, seed)) == _signature(seed, _MESSAGE)


def sign_any_scalar(board, secret):
    """A seed is hashed, so an extreme scalar has to go straight into the expanded key."""

    def hashed(*parts):
        digest = hashlib.shake_256(b"".join([b"SigEd448\0\0", *parts, _MESSAGE])).digest(114)
        return int.from_bytes(digest, "little")

    key = (secret * 3).ljust(_KEY_SIZE, b"\0")
    checksum = board.call("gold448_ed448_key_checksum", key)[0] % 2**32
    sealed = key[:_CHECKSUM_AT] + checksum.to_bytes(4, "little") + key[_CHECKSUM_AT + 4 :]
    signature = _sign_with(board, sealed)
    scalar = int.from_bytes(secret[:56], "little") & ~3 | 1 << 447
    expected = (hashed(secret) + hashed(signature[:57], secret) * scalar) % L
    assert int.from_bytes(signature[57:], "little") == expected


def sign_prehashed(board, seed):
    arguments = (bytes(114), _expand(board, seed), _DIGEST, _CONTEXT, len(_CONTEXT))
    assert board.call("gold448_ed448ph_sign", *arguments)[1][0] == _prehashed_signature(seed)


def sign_streamed(board, seed):
    update = ("update", _LONG_MESSAGE, len(_LONG_MESSAGE))
    steps = [("init", _expand(board, seed), 0, 0), update, ("rewind",), update]
    signer = bytes(_SIGNER_ROOM)
    for step, *arguments in [*steps, ("final", bytes(114))]:
        status, (signer, *outputs) = board.call(f"gold448_ed448_sign_{step}", signer, *arguments)
        assert status == 0
    assert outputs == [_signature(seed, _LONG_MESSAGE)]


def request_exchange(board, secret):
    if secret == _GIVES_ZERO:  # The error reply is public, and takes its own path.
        secret = secret[::-1]
    reply = board.request(id=1, exchange={"key": {"secret": secret[:56]}, "peer": _PEER})
    assert reply.shared_secret == X448.shared(secret, _PEER)


def request_x448_public(board, secret):
    reply = board.request(id=1, x448_public={"secret": secret[:56]})
    assert reply.public_key == X448.public(secret)


def request_x25519_exchange(board, secret):
    exchange = {"key": {"secret": secret[:32]}, "peer": _PEER[:32]}
    assert board.request(id=1, x25519_exchange=exchange).shared_secret == X25519.shared(
        secret, _PEER
    )


def request_x25519_public(board, secret):
    reply = board.request(id=1, x25519_public={"secret": secret[:32]})
    assert reply.public_key == X25519.public(secret)


def request_ed448_public(board, seed):
    assert board.request(id=1, ed448_public={"secret": seed}).public_key == _public(seed)


def _request_signature(board, seed, **content):
    board.request(id=1, load_signer={"secret": seed})
    return board.request(id=2, sign={"operation": 1, "content": content}).signature


def request_sign(board, seed):
    assert _request_signature(board, seed, message=_MESSAGE) == _signature(seed, _MESSAGE)


def request_sign_prehashed(board, seed):
    signature = _request_signature(board, seed, digest=_DIGEST, context=_CONTEXT)
    assert signature == _prehashed_signature(seed)


def request_sign_streamed(board, seed):
    start, middle, end = ({"operation": 1, "offset": n * len(_MESSAGE)} for n in range(3))
    _request_signature(board, seed, stream={})
    board.request(id=3, chunk={"position": start, "data": _MESSAGE})
    board.request(id=4, rewind=middle)
    board.request(id=5, chunk={"position": middle, "data": _MESSAGE})
    assert board.request(id=6, finish=end).signature == _signature(seed, _MESSAGE)


FUNCTIONS = [
    x448,
    x448_public,
    x25519,
    x25519_public,
    key_init,
    sign,
    sign_any_scalar,
    sign_prehashed,
    sign_streamed,
]
REQUESTS = [
    request_exchange,
    request_x448_public,
    request_x25519_exchange,
    request_x25519_public,
    request_ed448_public,
    request_sign,
    request_sign_prehashed,
    request_sign_streamed,
]


class _Hardened:
    """A board that does the same work in the hardened mode.

    Calls get randomness that changes with the secret, and is as extreme. Requests get the sim's,
    which is new each time.
    """

    _TWINS = ("x448", "x448_public", "key_init", "sign", "sign_rewind", "sign_final")

    def __init__(self, board, secret):
        self._board = board
        self._random = bytes(byte ^ 0xFF for byte in (secret * 2)[:64])

    def call(self, symbol, *args):
        if not symbol.endswith(self._TWINS):
            return self._board.call(symbol, *args)
        status, outputs = self._board.call(f"{symbol}_hardened", *args, self._random)
        return status, outputs[:-1]

    def request(self, **fields):
        return self._board.request(hardened=True, **fields)


def hardened(scenario):
    def run(board, secret):
        scenario(_Hardened(board, secret), secret)

    run.__name__ = f"hardened_{scenario.__name__}"
    return run


# Between them, these call every hardened function. The requests need a board with a generator.
HARDENED = [
    hardened(each)
    for each in (
        x448,
        x448_public,
        sign,
        request_exchange,
        request_sign_prehashed,
        request_sign_streamed,
    )
]
