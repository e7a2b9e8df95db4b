"""The compact profile's flash, each part linked alone with memcpy and memset, and its cycles."""

import pytest

import buildsys
from buildsys import Variant
from gold448.bench import metering
from gold448.firmware.elf import Elf
from gold448.sim.unicorn.meter import Meter
from support import needs


def variant(compiler="zig"):
    return Variant(compiler, optimize="-Os", defines=("GOLD448_COMPACT",))


def linked_alone(functions, compiler):
    elf = Elf(buildsys.arm_library(variant(compiler), only=functions))
    return sum(len(segment.data) for segment in elf.segments)


EVERYTHING = buildsys.device.kept_functions()


@pytest.mark.parametrize("compiler", ["zig", pytest.param("gcc", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("functions", "budget"),
    [
        (["gold448_x448"], 2_560),
        (["gold448_x25519"], 1_800),
        (["gold448_ed448_verify"], 10_240),
        ([name for name in EVERYTHING if "25519" not in name], 15_000),
    ],
    ids=["x448", "x25519", "verify", "all but x25519"],
)
def test_flash(functions, budget, compiler):
    if compiler == "gcc":
        needs.program("arm-none-eabi-gcc")
    size = linked_alone(functions, compiler)
    assert budget / 2 < size <= budget


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "budget"),
    [
        ("x448", 2_836_000),
        ("x25519", 485_000),
        ("ed448_verify", 4_000_000),
        ("ed448_sign", 2_000_000),
    ],
)
def test_cycles(name, budget):
    assert (
        budget / 2 < metering.measure(Meter(buildsys.arm_library(variant())), name).cycles <= budget
    )
