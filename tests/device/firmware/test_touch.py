"""A key that requires a touch signs or agrees once for each fresh press of the button."""

from dataclasses import replace

from gold448.sim.unicorn.peripherals.base import Peripheral
from support.pin_host import (
    ENDINGS,
    KEYS,
    NEW,
    PIN,
    PUBLIC,
    RIGHT,
    SET_PIN,
    TICK,
    USES,
    PinHost,
    both_boards,
)
from support.store_format import TOUCH, Store, read
from support.store_host import put

pytestmark = both_boards

GUARDED = {slot: replace(key, flags=TOUCH) for slot, key in KEYS.items()}
AGREE, AGREED = USES[2]  # the cheapest use of a key
PRESS = "--#"


def waiting(board, request=AGREE):
    host = PinHost(board, Store(GUARDED | {3: KEYS[2]}))
    assert host.tell(**request) == "TOUCH_NEEDED"
    return host


def test_each_use_takes_a_press_of_its_own(board):
    for request, reply in USES:
        host = waiting(board, request)
        for _ in range(2):
            host.finger(PRESS)
            assert host.tell(**request) == reply
            assert host.tell(**request) == "TOUCH_NEEDED"


def test_what_counts_as_a_press(board):
    host = waiting(board)
    for levels, counts in {
        "-" * 30: False,
        "#" * 30: False,  # taped down
        "###-----": False,  # released
        "###-#----": False,  # with a bounce
        "-#": False,  # It may have been down, and bouncing, when the request came.
        "--#": True,
        "###--#": True,
        "--#" + "-" * 30: True,  # over before the host asks again
    }.items():
        host.ask(hello={})
        assert host.tell(**AGREE) == "TOUCH_NEEDED"
        host.finger(levels)
        assert host.tell(**AGREE) == (AGREED if counts else "TOUCH_NEEDED"), levels


def test_asking_again_does_not_disturb_a_press(board):
    host = waiting(board)
    for level in PRESS:
        assert host.tell(**AGREE) == "TOUCH_NEEDED"
        host.finger(level)
    assert host.tell(**AGREE) == AGREED


def test_presses_are_not_saved_up(board):
    host = PinHost(board, Store(GUARDED))
    host.raw(b"")
    host.finger(PRESS)  # before the request
    assert host.tell(**AGREE) == "TOUCH_NEEDED"
    host.finger(PRESS * 3)
    assert host.tell(**AGREE) == AGREED
    host.finger(PRESS)  # between two uses
    assert host.tell(**AGREE) == "TOUCH_NEEDED"
    host.finger("###")  # the same press, held
    assert host.tell(**AGREE) == "TOUCH_NEEDED"


def test_a_press_is_for_the_slot_that_asked(board):
    host = waiting(board)
    host.finger(PRESS)
    assert host.tell(load_signer={"slot": 0}) == "TOUCH_NEEDED"
    assert host.tell(**AGREE) == "TOUCH_NEEDED"


def test_public_keys_and_other_slots_neither_need_a_press_nor_take_one(board):
    host = waiting(board)
    for levels in "", PRESS:
        host.finger(levels)
        for slot, request in enumerate(PUBLIC):
            assert host.ask(**request).public_key == KEYS[slot].public_key
        assert [host.ask(describe_slot=n).slot.require_touch for n in (2, 3)] == [True, False]
        assert host.tell(x25519_exchange={"key": {"slot": 3}, "peer": b"\x09" * 32}) == AGREED
    assert host.tell(**AGREE) == AGREED


def test_a_public_key_does_not_load_a_signer(board):
    host = waiting(board)
    host.ask(id=99, ed448_public={"slot": 0})
    assert host.tell(sign={"operation": 99, "content": {"message": b"m"}}) == "STATE"


def test_a_press_lapses_two_seconds_after_the_last_request(board):
    host = waiting(board)
    for ticks, reply in (39, AGREED), (40, "TOUCH_NEEDED"):
        assert host.tell(**AGREE) == "TOUCH_NEEDED"
        host.finger(PRESS.ljust(ticks, "-"))
        assert host.tell(**AGREE) == reply


def test_the_end_of_a_session_forgets_it(board):
    host = waiting(board)
    for name, end in ENDINGS.items():
        host.finger(PRESS)
        end(host)
        assert host.tell(**AGREE) == "TOUCH_NEEDED", name


def test_a_stream_takes_one_press_and_gives_one_signature(board):
    host = waiting(board, USES[0][0])
    host.finger(PRESS)
    start, middle, end = ({"operation": 99, "offset": offset} for offset in range(3))
    host.ask(id=99, load_signer={"slot": 0})
    host.ask(sign={"operation": 99, "content": {"stream": {}}})
    host.ask(chunk={"position": start, "data": b"m"})
    host.finger("-" * 50)
    host.ask(rewind=middle)
    host.ask(chunk={"position": middle, "data": b"m"})
    assert host.ask(finish=end).signature == KEYS[0].private_key.sign(b"m")
    assert host.tell(sign={"operation": 99, "content": {"message": b"n"}}) == "STATE"


def test_a_retry_gets_the_stored_reply_and_takes_no_press(board):
    host = waiting(board)
    host.finger(PRESS)
    assert host.tell(id=host.id, **AGREE) == "TOUCH_NEEDED"
    assert [host.tell(id=99, **AGREE) for _ in range(2)] == [AGREED] * 2


def test_the_pin_comes_first(board):
    host = PinHost(board, Store(GUARDED, PIN))
    for _ in range(2):
        assert host.tell(**AGREE) == "PIN_NEEDED"
        host.finger(PRESS)
    host.unlock(RIGHT)
    assert host.tell(**AGREE) == "TOUCH_NEEDED"
    host.finger(PRESS)
    assert host.tell(**AGREE) == AGREED


def test_the_flag_is_stored_and_outlasts_a_pin(board):
    host = PinHost(board, Store())
    assert host.ask(**put(2, KEYS[2], label=b"key", require_touch=True)).slot.require_touch
    for change in {"set_pin": SET_PIN}, {"remove_pin": {}}:
        assert host.tell(**change) == "done"
        assert read(host.machine.flash.snapshot(), NEW).keys == {2: GUARDED[2]}
        assert host.tell(**AGREE) == "TOUCH_NEEDED"


def test_only_the_boards_own_pin_and_level_are_a_press(board):
    """These drive the ports themselves, so they do not rest on the sim's idea of the wiring."""
    ports, idr = {"A": 0x4002_0000, "B": 0x4002_0400, "C": 0x4002_0800}, 0x10
    port, bit, up = {"stm32f407": ("A", 1 << 0, 0), "nucleo-f411re": ("C", 1 << 13, 1 << 13)}[board]
    down, host = up ^ bit, waiting(board)

    def after(*steps):
        host.ask(hello={})
        host.ask(**AGREE)
        for own, others in steps:
            for name, base in ports.items():
                levels = others & ~bit | own if name == port else others
                host.machine.peripherals[base] = Peripheral({idr: levels})
            host.machine.idle(TICK)
        return host.tell(**AGREE)

    assert after((up, 0), (up, 0), (down, 0)) == AGREED
    assert after((down, 0), (down, 0), (up, 0)) == "TOUCH_NEEDED"
    assert after(*((up, others) for others in (0, 0, 0xFFFF, 0xFFFF, 0))) == "TOUCH_NEEDED"
