"""What the sim's port needs of an emulator: bytes in, bytes out and time.

An engine is a folder of this package, named by the `engine` of a `board.toml`. It has a function
like `power_up` below, and is imported only when one of its boards is opened.
"""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Protocol, cast

from gold448.firmware import shipped
from gold448.firmware.board import Board, read_board
from gold448.sim.button import Button
from gold448.sim.flashtiming import FlashTiming
from gold448.sim.storefile import StoreFile
from gold448.sim.wire import Wire


class Machine(Protocol):
    """A board that is switched on. It runs only inside `step` and `idle`, in the caller's thread.

    Those two raise CrashError if the firmware cannot go on.
    """

    wire: Wire  # It takes bytes from `to_board`, and appends to `to_host`.

    @property
    def busy(self) -> bool:
        """Whether there is anything to run. False while the firmware waits for the host."""

    @property
    def flash_timing(self) -> FlashTiming:
        """What its cycle counts assume at present. Asked only of a board that counts cycles."""

    def step(self) -> None:
        """Run until the firmware waits for the host, or for a few milliseconds."""

    def idle(self, seconds: float) -> None:
        """Let time pass for a board that is not busy, so that its timeouts run."""

    def close(self) -> None:
        """Wipe the board's memory, and free it."""


class WithButton(Machine, Protocol):
    """A board that has the feature `button`."""

    button: Button


def emulated_boards() -> dict[str, Board]:
    """Return the shipped boards that have an engine, by name."""
    return {board.name: board for board in map(read_board, shipped.boards()) if board.engine}


def power_up(board: Board, elf: Path, store: StoreFile | None) -> Machine:
    """Return the board, about to run the image `elf`, with its key store kept in `store`."""
    engine = importlib.import_module(f"gold448.sim.{board.engine}")
    return cast(Machine, engine.power_up(board, elf, store))
