"""Whatever a host asks, no board stores or uses an X25519 key when asked to harden."""

import pytest

from support.boards import ALONE
from support.raw_host import RawHost, outcome

SECRET, PEER = bytes(range(100, 132)), b"\x09" * 32


def uses(key):
    return [{"x25519_public": key}, {"x25519_exchange": {"key": key, "peer": PEER}}]


@pytest.mark.parametrize("board", ALONE)
def test_the_hardened_mode_computes_nothing(board):
    host = RawHost(board)
    for request in uses({"secret": SECRET}):
        reply = host.ask(**request, hardened=True, count_cycles=True)
        assert outcome(reply) == "UNSUPPORTED"
        assert reply.cycles < 10_000
        assert not host.holds(SECRET)


@pytest.mark.parametrize("board", ["stm32f407", "nucleo-f411re"])
def test_nor_does_it_store_one_or_use_a_stored_one(board):
    host = RawHost(board)
    storing = {"type": "KEY_TYPE_X25519", "replace": True}
    assert host.tell(store_key={**storing, "secret": SECRET}) == "slot"
    before = host.machine.flash.snapshot()
    for request in [
        {"store_key": {**storing, "secret": SECRET}},
        {"store_key": {**storing, "slot": 1, "entropy": SECRET}},
        *uses({"slot": 0}),
    ]:
        assert host.tell(**request, hardened=True) == "UNSUPPORTED"
    assert host.machine.flash.snapshot() == before
    assert not host.holds(SECRET)
