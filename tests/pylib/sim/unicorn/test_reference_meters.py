"""The cycle model agrees with the reference meters: for a call, and as the firmware reports it."""

import contextlib
import functools

import pytest

from gold448.bench.device import count_request
from gold448.device.conversation import Conversation
from gold448.firmware.shipped import firmware_path
from gold448.sim.flashtiming import CHIPS
from gold448.sim.unicorn.cycles import fetch, waits
from gold448.sim.unicorn.meter import Meter
from support import reference_meters

slow = pytest.mark.slow
F407, F411 = "stm32f407", "nucleo-f411re"
FLASH_INTERFACE, ACR = 0x4002_3C00, 0x00
PRFTEN, ICEN, DCEN = 1 << 8, 1 << 9, 1 << 10


def close_to(cycles):
    """The model leaves out unaligned data, and a request adds the firmware's dispatch."""
    return pytest.approx(cycles, rel=0.005)


@functools.cache
def reference(elf, name):
    """An operation's cycles by chip."""
    call = reference_meters.calls(Meter(elf))[name]
    return reference_meters.load("m4flash").FlashMeter(elf).from_flash(*call)


def ours(elf, name):
    meter, found = Meter(elf), {}
    call = reference_meters.calls(meter)[name]
    for chip, conditions in CHIPS.items():
        meter.flash = conditions.timing
        found[chip] = meter.call(*call).cycles
    return found


def connected(options=""):
    return contextlib.closing(Conversation.open(f"sim:{options}"))


@slow
@pytest.mark.parametrize("slow_sram", [False, True])
def test_cycles_and_stack_at_zero_wait_states(slow_sram):
    elf = firmware_path(F407, "fast")
    theirs = reference_meters.load("m4cycles").Meter(elf, slow_sram)
    meter = Meter(elf, slow_sram=slow_sram)
    for call in reference_meters.calls(meter).values():
        expected, actual = theirs.call(*call), meter.call(*call)
        assert actual.cycles == pytest.approx(expected.cycles, rel=0.001)
        assert actual.stack == expected.stack


@slow
@pytest.mark.parametrize(
    ("profile", "name"),
    [
        ("small-cache", "ed448_keygen"),
        ("small-cache", "x448"),
        ("small-cache", "ed448_sign"),
        ("small-cache", "ed448_verify"),
        ("small-cache", "x25519"),
        ("fast", "x448"),
    ],
)
def test_a_call_on_each_chip(profile, name):
    elf = firmware_path(F407, profile)
    assert ours(elf, name) == pytest.approx(reference(elf, name), rel=0.001)


@slow
@pytest.mark.parametrize(
    ("board", "mhz", "chip", "names"),
    [
        (F407, 168, "f407", ["x448", "ed448_keygen", "ed448_sign", "ed448_verify"]),
        (F407, 24, "zero", ["x448", "ed448_keygen", "ed448_sign", "ed448_verify"]),
        (F411, 100, "f411", ["ed448_sign"]),
        (F411, 24, "zero", ["ed448_sign"]),
    ],
)
def test_the_firmwares_counter_at_each_clock(board, mhz, chip, names):
    # These come first, since a board that is left waiting goes back to its usual clock.
    expected = {name: reference(firmware_path(board), name)[chip] for name in names}
    with connected(f"board={board}") as device:
        device.set_clock(mhz * 1_000_000)
        assert {name: count_request(device, name) for name in names} == close_to(expected)


@slow
def test_the_counter_follows_each_field_of_the_access_control_register():
    m4flash, elf = reference_meters.load("m4flash"), firmware_path()
    usual = m4flash.CHIPS["f407"]
    chips = {
        7 | PRFTEN | ICEN | DCEN: usual._replace(waits=7),
        5 | ICEN | DCEN: usual._replace(prefetch=False),
        5 | PRFTEN | DCEN: usual._replace(code_cache=0),
        5 | PRFTEN | ICEN: usual._replace(data_cache=0),
    }
    call = reference_meters.calls(Meter(elf))["ed448_keygen"]
    expected = m4flash.FlashMeter(elf).from_flash(*call, chips=chips)
    with connected() as device:
        as_shipped = count_request(device, "ed448_keygen")
        for value in chips:
            device.channel.port.machine.peripherals[FLASH_INTERFACE].write(ACR, value)
            assert count_request(device, "ed448_keygen") == close_to(expected[value]) != as_shipped


def test_forgetting_visits_changes_no_count(monkeypatch):
    meter = Meter(firmware_path(), CHIPS["g431"].timing)
    call = "gold448_fe_invert", bytes(60), bytes(range(56)) + bytes(4)
    remembered = meter.call(*call).cycles
    monkeypatch.setattr(waits, "_MAX_VISITS", 7)
    assert meter.call(*call).cycles == remembered


@slow
@pytest.mark.parametrize(
    ("method", "wrong"),
    [("read_data", lambda self: None), ("_read_code", lambda self, line, time: time)],
    ids=["data never waits", "code never waits"],
)
def test_a_planted_error_is_noticed(method, wrong, monkeypatch):
    expected = reference(firmware_path(), "ed448_keygen")
    monkeypatch.setattr(fetch._FetchUnit, method, wrong)
    found = ours(firmware_path(), "ed448_keygen")
    assert found["zero"] == close_to(expected["zero"])
    assert found["f407"] != close_to(expected["f407"])
    assert found["g431"] != close_to(expected["g431"])
    with connected() as device:
        assert count_request(device, "ed448_keygen") != close_to(expected["f407"])
