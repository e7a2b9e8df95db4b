"""The cycle model's count does not depend on where Unicorn ends its blocks."""

import struct

import unicorn
from unicorn import arm_const

from gold448.sim.unicorn.cycles.blocks import CycleModel
from gold448.sim.unicorn.cycles.counter import CycleCounter

FLASH, RAM = 0x0800_0000, 0x2000_0000
FROM_FLASH, FROM_RAM, RETURN = 0x6802, 0x680B, 0x4770  # ldr r2, [r0]; ldr r3, [r1]; bx lr
CODE = struct.pack("<6H", FROM_RAM, FROM_FLASH, FROM_FLASH, FROM_FLASH, FROM_RAM, RETURN)


def cycles_at(address):
    cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
    cpu.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M4)
    cpu.mem_map(FLASH, 0x2000)
    cpu.mem_map(RAM, 0x1000)
    cpu.mem_write(address, CODE)
    for name, value in {"R0": FLASH + 0x1000, "R1": RAM, "LR": FLASH | 1}.items():
        cpu.reg_write(getattr(arm_const, f"UC_ARM_REG_{name}"), value)
    counter = CycleCounter(CycleModel(cpu))
    counter.run(address, FLASH, 1000)
    return counter.cycles


def test_loads_cost_the_same_across_a_page_boundary():
    """Once between two reads of flash, and once between one of flash and one of RAM."""
    boundary = FLASH + 0x400
    assert [cycles_at(boundary - 4), cycles_at(boundary - 8)] == [cycles_at(boundary + 16)] * 2
