"""The built files that belong inside the `gold448` package."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from . import board, c_library, device, fpga_kit, iss, modules, nanopb, protocol, server_kit
from .common import ROOT, BuildError
from .toolchain import SHIPPED

_PACKAGE = ROOT / "pylib" / "gold448"


def _simulators() -> dict[str, Path]:
    module = iss.extension()
    return {f"sim/iss/{module.name}": module}


def _firmware() -> dict[str, Path]:
    files = {"_built/NANOPB-LICENSE.txt": nanopb.runtime() / "LICENSE.txt"}
    for name in device.boards():
        facts = board.load(name)
        files[f"_built/{name}.toml"] = facts.folder / "board.toml"
        for profile in facts.profiles:
            variant = SHIPPED.with_profile(profile)
            files[f"_built/{profile}/{name}.elf"] = device.firmware(name, variant)
    return files


# Each part gives its files, by their paths inside the package.
PARTS: dict[str, Callable[[], dict[str, Path]]] = {
    "proto": lambda: {"_built/gold448.desc": protocol.descriptor()},
    "export": lambda: {
        "_built/c-library.zip": c_library.archive(),
        "_built/server-kit.zip": server_kit.archive(),
        "_built/fpga.zip": fpga_kit.archive(),
    },
    "native": modules.extensions,
    "iss": _simulators,
    "firmware": _firmware,
}


def refresh(part: str) -> None:
    """Put a part's files into the source tree, where an editable install looks for them."""
    files = PARTS[part]()
    if part == "firmware":  # An image that no longer ships would pass for a current one.
        for stale in set(_PACKAGE.glob("_built/**/*.elf")) - {_PACKAGE / name for name in files}:
            stale.unlink(missing_ok=True)
    for name, built in files.items():
        target = _PACKAGE / name
        if target.exists() and target.read_bytes() == built.read_bytes():
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        # Replace, never rewrite: a running process may have the old file mapped.
        draft = target.with_name(f"{target.name}.{os.getpid()}")
        shutil.copy(built, draft)
        try:
            draft.replace(target)
        except PermissionError:  # Windows keeps a module that is loaded.
            draft.unlink()
            raise BuildError(f"cannot replace {target}: end the programs that use it") from None
