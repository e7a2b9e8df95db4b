"""The shipped STM32F407 image keeps its cycles, stack and flash. Model counts are exact."""

import pytest

import buildsys
from gold448.bench import metering
from gold448.firmware.elf import Elf
from gold448.firmware.shipped import firmware_path
from gold448.sim.unicorn.meter import Meter

# Cycles, which hold with slow SRAM too, and bytes of stack.
BUDGETS = {
    "x448": (2_000_000, 1250),
    "x448_public": (610_000, 2500),
    "ed448_keygen": (625_000, 2500),
    "ed448_sign": (665_000, 2500),
    "ed448_verify": (1_850_000, 6500),
}


@pytest.mark.parametrize("slow_sram", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", BUDGETS)
def test_operation(name, slow_sram):
    cost = metering.measure(
        Meter(firmware_path(), slow_sram=slow_sram), name, 8 if slow_sram else 2
    )
    cycles, stack = BUDGETS[name]
    assert 0.95 * cycles < cost.cycles <= cycles
    assert 0 < cost.stack <= stack


@pytest.mark.parametrize("slow_sram", [False, True])
def test_keccak(slow_sram):
    assert 9_000 < metering.keccak_cycles(Meter(firmware_path(), slow_sram=slow_sram)) <= 10_000


def test_flash():
    meter = Meter(firmware_path())
    assert 38_000 < meter.program.flash(*metering.library_functions(meter)) <= 64_000


def test_the_library_has_no_static_ram(tmp_path):
    def static_ram(*extra):
        sections = Elf(buildsys.arm_library(extra=extra)).sections
        return sum(section.size for section in sections if section.is_writable)

    planted = tmp_path / "planted.c"
    planted.write_text("int counter;\n")
    assert (static_ram(), static_ram(planted)) == (0, 4)
