"""-DGOLD448_RAM_SECTION moves the assembly, and only what is called, to memory that never waits."""

import re

import pytest

from buildsys import ROOT, Variant
from buildsys.device import kept_functions
from buildsys.library import library_objects
from buildsys.toolchain import cortex_m
from gold448.bench import metering
from gold448.firmware.elf import Elf
from gold448.firmware.profiles import PROFILES
from gold448.sim.flashtiming import CHIPS
from gold448.sim.unicorn.meter import Meter
from support.building import ARM_COMPILERS, quietly, refusal

pytestmark = pytest.mark.slow

CCM, CCM_SIZE = 0x1000_0000, 10 * 1024  # on an STM32G431
SCRIPT = f"""
MEMORY {{
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 128K
    CCM (rwx) : ORIGIN = {CCM:#x}, LENGTH = 64K
}}
SECTIONS {{
    .text : {{ *(.text .text.*) *(.rodata .rodata.*) }} > FLASH
    .ccm : {{ *(.RamFunc) }} > CCM AT > FLASH
    /DISCARD/ : {{ *(.ARM.exidx*) }}
}}
"""
X448 = ["gold448_x448"]
X448_AND_ED448 = [*X448, "gold448_ed448_key_init", "gold448_ed448_sign", "gold448_ed448_verify"]


def linked(folder, compiler, profile, functions, defines=("GOLD448_RAM_SECTION=.RamFunc",)):
    variant = Variant(compiler, defines=defines).with_profile(profile)
    tools, script = cortex_m(variant, "cortex-m4"), folder / "link.ld"
    script.write_text(SCRIPT)
    objects = library_objects(tools, "cS", [variant.root / "device/boards/memory.c"])
    roots = [f"--undefined={name}" for name in functions]
    return tools.link("ram.elf", ["-e", functions[0], *roots, "-T", script, *objects])


def in_ram(elf):
    return sum(section.size for section in Elf(elf).sections if section.name == ".ccm")


def cycles(elf, name):
    return metering.measure(Meter(elf, CHIPS["g431"].timing), name, 1).cycles


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_fast_x448_fits_the_ccm_and_hardly_waits(compiler, tmp_path):
    elf = linked(tmp_path, compiler, "fast", X448)
    assert CCM_SIZE / 2 < in_ram(elf) <= CCM_SIZE
    assert cycles(elf, "x448") <= 1_950_000


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_small_caches_x448_and_ed448_fit_the_ccm(compiler, tmp_path):
    elf = linked(tmp_path, compiler, "small-cache", X448_AND_ED448)
    assert CCM_SIZE / 2 < in_ram(elf) <= CCM_SIZE
    assert cycles(elf, "ed448_sign") <= 820_000
    assert cycles(elf, "ed448_verify") <= 1_900_000


@pytest.mark.parametrize("profile", PROFILES)
def test_the_assembly_of_both_primes_moves_and_nothing_else(profile, tmp_path):
    elf = linked(tmp_path, "gcc", profile, kept_functions())
    code = {symbol.name: symbol.address for symbol in Elf(elf).symbols if symbol.is_code}
    tools = cortex_m(Variant("gcc").with_profile(profile), "cortex-m4")
    objects = tools.compile(sorted(ROOT.glob("device/kernels/m4/*.S")), [])
    assembly = set(re.findall(r" [Tt] (\w+)", quietly("arm-none-eabi-nm", *objects)))
    moved = {name for name, address in code.items() if address >= CCM}
    assert "gold448_ladder" in moved
    assert moved == assembly & set(code)
    assert cycles(elf, "x25519") > 0  # which checks the result


def test_without_the_macro_nothing_moves(tmp_path):
    elf = linked(tmp_path, "gcc", "fast", X448, defines=())
    assert in_ram(elf) == 0
    assert cycles(elf, "x448") > 3_000_000


def test_cmake_passes_the_section_on(export, tmp_path):
    settings = ["-DGOLD448_RAM_SECTION=.RamFunc", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    quietly("cmake", "-S", export, "-B", tmp_path, *settings)
    assert "-DGOLD448_RAM_SECTION=.RamFunc " in (tmp_path / "compile_commands.json").read_text()


def test_the_cmake_setting_is_no_switch(export, tmp_path):
    said = refusal("cmake", "-DGOLD448_RAM_SECTION=on", "-S", export, cwd=tmp_path)
    assert "GOLD448_RAM_SECTION takes" in said


@pytest.mark.parametrize("value", ["", "=0", "=ON", "=off", "=true"])
@pytest.mark.parametrize("compiler", ARM_COMPILERS)
def test_the_macro_is_no_switch(export, tmp_path, compiler, value):
    flags = [f"-DGOLD448_RAM_SECTION{value}", "-mcpu=cortex-m4", "-c"]
    said = refusal(*ARM_COMPILERS[compiler], *flags, *export.glob("src/*.S"), cwd=tmp_path)
    assert "GOLD448_RAM_SECTION takes" in said


@pytest.mark.parametrize("choice", ["-mcpu=cortex-m0", "-DGOLD448_KERNEL_C32"])
def test_a_build_without_assembly_refuses_the_macro(export, tmp_path, choice):
    flags = ["-DGOLD448_RAM_SECTION=.RamFunc", "-mcpu=cortex-m4", choice, "-c"]
    said = refusal("arm-none-eabi-gcc", *flags, *export.glob("src/*.S"), cwd=tmp_path)
    assert "this build has none" in said
