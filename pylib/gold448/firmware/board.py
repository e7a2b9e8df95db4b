"""What a board's `board.toml` says, as the sim and flashing need it."""

from __future__ import annotations

from dataclasses import dataclass, fields
from pathlib import Path

from gold448.firmware import shipped


@dataclass(frozen=True)
class Board:
    """A board with a shipped image. Each field after `name` is the key of that name."""

    name: str
    cpu: str
    flash: range
    ram: range
    store: range = range(0)  # the part of flash that holds keys
    features: tuple[str, ...] = ()
    pyocd_target: str | None = None  # without one, gold448 cannot flash it
    flash_command: str | None = None  # another tool's, with {hex} for the image and {port}
    engine: str | None = None  # a folder of gold448.sim; without one, it cannot be emulated
    chip: str | None = None  # which of that engine's models it has
    oscillator_hz: int = 0  # of the clock that the board feeds the chip with
    fpga: str | None = None  # the size of the X448 core on its SPI bus
    fpga_hz: int = 0  # the slowest clock that the core may have, which it has in the sim
    verilog: Path | None = None  # not a key: a folder with the sim's core, if not the shipped one


def core_of(name: str) -> str | None:
    """Return the size of the X448 core of a board that may be a stranger's, if we know of one."""
    return read_board(name).fpga if name in shipped.boards() else None


def read_board(name: str) -> Board:
    """Return a board's record. Raises InputError for an unknown board."""
    settings = shipped.settings(name)
    values = {field.name: settings[field.name] for field in fields(Board) if field.name in settings}
    for memory in values.keys() & {"flash", "ram", "store"}:
        start, size = values[memory]
        values[memory] = range(start, start + size)
    values |= {"name": name, "features": tuple(values.get("features", ()))}
    return Board(**values)
