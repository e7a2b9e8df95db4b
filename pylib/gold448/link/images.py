"""The files that the build puts in the package: firmware images and the protocol's descriptor."""

from __future__ import annotations

from pathlib import Path

from gold448.errors import InputError

DEFAULT_BOARD = "stm32f407"
BUILT = Path(__file__).resolve().parent.parent / "_built"


def boards() -> list[str]:
    """Return the names of the boards that have a shipped image."""
    return sorted(path.stem for path in BUILT.glob("*.elf"))


def firmware_path(board: str = DEFAULT_BOARD) -> Path:
    """Return the path of a board's shipped ELF."""
    known = boards()
    if board not in known:
        hint = f"the boards are: {', '.join(known)}" if known else "reinstall gold448"
        raise InputError(f"there is no firmware for a board named {board!r}", hint)
    return BUILT / f"{board}.elf"
