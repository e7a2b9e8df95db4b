"""The firmware's rules for the PIN, frame by frame. docs/protocol.md states them."""

import random
from dataclasses import replace

import pytest

from gold448.firmware.shipped import firmware_path
from support.pin_host import (
    ENDINGS,
    KEYS,
    LOCKED,
    NEW,
    PIN,
    PUBLIC,
    RIGHT,
    SET_PIN,
    USES,
    WRONG,
    PinHost,
    both_boards,
)
from support.raw_host import outcome
from support.store_format import HARDENED, TRY, Pin, Store, read
from support.store_host import put

AGREE, AGREED = USES[2]  # the cheapest use of a key
GUARDED = [
    *USES,
    *((request, "public_key") for request in PUBLIC),
    (put(3, KEYS[2]), "slot"),
    (put(2, KEYS[2], replace=True), "slot"),
    ({"delete_slot": 1}, "done"),
    ({"set_pin": SET_PIN}, "done"),
    ({"remove_pin": {}}, "done"),
]


def stored(host, key=None):
    return read(host.machine.flash.snapshot(), key)


# ---- What needs it ----


@both_boards
def test_using_or_changing_a_key_needs_it(board):
    host = PinHost(board)
    generating = {"store_key": {"slot": 3, "type": "KEY_TYPE_X448", "entropy": bytes(32)}}
    for request in [*(request for request, _ in GUARDED), generating]:
        assert host.tell(**request) == "PIN_NEEDED", list(request)
    assert host.machine.flash.steps == 0
    assert host.unlock(RIGHT) == "done"
    for request, reply in GUARDED:
        assert host.tell(**request) == reply, list(request)


@both_boards
def test_an_unlocked_key_is_the_one_that_was_stored(board):
    host = PinHost(board)
    host.unlock(RIGHT)
    host.ask(id=99, load_signer={"slot": 0})
    signed = host.ask(sign={"operation": 99, "content": {"message": b"m"}})
    assert signed.signature == KEYS[0].private_key.sign(b"m")
    for slot, request in enumerate(PUBLIC):
        assert host.ask(**request).public_key == KEYS[slot].public_key


@both_boards
@pytest.mark.parametrize("failures", [0, 8])
def test_listing_erasing_and_the_hosts_own_keys_do_not(board, failures):
    host = PinHost(board, replace(LOCKED, log=TRY * failures))
    for number, key in KEYS.items():
        slot = host.ask(describe_slot=number).slot
        assert (slot.type, slot.label, slot.public_key) == (key.type, key.label, key.public_key)
    assert host.ask(describe_store={}).store == 1  # ready
    assert host.ask(x25519_public={"secret": KEYS[2].secret}).public_key == KEYS[2].public_key
    pin = host.pin()
    assert (pin.salt, pin.tries_left, pin.unlocked) == (PIN.salt, 8 - failures, False)
    assert host.machine.flash.steps == 0
    assert host.tell(erase_store={}) == "done"
    assert stored(host) is None
    assert host.tell(**put(2, KEYS[2])) == "slot"
    assert host.tell(**AGREE) == AGREED


@both_boards
def test_a_request_that_must_fail_anyway_asks_for_no_pin(board):
    host = PinHost(board)
    for request, error in [
        ({"load_signer": {"slot": 3}}, "SLOT_EMPTY"),
        ({"load_signer": {"slot": 1}}, "KEY_TYPE"),
        ({"load_signer": {"slot": 8}}, "NO_SUCH_SLOT"),
        ({"delete_slot": 3}, "SLOT_EMPTY"),
        (put(0, KEYS[0]), "SLOT_OCCUPIED"),
    ]:
        assert host.tell(**request) == error


@both_boards
def test_without_one_there_is_nothing_to_describe_try_or_remove(board):
    host = PinHost(board, Store(KEYS))
    assert host.pin().SerializeToString() == b""
    assert (host.unlock(RIGHT), host.tell(remove_pin={})) == ("STATE", "STATE")
    assert host.machine.flash.steps == 0


# ---- Tries ----


@both_boards
def test_eight_wrong_tries_block_it_across_resets(board):
    host = PinHost(board)
    for left in reversed(range(8)):
        assert host.unlock(WRONG) == "PIN_WRONG"
        if left % 3 == 0:
            host.reset()
        assert host.pin().tries_left == left
    steps = host.machine.flash.steps
    assert [host.unlock(key) for key in (RIGHT, WRONG)] == ["PIN_BLOCKED"] * 2
    for request, _ in GUARDED:
        assert host.tell(**request) == "PIN_NEEDED"
    assert host.machine.flash.steps == steps


@both_boards
def test_the_last_try_restores_them_all_if_it_is_right(board):
    host = PinHost(board, replace(LOCKED, log=TRY * 7))
    assert host.unlock(RIGHT) == "done"
    host.reset()
    assert host.pin().tries_left == 8


@both_boards
def test_every_byte_of_the_key_counts(board):
    host = PinHost(board)
    for at in 0, 15, 31:
        assert host.unlock(RIGHT[:at] + bytes([RIGHT[at] ^ 0x80]) + RIGHT[at + 1 :]) == "PIN_WRONG"


@both_boards
def test_a_repeated_try_is_free(board):
    host = PinHost(board)
    frame = host.frame(**host.unlocking(WRONG))

    def again():
        steps = host.machine.flash.steps
        (reply,) = host.raw(frame)
        return outcome(reply), host.machine.flash.steps > steps

    assert again() == ("PIN_WRONG", True)
    assert again() == ("PIN_WRONG", False)  # the stored reply
    for lose_the_reply in ENDINGS["hello"], ENDINGS["reset"], PinHost.pin:
        lose_the_reply(host)
        assert again() == ("STATE", False)
    assert host.pin().tries_left == 7
    assert host.unlock(RIGHT) == "done"
    assert again() == ("STATE", False)
    host.unlock(RIGHT)
    assert host.tell(set_pin=SET_PIN) == "done"  # which starts the log afresh
    assert again() == ("STATE", False)
    assert host.pin().tries_left == 8


@both_boards
def test_a_right_key_with_another_attempt_is_not_judged(board):
    host = PinHost(board)
    attempt = host.pin().attempt
    for other in 0, attempt - 1, attempt + 1:
        assert host.tell(unlock={"key": RIGHT, "attempt": other}) == "STATE"
    assert not host.pin().unlocked
    assert host.machine.flash.steps == 0


@both_boards
def test_a_field_of_the_wrong_length_changes_nothing(board):
    host = PinHost(board, Store(KEYS))
    for name, value in SET_PIN.items():
        for wrong in b"", value[:-1], value + b"x":
            (reply,) = host.raw(host.frame(set_pin=SET_PIN | {name: wrong}))
            assert outcome(reply) in ("LENGTH", "MALFORMED"), name
    assert host.machine.flash.steps == 0

    host = PinHost(board)
    for wrong in b"", RIGHT[:-1], RIGHT + b"x":
        (reply,) = host.raw(host.frame(**host.unlocking(wrong)))
        assert outcome(reply) in ("LENGTH", "MALFORMED")
    assert host.machine.flash.steps == 0


# ---- How long it stays unlocked ----


@both_boards
def test_what_locks_it_again(board):
    host = PinHost(board)
    for name, end in {
        **ENDINGS,
        "a wrong try": lambda host: host.unlock(WRONG),
        "a past attempt": lambda host: host.ask(unlock={"key": RIGHT}),
        "a failed set_pin": lambda host: host.ask(set_pin={}),
    }.items():
        assert host.unlock(RIGHT) == "done"
        assert host.pin().unlocked
        end(host)
        assert host.tell(**AGREE) == "PIN_NEEDED", name


@both_boards
def test_what_does_not(board):
    host = PinHost(board)
    host.unlock(RIGHT)
    assert host.tell(set_baud=115200) == "done"
    assert host.tell(finish={}) == "STATE"
    assert host.tell(load_signer={"slot": 1}) == "KEY_TYPE"
    assert host.tell() == "UNSUPPORTED"
    assert outcome(*host.raw(b"noise\0")) == "DAMAGED_FRAME"
    for _ in range(2):
        host.machine.idle(9.9)
        assert host.tell(**AGREE) == AGREED


@both_boards
def test_noise_does_not_postpone_the_timeout(board):
    host = PinHost(board)
    host.unlock(RIGHT)
    for _ in range(2):
        host.machine.idle(5.1)
        host.raw(b"noise\0")
    assert host.tell(**AGREE) == "PIN_NEEDED"


@both_boards
def test_it_opens_only_the_pin_that_was_tried(board):
    """Forks of a sim share their flash. A key sealed under the old store key would be lost."""
    host = PinHost(board)
    host.unlock(RIGHT)
    host.machine.flash.restore(Store(KEYS, Pin(NEW), generation=2).flash())
    assert not host.pin().unlocked
    assert host.tell(**put(3, KEYS[2])) == "PIN_NEEDED"


# ---- Setting, changing and removing it ----


@both_boards
def test_each_pin_has_its_own_store_key_and_the_keys_stay(board):
    host = PinHost(board)
    host.unlock(RIGHT)
    assert host.tell(set_pin=SET_PIN) == "done"
    assert host.tell(**AGREE) == AGREED
    changed = stored(host, NEW)
    assert (changed.keys, changed.pin.salt) == (KEYS, SET_PIN["salt"])
    assert changed.pin.store_key != PIN.store_key
    assert (host.unlock(RIGHT), host.unlock(NEW)) == ("PIN_WRONG", "done")
    assert host.tell(remove_pin={}) == "done"
    assert (stored(host).keys, stored(host).pin) == (KEYS, None)


def store_key_from(board, noise_seed, entropy):
    host = PinHost(board, Store())
    host.machine.noise.read = random.Random(noise_seed).randbytes
    assert host.tell(set_pin=SET_PIN | {"entropy": entropy}) == "done"
    return stored(host, NEW).pin.store_key


def test_the_store_key_comes_from_the_host_and_the_generator():
    sources = [(1, WRONG), (1, WRONG), (2, WRONG), (1, RIGHT)]
    keys = [store_key_from("stm32f407", *each) for each in sources]
    assert keys[0] == keys[1]
    assert len(set(keys)) == 3


def test_without_a_generator_it_comes_from_the_host_alone():
    assert store_key_from("nucleo-f411re", 1, WRONG) == WRONG


def test_a_sick_generator_sets_no_pin_and_changes_none():
    plain, locked = PinHost(store=Store(KEYS)), PinHost()
    locked.unlock(RIGHT)
    for host in plain, locked:
        host.machine.noise.read, steps = bytes, host.machine.flash.steps  # stuck at zero
        assert host.tell(set_pin=SET_PIN) == "RANDOMNESS"
        assert host.machine.flash.steps == steps
    assert plain.tell(**AGREE) == AGREED
    assert locked.tell(**AGREE) == "PIN_NEEDED"
    assert (locked.unlock(RIGHT), locked.tell(remove_pin={})) == ("done", "done")


def test_a_hardened_key_is_not_sealed_by_a_board_that_cannot_harden():
    hardened = PinHost("nucleo-f411re", Store({0: replace(KEYS[0], flags=HARDENED)}))
    assert hardened.tell(set_pin=SET_PIN) == "UNSUPPORTED"
    asked = PinHost("nucleo-f411re", Store(KEYS))
    assert asked.tell(set_pin=SET_PIN, hardened=True) == "UNSUPPORTED"
    assert hardened.machine.flash.steps == asked.machine.flash.steps == 0


def test_without_its_core_an_fpga_board_seals_no_x448_key():
    """Sealing needs the public key. All that the processor computes still works."""
    host = PinHost(elf=firmware_path("fpga-small"))
    assert host.ask(describe_slot=1).slot.public_key == KEYS[1].public_key
    for request in USES[1][0], put(3, KEYS[1]), {"set_pin": SET_PIN}:
        assert host.unlock(RIGHT) == "done"
        steps = host.machine.flash.steps
        assert host.tell(**request) == "NO_CORE"
        assert host.machine.flash.steps == steps
    assert host.unlock(RIGHT) == "done"
    assert (host.tell(**AGREE), host.tell(remove_pin={})) == (AGREED, "done")
    assert stored(host).keys == KEYS
