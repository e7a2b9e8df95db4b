"""Builds the firmware: for a board, or for the fuzzer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from . import nanopb, protocol, toolchain, version
from .board import FEATURES, feature_defines, load, settings_files, sources
from .common import ROOT, BuildError, ordered
from .library import BARE, library_objects, runtime_sources
from .toolchain import SHIPPED, Toolchain, Variant

# Not public, but their cycles are measured in the shipped ELF.
_MEASURED = (
    *(f"gold448_{field}_{name}" for field in ("fe", "p25519") for name in ("mul", "sqr", "invert")),
    "gold448_keccak_f1600",
)


def boards(root: Path = ROOT) -> list[str]:
    return sorted(settings_files(root))


def kept_functions(root: Path = ROOT) -> list[str]:
    """The functions that stay in a firmware image even if nothing in it calls them."""
    header = (root / "device/core/gold448.h").read_text(encoding="utf-8")
    return [*re.findall(r"^\w+ (gold448_\w+)\(", header, flags=re.MULTILINE), *_MEASURED]


def firmware(board: str = "stm32f407", variant: Variant = SHIPPED) -> Path:
    """A board's ELF image."""
    root = variant.root
    facts = load(board, root)
    processor = facts.processor.name
    if processor not in toolchain.PROCESSORS:
        raise BuildError(f"{board}: no toolchain for {processor} in {toolchain.__file__}")
    tools = toolchain.PROCESSORS[processor](variant, facts.cpu)
    lean, store = facts.lean, bool(facts.store)
    outer = tools.for_size() if lean else tools
    folders = [root / "device/firmware", *facts.drivers]
    own = [path for folder in folders for path in sources(folder, facts.all_features)]
    if facts.fpga:
        own += ordered(root.glob("device/kernels/fpga/*.c"))
    objects = [
        # First, so that no change to the firmware moves the library and alters its cycles.
        *library_objects(tools, "cS", runtime_sources(facts.processor)),
        *server_objects(outer, includes=[BARE], lean=lean, store=store),
        *_firmware_objects(outer, own, [*facts.drivers, BARE], facts.defines(), store=store),
    ]
    scripts: list[str | Path] = ["-T", facts.memory_script(), "-T", facts.processor / "sections.ld"]
    kept = [] if lean else kept_functions(root)
    keep = [f"--undefined={name}" for name in kept]
    return outer.link(f"{board}.elf", [*scripts, *keep, *objects])


def fuzzer(harness: Path, root: Path = ROOT) -> Path:
    """The firmware for the host, under libFuzzer, ASan and UBSan. `harness` is its board."""
    checks = ("-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
    checked = Variant("clang", "-O2", ("GOLD448_KERNEL_C32",), checks, root)
    # The arithmetic is not traced: it would be slow, and has no branches to discover.
    traced = toolchain.host(replace(checked, optimize="-O1", flags=(*checks, "-fsanitize=fuzzer")))
    features = set(FEATURES) - {"fpga"}
    own = [path for path in sources(root / "device/firmware", features) if path.name != "main.c"]
    name = 'BOARD_NAME="a mock board, whose name is too long for its field"'
    objects = [
        *library_objects(toolchain.host(checked), "c"),
        *server_objects(traced),
        *_firmware_objects(
            traced,
            [*own, harness],
            [],
            [name, "BOARD_CHUNK=1024", "BOARD_MAX_WORK_MS=0", *feature_defines(features)],
        ),
    ]
    return traced.link("fuzzer", objects)


def server_objects(
    tools: Toolchain,
    *,
    extra: Sequence[Path] = (),
    includes: Sequence[Path] = (),
    lean: bool = False,
    store: bool = True,
) -> list[Path]:
    """Objects of the server, its messages, Nanopb and `extra`, which see no library or board."""
    folders, defines = _server_headers(tools.variant.root, store)
    server, generated, runtime = folders
    files = [*ordered(server.glob("*.c")), *ordered(generated.glob("*.c")), *extra]
    if lean:
        files += ordered(tools.variant.root.glob("device/firmware/nanopb/*.c"))
    else:
        files += [runtime / name for name in nanopb.FILES if name.endswith(".c")]
    return tools.compile(files, [*folders, *includes], defines)


def _firmware_objects(
    tools: Toolchain,
    files: list[Path],
    includes: list[Path],
    defines: list[str],
    *,
    store: bool = True,
) -> list[Path]:
    root = tools.variant.root
    folders, server_defines = _server_headers(root, store)
    folders += [root / "device" / name for name in ("core", "firmware", "boards", "kernels/fpga")]
    build = f'GOLD448_BUILD="{version.of_sources(root)}.{tools.variant.profile}"'
    return tools.compile(files, [*folders, *includes], [*server_defines, build, *defines])


def _server_headers(root: Path, store: bool) -> tuple[list[Path], list[str]]:
    """The include path and the macros of whatever includes the server's headers."""
    folders = [root / "device/server", protocol.c_sources(root, store=store), nanopb.runtime()]
    return folders, [f'PB_SYSTEM_HEADER="{nanopb.CONFIG}"']
