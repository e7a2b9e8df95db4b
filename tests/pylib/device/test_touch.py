"""Keys that require a press of the button, as a Python program meets them."""

import io
import itertools

import pytest

import gold448
from gold448.device import touch
from support.boards import STM32_CASES
from support.relay import REQUEST, Fault
from support.store_format import TOUCH, Key, Store
from support.token import PORT, RIGHT, stored_pin

KEYS = {0: Key(bytes(range(57)), flags=TOUCH), 1: Key(bytes(range(32)), flags=TOUCH)}
PEER = gold448.X25519PrivateKey.from_private_bytes(bytes(32)).public_key()
SHARED = KEYS[1].private_key.exchange(PEER)


@pytest.fixture
def device(line):
    line.board.load(Store(KEYS, stored_pin()))
    with gold448.connect(PORT, pin=RIGHT) as device:
        yield device


@pytest.mark.parametrize("board_name", STM32_CASES)
def test_each_use_asks_for_a_press_and_waits(device, line, caplog):
    line.board.machine.button.use("press")
    key, message = device.import_key(2, KEYS[0].private_key, require_touch=True), bytes(3000)
    assert device.keys()[2].require_touch
    assert key.public_key().public_bytes_raw() == KEYS[0].public_key
    assert caplog.messages == []
    assert key.sign(io.BytesIO(message)) == KEYS[0].private_key.sign(message)
    assert device.key(1).exchange(PEER) == SHARED
    assert caplog.messages == [
        f"press the user button of the {device.name} to use slot {slot}" for slot in (2, 1)
    ]


@pytest.mark.parametrize("finger", ["none", "held"])
def test_no_fresh_press_is_an_error_and_the_next_use_works(device, line, monkeypatch, finger):
    monkeypatch.setattr(touch, "SECONDS", 3)
    line.board.machine.button.use(finger)
    with pytest.raises(gold448.TouchError, match=r"not pressed within 3 s.* slot 1 was not used"):
        device.key(1).exchange(PEER)
    line.board.machine.button.use("press")
    assert device.key(1).exchange(PEER) == SHARED


@pytest.mark.slow
def test_a_press_counts_after_the_idle_timeout_and_a_reset(device, line):
    key = device.key(1)
    readings = itertools.chain([False] * 240, [True], itertools.repeat(False))  # 12 s
    line.board.machine.button.readings = readings
    line.arm(Fault("reset", REQUEST, 5))
    assert key.exchange(PEER) == SHARED
    assert line.struck and line.clock.now > 12


def test_an_interrupt_ends_the_wait_so_that_a_late_press_is_not_kept(device, line, monkeypatch):
    def interrupt(_seconds):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(line.clock, "sleep", interrupt)
        device.key(1).exchange(PEER)
    line.board.machine.button.use("press")
    line.board.machine.idle(1)
    line.board.machine.button.use("none")
    monkeypatch.setattr(touch, "SECONDS", 0.5)
    with pytest.raises(gold448.TouchError):
        device.key(1).exchange(PEER)
