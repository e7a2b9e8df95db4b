"""Builds the C library alone, for the host or for an emulator to call."""

from collections.abc import Sequence
from pathlib import Path

from . import toolchain
from .common import ordered
from .toolchain import SHIPPED, Toolchain, Variant

BARE = Path(__file__).with_name("bare")


def arm_library(
    variant: Variant = SHIPPED,
    *,
    cpu: str = "cortex-m4",
    extra: Sequence[Path] = (),
    only: Sequence[str] = (),
    runtime: Sequence[Path] = (),
) -> Path:
    """An ELF of the library and `extra` sources, with no firmware, for an emulator to call.

    With `only`, it holds just what those functions need. `runtime` has archives of the compiler's
    own routines, which the Cortex-M0 cannot do without.
    """
    tools = toolchain.cortex_m(variant, cpu)
    objects = library_objects(tools, "cS", [variant.root / "device/boards/memory.c", *extra])
    roots = [f"--undefined={name}" for name in only] or ["--no-gc-sections"]
    return tools.link("library.elf", [*roots, "-T", BARE / "library.ld", *objects, *runtime])


def small_library(
    processor: str,
    variant: Variant = SHIPPED,
    *,
    extra: Sequence[Path] = (),
    only: Sequence[str] = (),
) -> Path:
    """As `arm_library`, for "avr" or "msp430". Variables lie at their addresses in RAM."""
    tools = toolchain.PROCESSORS[processor](variant)
    boards = variant.root / "device/boards"
    objects = library_objects(tools, "cS", [*runtime_sources(boards / processor), *extra])
    roots = [f"--undefined={name}" for name in only] or ["--no-gc-sections"]
    return tools.link("library.elf", [*roots, "-T", BARE / f"{processor}.ld", *objects])


def runtime_sources(processor: Path) -> list[Path]:
    """What a compiler's output may call: the folder's own routines, or else the portable ones."""
    return ordered(processor.glob("runtime/*.[cS]")) or [processor.parent / "memory.c"]


def host_library(variant: Variant = SHIPPED, *, extra: Sequence[Path] = ()) -> Path:
    """A shared library that exports every function, inner ones and those of `extra` too."""
    tools = toolchain.host(variant)
    return tools.link("libgold448.so", ["-shared", *host_objects(tools, extra)])


def host_program(sources: Sequence[Path], variant: Variant = SHIPPED) -> Path:
    """An executable of the library and `sources`, which supply main."""
    tools = toolchain.host(variant)
    return tools.link("program", host_objects(tools, sources))


def bare_linux_program(sources: Sequence[Path], machine: str, variant: Variant = SHIPPED) -> Path:
    """A static executable for qemu-user, with no C library: `sources` supply _start."""
    tools = toolchain.bare_linux(variant, machine)
    return tools.link("program", library_objects(tools, "c", sources))


def host_objects(tools: Toolchain, extra: Sequence[Path]) -> list[Path]:
    """Objects of the library, of what only the host adds to it, and of `extra`."""
    device = tools.variant.root / "device"
    sources = [*ordered(device.glob("host/*.c")), *extra]
    return [
        *library_objects(tools, "c"),
        *tools.compile(sources, [device / "core", device / "host"]),
    ]


def library_objects(tools: Toolchain, suffixes: str, extra: Sequence[Path] = ()) -> list[Path]:
    """Objects of the core, and of each kernel folder in which the selected kernel names a file."""
    device = tools.variant.root / "device"
    config = tools.expand(device / "core/config.h").replace(device.as_posix(), "")
    kernels = device.glob(f"kernels/*/*.[{suffixes}]")
    used = (path for path in kernels if f"/{path.parent.name}/" in config)
    sources = ordered([*device.glob("core/**/*.c"), *used])
    return tools.compile([*sources, *extra], [device / "core"])
