"""Raw requests to an STM32 board that starts with keys in its store, and perhaps a PIN."""

import hashlib
import itertools

import pytest

from support.boards import STM32_CASES
from support.store_format import Key, Pin, Store
from support.store_host import StoreHost

both_boards = pytest.mark.parametrize("board", STM32_CASES)
TICK = 0.05  # seconds


def _bytes(name, size=32):
    return hashlib.shake_256(name.encode()).digest(size)


# Any 32 bytes serve as a stretched PIN.
RIGHT, WRONG, NEW = map(_bytes, ["right", "wrong", "new"])
PIN = Pin(RIGHT, _bytes("salt", 16), _bytes("store key"))
SET_PIN = {"salt": _bytes("new salt", 16), "key": NEW, "entropy": _bytes("entropy")}

KEYS = {0: Key(_bytes("ed448", 57)), 1: Key(_bytes("x448", 56)), 2: Key(_bytes("x25519"))}
LOCKED = Store(KEYS, PIN)
# For each of those slots, the request that signs or agrees with it, and its reply.
USES = [
    ({"load_signer": {"slot": 0}}, "public_key"),
    ({"exchange": {"key": {"slot": 1}, "peer": b"\x05" * 56}}, "shared_secret"),
    ({"x25519_exchange": {"key": {"slot": 2}, "peer": b"\x09" * 32}}, "shared_secret"),
]
PUBLIC = [{f"{name}_public": {"slot": n}} for n, name in enumerate(["ed448", "x448", "x25519"])]


class PinHost(StoreHost):
    def __init__(self, board="stm32f407", store=LOCKED, elf=None):
        super().__init__(board, elf)
        self.machine.flash.restore(store.flash())

    def finger(self, levels):
        """Let one tick pass for each character: the button is up for `-`, and down for `#`."""
        for level in levels:
            self.machine.button.readings = itertools.repeat(level == "#")
            self.machine.idle(TICK)


# What docs/protocol.md says ends a session, with the unlocking and any press of the button.
ENDINGS = {
    "hello": lambda host: host.ask(hello={}),
    "idle": lambda host: host.machine.idle(10 + TICK),
    "reset": lambda host: host.reset(),
    "diagnose": lambda host: host.ask(diagnose={"routine": "ROUTINE_DESCRIBE"}),
    "set_clock_hz": lambda host: host.ask(set_clock_hz=int(host.machine.clock_hz)),
    "refused set_baud": lambda host: host.ask(set_baud=1),
    "malformed": lambda host: host.raw(host.frame(id=0, describe_pin={})),
}
