"""The library keeps its cycles, stack and flash in each profile. Model counts are exact."""

import functools
import random

import pytest

import buildsys
from gold448.bench import metering
from gold448.firmware.elf import Elf
from gold448.firmware.export import export_sources
from gold448.firmware.profiles import SMALL_CACHE
from gold448.firmware.shipped import boards, firmware_path, profiles
from gold448.sim.flashtiming import CHIPS
from gold448.sim.unicorn.meter import Meter
from support.building import ARM_COMPILERS, ARM_LINKERS, quietly
from support.campaigns import sampled
from support.raw_host import RawHost

STACK = {
    "x448": 1250,
    "x448_public": 2500,
    "ed448_keygen": 2500,
    "ed448_sign": 2500,
    "ed448_verify": 6500,
    "x25519": 700,
    "x25519_public": 700,
}
# Thousands of cycles, for the operations in the order above.
CYCLES = {
    ("fast", "zero"): (1910, 560, 574, 613, 1740, 415, 415),
    ("small-cache", "f407"): (2210, 696, 712, 755, 1970, 475, 475),
    ("small-cache", "g431"): (2350, 800, 824, 883, 2180, 481, 481),
}
SLACK = 0.02  # A count this far below its budget is a broken measurement, or a stale budget.
OTHER_BUILDS = 1.02  # what another compiler, C library and layout may add
LIBRARY_BYTES = 64_000  # without X25519
X25519_BYTES = {"fast": 5_700, "small-cache": 3_600}

PROFILES = sorted({profile for profile, _ in CYCLES})
CURVE448 = ("x448", "ed448_sign", "ed448_verify")
HEADLINE = (*CURVE448, "x25519")


def budget(profile, chip, name):
    return 1000 * dict(zip(STACK, CYCLES[profile, chip], strict=True))[name]


@functools.cache
def shipped_meter(profile):
    """Shared, so that each instruction is decoded once."""
    return Meter(firmware_path(profile=profile))


def marks(chip, name):
    """Verification is counted for eight keys, which takes seconds with wait states."""
    return [pytest.mark.slow] * (name == "ed448_verify" and chip != "zero")


@pytest.mark.parametrize(
    ("profile", "chip", "name"),
    [
        pytest.param(profile, chip, name, marks=marks(chip, name))
        for profile, chip in CYCLES
        for name in STACK
    ],
)
def test_operation(profile, chip, name):
    meter = shipped_meter(profile)
    meter.flash = CHIPS[chip].timing
    cost = metering.measure(meter, name)
    assert (1 - SLACK) * budget(profile, chip, name) < cost.cycles <= budget(profile, chip, name)
    assert 0 < cost.stack <= STACK[name]


@pytest.mark.slow
@pytest.mark.parametrize("profile", PROFILES)
def test_slow_sram_adds_little(profile):
    usual, slow = (Meter(firmware_path(profile=profile), slow_sram=on) for on in (False, True))
    for name in HEADLINE:
        ratio = metering.measure(slow, name, 1).cycles / metering.measure(usual, name, 1).cycles
        assert 1 < ratio < 1.02, name


@pytest.mark.parametrize("slow_sram", [False, True])
def test_keccak(slow_sram):
    meter = Meter(firmware_path(profile="fast"), slow_sram=slow_sram)
    assert 9_000 < metering.keccak_cycles(meter) <= 10_000


def library_functions(meter):
    """Name the library's functions that are in the image."""
    names = (name for name in meter.program.names() if name.startswith("gold448_"))
    own = (name for name in names if not name.startswith("gold448_server_"))
    return [name for name in own if meter.program.find(name).is_code]


@pytest.mark.parametrize("profile", PROFILES)
def test_flash(profile):
    meter = shipped_meter(profile)
    others = [name for name in library_functions(meter) if "25519" not in name]
    assert 38_000 < meter.program.flash(*others) <= LIBRARY_BYTES
    assert 2_000 < meter.program.flash("gold448_x25519") <= X25519_BYTES[profile]


@pytest.mark.parametrize("profile", PROFILES)
def test_the_library_has_no_static_ram(profile, tmp_path):
    def static_ram(*extra):
        elf = Elf(buildsys.arm_library(buildsys.Variant().with_profile(profile), extra=extra))
        return sum(section.size for section in elf.sections if section.is_writable)

    planted = tmp_path / "planted.c"
    planted.write_text("int counter;\n")
    assert (static_ram(), static_ram(planted)) == (0, 4)


@pytest.mark.slow
@pytest.mark.parametrize("board", [board for board in boards() if len(profiles(board)) > 1])
def test_a_boards_default_profile_is_the_fastest_at_its_clock(board):
    host = RawHost(board)
    host.ask(hello={})  # By now the firmware has set its clock and its flash up.
    default, *others = (
        Meter(firmware_path(board, profile), host.machine.flash_timing)
        for profile in profiles(board)
    )
    for name in CURVE448:
        best_other = min(metering.measure(meter, name, 1).cycles for meter in others)
        assert metering.measure(default, name, 1).cycles < best_other, name


# A cache is a cliff, so the counts must not hang on where the shipped image has its code.
CPU = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=soft"]
# Where the library starts, and the order of its objects.
LAYOUTS = {
    0x0800_0000: sorted,
    0x0800_4004: lambda objects: sorted(objects, reverse=True),
    0x0802_020A: lambda objects: random.Random(1).sample(sorted(objects), len(objects)),
}
SCRIPT = """
SECTIONS {{
    .text {page:#x} : {{ . += {offset}; *(.text .text.*) *(.rodata .rodata.*) }}
    /DISCARD/ : {{ *(.ARM.exidx*) }}
}}
"""


@pytest.fixture(scope="module")
def export_objects(tmp_path_factory):
    @functools.cache
    def compiled_by(compiler):
        folder = tmp_path_factory.mktemp(compiler)
        export_sources(folder / "gold448")
        flags = [SMALL_CACHE.optimize, f"-D{SMALL_CACHE.macro}"]
        flags += ["-ffunction-sections", "-fdata-sections"]
        sources = folder.glob("gold448/src/*.[cS]")
        quietly(*ARM_COMPILERS[compiler], *CPU, *flags, "-c", *sources, cwd=folder)
        return list(folder.glob("*.o"))

    return compiled_by


def link(objects, compiler, address, folder):
    """Link as a user would, with newlib's memcpy and memset."""
    script, elf = folder / "link.ld", folder / "user.elf"
    script.write_text(SCRIPT.format(page=address & ~0xFF, offset=address & 0xFF))
    runtime = [
        quietly("arm-none-eabi-gcc", *CPU, f"-print-file-name={name}").strip()
        for name in ("libc.a", "libgcc.a")
    ]
    roots = [f"--undefined={name}" for name in buildsys.device.kept_functions()]
    options = ["--gc-sections", "-e", "gold448_x448", *roots, "-T", script, "-o", elf]
    quietly(ARM_LINKERS[compiler], *options, *LAYOUTS[address](objects), *runtime)
    return elf


@pytest.mark.slow
@pytest.mark.parametrize("address", sampled(LAYOUTS, 0x0802_020A), ids=hex)
@pytest.mark.parametrize("compiler", ARM_COMPILERS)
def test_small_cache_in_other_peoples_builds(export_objects, compiler, address, tmp_path):
    meter, over = Meter(link(export_objects(compiler), compiler, address, tmp_path)), {}
    for chip in "f407", "g431":
        meter.flash = CHIPS[chip].timing
        for name in HEADLINE:
            cost = metering.measure(meter, name)
            most = OTHER_BUILDS * budget(SMALL_CACHE.name, chip, name)
            if cost.cycles > most or cost.stack > STACK[name]:
                over[chip, name] = cost.cycles, cost.stack
    assert over == {}
