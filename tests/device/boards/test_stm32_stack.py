"""The store's requests hold every record on the stack, and must leave room in each image."""

from dataclasses import replace

import pytest
from unicorn import UC_HOOK_CODE, arm_const

from gold448.firmware.elf import Elf
from gold448.firmware.shipped import firmware_path, settings
from support.boards import STM32
from support.campaigns import sampled
from support.pin_host import KEYS, PIN, RIGHT, SET_PIN, PinHost
from support.store_format import HARDENED, MARKS, PASS, Store
from support.store_host import put

IMAGES = [f"{board}/{profile}" for board in STM32 for profile in settings(board)["profiles"]]
PAINT, SPARE = b"\xa5", 2048


def depth(host, elf, request):
    """The bytes of stack that a request writes, seen just before the firmware scrubs them."""
    cpu, board, seen = host.machine.cpu, host.machine.board, []
    limit, size = board.ram.start, settings(board.name)["stack"]  # The stack is lowest in RAM.
    cpu.mem_write(limit, PAINT * (cpu.reg_read(arm_const.UC_ARM_REG_SP) - limit))
    scrub = Elf(elf, None).find("board_scrub").address

    def look(*_):
        seen.append(len(bytes(cpu.mem_read(limit, size)).lstrip(PAINT)))

    hook = cpu.hook_add(UC_HOOK_CODE, look, None, scrub, scrub)
    cpu.ctl_flush_tb()
    assert not host.ask(**request).HasField("error")
    cpu.hook_del(hook)
    return seen[0]


@pytest.mark.slow
@pytest.mark.parametrize("image", sampled(IMAGES, "stm32f407/small-cache", "stm32f407/fast"))
def test_the_deepest_requests_leave_room(image):
    board, profile = image.split("/")
    elf, mode = firmware_path(board, profile), {"hardened": board == "stm32f407"}
    keys = {n: replace(KEYS[n % 2], flags=HARDENED * mode["hardened"]) for n in range(8)}
    host = PinHost(board, Store(keys, PIN, log=PASS * MARKS), elf)  # so that unlocking compacts
    requests = [
        host.unlocking(RIGHT),
        {"set_pin": SET_PIN, **mode},
        put(0, KEYS[0], replace=True) | mode,
        put(1, KEYS[1], replace=True) | mode,
        put(2, KEYS[2], replace=True),
        {"remove_pin": {}},
    ]
    depths = [depth(host, elf, request) for request in requests]
    assert min(depths) > 8 * 192, "it missed the records"
    assert max(depths) <= settings(board)["stack"] - SPARE
