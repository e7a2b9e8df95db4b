"""The STM32F4 drivers in the sim, also with hardware that lets them down."""

import pytest

from gold448.sim.unicorn.chips.stm32f4.clocks import Rcc
from gold448.sim.unicorn.chips.stm32f4.flash_controller import FlashController
from gold448.sim.unicorn.chips.stm32f4.usart import Usart
from support.raw_host import RawHost, outcome

MHZ = 1_000_000
RCC, RCC_CR, RCC_PLLCFGR = 0x4002_3800, 0x00, 0x04
HSERDY, PLLRDY, PLLSRC = 1 << 17, 1 << 25, 1 << 22
FLASH_ACR, FLASH_CR = 0x00, 0x10
DCEN, DCRST, LOCK = 1 << 10, 1 << 12, 1 << 31
USART_SR = 0x00
ORE, RXNE = 1 << 3, 1 << 5


def start(board="stm32f407"):
    host = RawHost(board)
    host.machine.wire.baudrate = 115200
    host.raw(b"")
    return host


def speed(host):
    """The true clock, which the firmware must report, and the flash wait states."""
    assert host.ask(hello={}).info.clock_hz == host.machine.clock_hz
    return host.machine.clock_hz / MHZ, host.machine.peripherals[RCC].wait_states


def never_ready(monkeypatch, flag):
    read = Rcc.read
    monkeypatch.setattr(Rcc, "read", lambda rcc, at: read(rcc, at) & ~(flag * (at == RCC_CR)))


@pytest.mark.parametrize(
    ("board", "mhz", "waits"), [("stm32f407", 168, 5), ("nucleo-f411re", 100, 3)]
)
def test_both_speeds(board, mhz, waits):
    host = start(board)
    assert speed(host) == (mhz, waits)
    rcc = host.machine.peripherals[RCC]
    assert rcc.read(RCC_PLLCFGR) & PLLSRC
    assert host.tell(set_clock_hz=25 * MHZ) != "done"
    assert host.tell(set_clock_hz=24 * MHZ) == "done"
    assert (rcc.hclk, rcc.wait_states) == (24 * MHZ, 0)
    assert host.tell(set_clock_hz=mhz * MHZ) == "done"
    assert speed(host) == (mhz, waits)


@pytest.mark.slow
def test_without_its_crystal_the_pll_runs_from_the_internal_clock(monkeypatch):
    never_ready(monkeypatch, HSERDY)
    host = start()
    assert speed(host) == (168, 5)
    assert not host.machine.peripherals[RCC].read(RCC_PLLCFGR) & PLLSRC


@pytest.mark.slow
def test_without_its_pll_the_board_answers_but_makes_no_key(monkeypatch):
    never_ready(monkeypatch, PLLRDY)
    host = start()
    assert speed(host)[0] == 16
    reply = host.ask(store_key={"slot": 0, "type": "KEY_TYPE_ED448", "entropy": bytes(32)})
    assert "randomness" in outcome(reply).lower()


@pytest.mark.parametrize("board", ["stm32f407", "nucleo-f411re"])
def test_each_flash_step_ends_locked_and_with_a_fresh_data_cache(board, monkeypatch):
    host, write, seen = start(board), FlashController.write, []

    def spy(controller, offset, value):
        if offset == FLASH_ACR:
            seen.append(value & (DCEN | DCRST))
        elif offset == FLASH_CR and value & LOCK:
            seen.append(LOCK)
        write(controller, offset, value)

    monkeypatch.setattr(FlashController, "write", spy)
    key = {"slot": 0, "type": "KEY_TYPE_X448", "secret": bytes(range(56))}
    assert host.tell(store_key=key) == "slot"
    assert host.tell(delete_slot=0) == "done"
    assert host.machine.flash.steps > 0
    assert seen == [LOCK, 0, DCRST, 0, DCEN] * host.machine.flash.steps
    assert host.machine.restarts == 0


def test_an_overrun_is_cleared_even_when_no_byte_is_waiting(monkeypatch):
    host, read, overrun = start(), Usart.read, [ORE]

    def overrun_until_read(usart, offset):
        if not overrun:
            return read(usart, offset)
        if offset == USART_SR:
            return read(usart, offset) & ~RXNE | ORE
        overrun.clear()
        return 0

    monkeypatch.setattr(Usart, "read", overrun_until_read)
    assert host.tell(hello={}) == "info"
    assert not overrun
