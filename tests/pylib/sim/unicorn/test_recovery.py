"""Faults and hangs end in a wiped device that answers."""

import pytest
import unicorn

from gold448.firmware.shipped import firmware_path
from gold448.sim.errors import CrashError
from gold448.sim.unicorn.program import Program
from support.boards import CORTEX_M
from support.raw_host import RawHost

SEED = bytes(range(100, 157))
FAILURES = {
    "undefined instruction": "00de",
    "unmapped read": "4ff0c040 0068",  # mov.w r0, #0x60000000; ldr r0, [r0]
    "stack overflow": "ffb4 fde7",  # push {r0-r7}, for ever
    "hang": "fee7",
}


def test_the_scan_sees_a_secret_that_no_restart_wiped():
    host = RawHost()
    plant(host, "stm32f407", "gold448_x448_public", "30bf fde7")  # sleep for ever
    host.machine.wire.to_board.extend(host.frame(x448_public={"secret": SEED[:56]}))
    for _ in range(3):
        host.machine.step()
    assert host.holds(SEED)


def plant(host, board, symbol, code):
    address = Program(firmware_path(board)).find(symbol).address
    host.machine.cpu.mem_write(address, bytes.fromhex(code))
    host.machine.cpu.ctl_flush_tb()


@pytest.mark.parametrize("board", CORTEX_M)
@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_wipes_and_restarts(board, failure):
    host = RawHost(board)
    plant(host, board, "gold448_x448_public", FAILURES[failure])
    for restarts in range(1, 5):  # with answers in between, this is not an image that keeps failing
        assert host.tell(hello={}) == "info"
        assert host.raw(host.frame(x448_public={"secret": SEED[:56]})) == []
        assert host.machine.restarts == restarts
        assert not host.holds(SEED)
    assert host.tell(hello={}) == "info"


def test_a_fault_runs_the_images_own_handler():
    host, blocks = RawHost(), []
    cpu = host.machine.cpu
    handler = int.from_bytes(cpu.mem_read(host.machine.board.flash.start + 12, 4), "little") & ~1
    cpu.hook_add(
        unicorn.UC_HOOK_BLOCK, lambda _, at, *rest: blocks.append(at), None, handler, handler
    )
    plant(host, "stm32f407", "gold448_x448_public", "00de")
    host.raw(host.frame(x448_public={"secret": SEED[:56]}, count_cycles=True))
    assert blocks == [handler]
    assert host.ask(x448_public={}, count_cycles=True).HasField("error")


def test_an_image_that_never_starts():
    host = RawHost()
    plant(host, "stm32f407", "firmware_main", "00de")
    with pytest.raises(CrashError, match="keeps failing: it crashed near 0x80"):
        host.ask(hello={})


@pytest.mark.parametrize("board", CORTEX_M)
def test_an_idle_board_feeds_its_watchdog(board):
    host = RawHost(board)
    host.ask(hello={})
    host.machine.idle(30)
    assert host.machine.restarts == 0


def test_a_busy_loop_runs_the_watchdog_out():
    host = RawHost()
    host.ask(hello={})
    watchdog = host.machine.peripherals[0x4000_3000]
    for offset, value in (0, 0x5555), (4, 0), (8, 500):  # 43 ms
        watchdog.write(offset, value)
    plant(host, "stm32f407", "gold448_x448_public", "0130 fde7")  # count for ever
    assert host.raw(host.frame(x448_public={"secret": SEED[:56]})) == []
    assert host.machine.restarts == 1
