"""No stretched PIN, pad or sealed secret stays in RAM, nor the store key once the store locks."""

import random
from dataclasses import replace

import pytest
from Crypto.Util.strxor import strxor

from gold448.firmware.elf import Elf
from gold448.firmware.shipped import firmware_path
from support.boards import STM32
from support.patched_elf import patched_elf
from support.pin_host import ENDINGS, KEYS, NEW, PIN, RIGHT, SET_PIN, WRONG, PinHost, both_boards
from support.store_format import TOUCH, Key, Pin, Store, read
from support.store_host import put

NO_SCRUB = {"board_scrub": b"\x70\x47"}  # bx lr


def agreeing(slot):
    return {"x25519_exchange": {"key": {"slot": slot}, "peer": b"\x09" * 32}}


def conversation(host, right, wrong, new, key):
    """Make each request about the PIN or a sealed key, refused and not. Yield after each."""
    set_pin = SET_PIN | {"key": new}
    for request, answer in [
        ({"describe_slot": 0}, "slot"),
        (agreeing(0), "PIN_NEEDED"),
        (put(2, key), "PIN_NEEDED"),
        ({"set_pin": set_pin}, "PIN_NEEDED"),
        ({"remove_pin": {}}, "PIN_NEEDED"),
        ({"unlock": {"key": right}}, "STATE"),
        (right[:-1], "LENGTH"),
        (wrong, "PIN_WRONG"),
        (right, "done"),
        ({"describe_slot": 0}, "slot"),
        (agreeing(0), "shared_secret"),
        (agreeing(1), "TOUCH_NEEDED"),
        ({"load_signer": {"slot": 0}}, "KEY_TYPE"),
        (put(2, key), "slot"),
        ({"delete_slot": 2}, "done"),
        ({"set_pin": set_pin | {"salt": b""}}, "LENGTH"),
        (right, "done"),
        ({"set_pin": set_pin}, "done"),
        ({"remove_pin": {}}, "done"),
        ({"set_pin": set_pin}, "done"),
        ({"erase_store": {}}, "done"),
    ]:
        fields = host.unlocking(request) if isinstance(request, bytes) else request
        assert host.tell(**fields) == answer, list(fields)
        yield f"{next(iter(fields))}: {answer}"


def start(board, pin, key, elf=None):
    host = PinHost(board, Store({0: key, 1: replace(key, flags=TOUCH)}, pin), elf)
    host.machine.noise.read = random.Random(1).randbytes
    return host


def pads(store):
    """Each is a ciphertext XOR its secret."""
    found = strxor(store.pin.cell()[16:48], store.pin.store_key)
    for slot, key in store.keys.items():
        found += strxor(key.record(slot, store.pin.store_key)[96:128], key.secret)
    return found


def scan(board, elf=None):
    host, past = start(board, PIN, KEYS[2], elf), set()
    secrets = {RIGHT, WRONG, NEW, KEYS[2].secret}
    for step in conversation(host, RIGHT, WRONG, NEW, KEYS[2]):
        flash = host.machine.flash.snapshot()
        store = read(flash, RIGHT if PIN.salt in flash else NEW)
        if store and store.pin:
            past.add(store.pin.store_key)
            secrets.add(pads(store))
        assert not host.holds(b"".join(secrets)), step
        held = {key for key in past if host.holds(key)}
        assert held == ({store.pin.store_key} if host.pin().unlocked else set()), step


@both_boards
def test_after_each_request(board):
    scan(board)


@both_boards
def test_the_store_key_goes_with_the_session(board):
    host = PinHost(board)
    for name, end in {**ENDINGS, "a wrong try": lambda host: host.unlock(WRONG)}.items():
        host.unlock(RIGHT)
        assert host.holds(PIN.store_key), "the scan is blind"
        end(host)
        assert not host.holds(PIN.store_key + RIGHT), name


def test_after_a_failure_between_unsealing_and_sealing():
    host = PinHost()
    host.unlock(RIGHT)
    host.machine.noise.read = bytes  # stuck at zero
    assert host.tell(set_pin=SET_PIN) == "RANDOMNESS"
    secrets = [NEW, SET_PIN["entropy"], PIN.store_key, *(key.secret for key in KEYS.values())]
    assert not host.holds(b"".join(secrets))


def compare(board, elf):
    """A scan misses what is derived, such as a sponge's state. Two runs would differ in that."""
    symbols = Elf(elf, None)
    kept = [symbols.find(name) for name in ("gold448_server_state", "session")]

    def contents(host):
        memory, registers = host._contents()
        memory = bytearray(memory)
        for symbol in kept:  # the last reply, and the store key
            at = symbol.address - host.machine.board.ram.start
            memory[at : at + symbol.size] = bytes(symbol.size)
        return memory, registers

    def run(seed):
        right, wrong, new, store_key, secret = map(random.Random(seed).randbytes, [32] * 5)
        host = start(board, Pin(right, store_key=store_key), Key(secret), elf)
        steps = conversation(host, right, wrong, new, Key(secret))
        return [(step, contents(host)) for step in steps]

    return [step for (step, one), (_, other) in zip(run(1), run(2), strict=True) if one != other]


@pytest.mark.slow
@pytest.mark.parametrize("board", STM32)
def test_all_else_in_ram_and_the_registers_is_the_same_whatever_the_secrets(board):
    assert compare(board, firmware_path(board)) == []


@pytest.mark.slow
def test_both_checks_catch_an_image_that_does_not_scrub_its_stack(tmp_path):
    elf = patched_elf(tmp_path / "untidy.elf", NO_SCRUB)
    with pytest.raises(AssertionError, match="holds"):
        scan("stm32f407", elf)
    assert "unlock: PIN_WRONG" in compare("stm32f407", elf)
