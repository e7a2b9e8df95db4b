"""No seed, scalar or nonce stays in RAM or a register, and no reply holds one."""

import hashlib
import random

import pytest

from support.boards import EVERY_BOARD
from support.curve import L
from support.raw_host import RawHost, outcome
from support.store_format import read

SEED, MESSAGE = hashlib.shake_256(b"seed").digest(57), b"abc"
EXPANDED = hashlib.shake_256(SEED).digest(114)


def nonces(flag, message):
    digest = hashlib.shake_256(b"SigEd448" + bytes([flag, 0]) + EXPANDED[57:] + message).digest(114)
    return digest + (int.from_bytes(digest, "little") % L).to_bytes(56, "little")


SECRETS = SEED + EXPANDED + nonces(0, MESSAGE) + nonces(1, bytes(64))


def operations(ed448, x448):
    def sign(**content):
        return [{"id": 99, "load_signer": ed448}, {"sign": {"operation": 99, "content": content}}]

    def at(offset):
        return {"operation": 99, "offset": offset}

    first_pass = [
        *sign(stream={}),
        {"chunk": {"position": at(0), "data": MESSAGE}},
        {"rewind": at(3)},
    ]
    return [
        [{"ed448_public": ed448}],
        [{"x448_public": x448}],
        [{"exchange": {"key": x448, "peer": b"\x05" * 56}}],
        sign(message=MESSAGE),
        sign(digest=bytes(64)),
        [*first_pass, {"chunk": {"position": at(3), "data": MESSAGE}}, {"finish": at(6)}],
    ]


def run(host, requests):
    for request in requests:
        reply = host.ask(**request)
        assert not reply.HasField("error"), outcome(reply)
        sent = reply.SerializeToString()
        assert not any(SECRETS[at : at + 8] in sent for at in range(len(SECRETS) - 7))


def check(host, ed448, x448):
    everything = operations(ed448, x448)
    for requests in everything:
        run(host, requests)
        assert not host.holds(SECRETS), list(requests[-1])
    for count in 1, 2, 4:  # abandoned with the key loaded, in the first pass and in the second
        run(host, everything[-1][:count])
        assert host.holds(SECRETS), "the scan is blind"
        host.machine.idle(11)
        assert not host.holds(SECRETS)


@pytest.mark.parametrize("board", EVERY_BOARD)
def test_keys_from_the_host(board):
    check(RawHost(board), {"secret": SEED}, {"secret": SEED[:56]})


@pytest.mark.parametrize("board", EVERY_BOARD)
def test_an_x25519_key(board):
    host, key = RawHost(board), {"secret": SEED[:32]}
    for request in {"x25519_public": key}, {"x25519_exchange": {"key": key, "peer": b"\x09" * 32}}:
        run(host, [request])
        assert not host.holds(SECRETS), list(request)


@pytest.mark.parametrize("board", ["stm32f407", "nucleo-f411re"])
def test_stored_keys(board):
    host = RawHost(board)
    for request in [
        {"store_key": {"slot": 0, "type": "KEY_TYPE_ED448", "secret": SEED}},
        {"store_key": {"slot": 1, "type": "KEY_TYPE_X448", "secret": SEED[:56]}},
        {"store_key": {"slot": 2, "type": "KEY_TYPE_X25519", "secret": SEED[:32]}},
        {"x25519_exchange": {"key": {"slot": 2}, "peer": b"\x09" * 32}},
        {"describe_slot": 0},
        {"describe_store": {}},
    ]:
        run(host, [request])
        assert not host.holds(SECRETS), list(request)
    check(host, {"slot": 0}, {"slot": 1})
    host.reset()
    assert not host.holds(SECRETS)
    run(host, [{"delete_slot": 0}])
    assert not host.holds(SECRETS)


@pytest.mark.slow
@pytest.mark.parametrize("stored", [False, True])
def test_the_hardened_mode_leaves_neither_keys_nor_randomness(stored):
    host, words = RawHost(), []

    def noise(size, source=random.Random(1)):  # noqa: B008
        words.append(source.randbytes(size))
        return words[-1]

    def ask(**fields):
        words.clear()
        reply = RawHost.ask(host, hardened=True, **fields)
        if words:  # The driver keeps the second of every three words.
            samples = b"".join(words[1::3])
            assert len(samples) == 128
            assert not host.holds(samples + hashlib.shake_256(samples).digest(64)), list(fields)
        return reply

    host.machine.noise.read, host.ask = noise, ask
    keys = [{"secret": SEED}, {"secret": SEED[:56]}]
    if stored:
        for slot, kind in enumerate(["KEY_TYPE_ED448", "KEY_TYPE_X448"]):
            run(host, [{"store_key": {"slot": slot, "type": kind, **keys[slot]}}])
            assert not host.holds(SECRETS)
        keys = [{"slot": 0}, {"slot": 1}]
    check(host, *keys)


def test_a_generated_key():
    host = RawHost()
    run(host, [{"store_key": {"slot": 0, "type": "KEY_TYPE_ED448", "entropy": bytes(32)}}])
    seed = read(host.machine.flash.snapshot()).keys[0].secret
    assert len(set(seed)) > 30
    assert not host.holds(seed + hashlib.shake_256(seed).digest(114))
