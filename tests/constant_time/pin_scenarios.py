"""Whole requests that handle a stretched PIN, a store key or a sealed secret.

One `secret` gives all of them, so each is as extreme as it is. Whether a PIN is right is public.
"""

from Crypto.Hash import KMAC256
from Crypto.Util.strxor import strxor

from support.montgomery import X25519
from support.raw_host import outcome
from support.store_format import HALF, PIN, Key, Pin, Store, checksummed, seal

_SALT, _PEER = bytes(range(16)), X25519.public(bytes(range(32)))


def _pin(secret):
    return Pin(secret[:32], _SALT, store_key=secret[-32:])


def _try(board, key):
    attempt = board.request(id=1, describe_pin={}).pin.attempt
    return outcome(board.request(id=2, unlock={"key": key, "attempt": attempt}))


def unlock(board, secret):
    board.load_store(Store({0: Key(secret[10:42])}, _pin(secret)).flash())
    assert _try(board, secret[:32]) == "done"


def unlock_with_a_wrong_pin(board, secret):
    board.load_store(Store(pin=_pin(secret)).flash())
    assert _try(board, strxor(secret[:32], b"\x01" * 32)) == "PIN_WRONG"


def unlock_with_a_near_miss(board, secret):
    """The tag that the board computes is wrong in one byte: the first, the last, or one between.

    No such PIN can be found, so the flash is made to fit: it gets that tag, and the store key
    encrypted with that tag's pad.
    """
    pin, flash = _pin(secret), bytearray(Store().flash())
    tag = bytearray(seal(pin.key, pin.salt, pin.store_key)[-32:])
    tag[secret[0] % 32] ^= 1
    pad = KMAC256.new(key=pin.key, data=bytes(tag), mac_len=32, custom=b"gold448 pad").digest()
    cell = checksummed(pin.salt + strxor(pin.store_key, pad) + tag)
    flash[PIN] = flash[HALF + PIN.start : HALF + PIN.stop] = cell
    board.load_store(flash)
    assert _try(board, pin.key) == "PIN_WRONG"


def _set_pin(board, secret):
    fields = {"salt": _SALT, "key": secret[1:33], "entropy": secret[2:34]}
    assert outcome(board.request(id=3, set_pin=fields)) == "done"


def set_pin(board, secret):
    board.load_store(Store({0: Key(secret)}).flash())
    _set_pin(board, secret)


def change_and_remove_pin(board, secret):
    unlock(board, secret)
    _set_pin(board, secret)
    assert outcome(board.request(id=4, remove_pin={})) == "done"


def store_and_use_sealed_keys(board, secret):
    unlock(board, secret)
    key = Key(secret)
    reply = board.request(id=3, store_key={"slot": 1, "type": key.type, "secret": secret})
    assert reply.slot.public_key == key.public_key
    assert board.request(id=4, load_signer={"slot": 1}).public_key == key.public_key
    reply = board.request(id=5, x25519_exchange={"key": {"slot": 0}, "peer": _PEER})
    assert reply.shared_secret == X25519.shared(secret[10:42], _PEER)


ALL = [
    unlock,
    unlock_with_a_wrong_pin,
    unlock_with_a_near_miss,
    set_pin,
    change_and_remove_pin,
    store_and_use_sealed_keys,
]
