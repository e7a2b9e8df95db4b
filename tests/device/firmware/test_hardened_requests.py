"""The firmware runs the hardened code when a request or a slot asks, and otherwise refuses."""

import pytest
from elftools.elf.elffile import ELFFile
from unicorn import UC_HOOK_CODE

from gold448.firmware.shipped import firmware_path
from support.pin_host import KEYS, SET_PIN, PinHost
from support.raw_host import RawHost, outcome
from support.store_format import Store, read

SEED, PEER = bytes(range(57)), b"\x05" * 56
PLAIN = ["x448", "x448_public", "ed448_key_init", "ed448_sign", "ed448ph_sign"]
PLAIN += ["ed448_sign_rewind", "ed448_sign_final"]


def watch(host):
    """Return a list that collects the plain and hardened functions as they are entered."""
    entered, cpu = [], host.machine.cpu
    with firmware_path().open("rb") as file:
        table = ELFFile(file).get_section_by_name(".symtab")
        addresses = {symbol.name: symbol["st_value"] & ~1 for symbol in table.iter_symbols()}
    for name in PLAIN + [f"{name}_hardened" for name in PLAIN]:
        at = addresses[f"gold448_{name}"]
        cpu.hook_add(UC_HOOK_CODE, lambda *args: entered.append(args[-1]), name, at, at)
    cpu.ctl_flush_tb()
    return entered


def every_use(ed448, x448):
    load, at = {"id": 99, "load_signer": ed448}, {"operation": 99}
    requests = [{"x448_public": x448}, {"exchange": {"key": x448, "peer": PEER}}]
    requests += [{"ed448_public": ed448}]
    for content in {"message": b"m"}, {"digest": bytes(64)}, {"stream": {}}:
        requests += [load, {"sign": {**at, "content": content}}]
    return [*requests, {"rewind": at}, {"finish": at}]


def answers(host, requests, **mode):
    replies = [host.ask(**request, **mode) for request in requests]
    assert not any(reply.HasField("error") for reply in replies)
    return [getattr(reply, outcome(reply)) for reply in replies]


def store(host, **mode):
    keys = [("KEY_TYPE_ED448", SEED), ("KEY_TYPE_X448", SEED[:56])]
    requests = [{"store_key": {"slot": n, "type": t, "secret": s}} for n, (t, s) in enumerate(keys)]
    return answers(host, requests, **mode)


@pytest.mark.slow
def test_a_request_or_a_slot_selects_the_hardened_code_and_the_answers_stay():
    host, given = RawHost(), every_use({"secret": SEED}, {"secret": SEED[:56]})
    entered = watch(host)
    expected = answers(host, given)
    assert set(entered) == set(PLAIN)

    entered.clear()
    assert answers(host, given, hardened=True) == expected
    assert all(slot.hardened for slot in store(host, hardened=True))
    host.machine.reset()
    assert all(slot.hardened for slot in answers(host, [{"describe_slot": n} for n in (0, 1)]))
    assert answers(host, every_use({"slot": 0}, {"slot": 1})) == expected
    assert set(entered) == {f"{name}_hardened" for name in PLAIN}


@pytest.mark.slow
def test_under_a_pin_too_a_hardened_slot_meets_only_the_hardened_code():
    host = RawHost()
    entered = watch(host)
    answers(host, [{"set_pin": SET_PIN}])
    store(host, hardened=True)
    answers(host, [{"set_pin": SET_PIN}, {"describe_slot": 0}, {"describe_slot": 1}])
    answers(host, every_use({"slot": 0}, {"slot": 1})[:5])
    assert set(entered) == {f"{name}_hardened" for name in PLAIN[:4]}

    host.machine.noise.read = bytes  # stuck at zero
    for request in every_use({"slot": 0}, {"slot": 1})[:4]:
        assert host.tell(**request) == "RANDOMNESS"
    host.ask(hello={})  # A locked store is listed without its secrets.
    assert all(slot.hardened for slot in answers(host, [{"describe_slot": n} for n in (0, 1)]))


@pytest.mark.slow
def test_a_hardened_set_pin_hardens_what_it_can_and_leaves_the_flags():
    host = PinHost(store=Store(KEYS))
    entered = watch(host)
    answers(host, [{"set_pin": SET_PIN}], hardened=True)
    assert entered == ["ed448_key_init_hardened", "x448_public_hardened"]
    assert read(host.machine.flash.snapshot(), SET_PIN["key"]).keys == KEYS


def test_the_flag_is_bit_1_of_the_record():
    host = RawHost()
    store(host, hardened=True)
    assert read(host.machine.flash.snapshot()).keys[0].flags == 2


def test_a_key_that_was_loaded_plainly_cannot_go_on_hardened():
    host = RawHost()
    host.ask(id=99, load_signer={"secret": SEED})
    request = {"operation": 99, "content": {"message": b"m"}}
    assert host.tell(sign=request, hardened=True) == "STATE"


@pytest.mark.parametrize(
    ("board", "error"), [("stm32f407", "RANDOMNESS"), ("nucleo-f411re", "UNSUPPORTED")]
)
def test_without_randomness_no_key_is_used_or_stored(board, error):
    host = RawHost(board)
    host.machine.noise.read = bytes  # stuck at zero
    before = host.machine.flash.snapshot()
    storing = {"store_key": {"type": "KEY_TYPE_ED448", "secret": SEED}}
    for request in [*every_use({"secret": SEED}, {"secret": SEED[:56]})[:4], storing]:
        assert host.tell(**request, hardened=True) == error
    assert host.machine.flash.snapshot() == before
    assert not host.holds(SEED)


def test_a_hardened_slot_does_not_fall_back_when_the_generator_fails():
    host = RawHost()
    store(host, hardened=True)
    host.machine.noise.read = bytes  # stuck at zero
    for request in [*every_use({"slot": 0}, {"slot": 1})[:4], {"describe_slot": 0}]:
        assert host.tell(**request) == "RANDOMNESS"


def test_a_loaded_key_that_changes_in_ram_is_a_fault():
    host = RawHost()
    public = host.ask(id=99, load_signer={"secret": SEED}, hardened=True).public_key
    cpu, ram = host.machine.cpu, host.machine.board.ram
    at = ram.start + bytes(cpu.mem_read(ram.start, len(ram))).index(public)
    cpu.mem_write(at, bytes([public[0] ^ 1]))
    assert host.tell(sign={"operation": 99, "content": {"message": b"m"}}) == "FAULT"
