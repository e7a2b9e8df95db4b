"""The bytes that an ELF puts in flash, and the .bin and .hex files that hold them."""

from __future__ import annotations

import hashlib
import io
import os
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

from intelhex import IntelHex

from gold448.errors import InputError
from gold448.firmware.board import Board, read_board
from gold448.firmware.cache import cache_folder, unwritable
from gold448.firmware.elf import Elf
from gold448.firmware.shipped import firmware_path
from gold448.system import EXAMPLE_PORT, command_line


@dataclass(frozen=True)
class Image:
    """Firmware for one board. None of its `segments`, which are in order, touches the store."""

    board: Board
    segments: list[tuple[int, bytes]]

    @property
    def span(self) -> range:
        """The addresses from its first byte to its last, gaps included."""
        address, data = self.segments[-1]
        return range(self.segments[0][0], address + len(data))

    def to_bin(self) -> bytes:
        """Return the bytes of `span`, with 0xff in the gaps."""
        return bytes(self._memory().tobinstr())

    def to_hex(self) -> bytes:
        """Return the segments as an Intel HEX file."""
        text = io.StringIO()
        self._memory().write_hex_file(text)
        return text.getvalue().encode()

    def _memory(self) -> IntelHex:
        memory = IntelHex()
        for address, data in self.segments:
            memory.frombytes(data, address)
        return memory


def load(board_name: str, elf: Path | None = None, profile: str | None = None) -> Image:
    """Read a board's shipped image, or `elf` in its place. Refuses one that overlaps the store."""
    board = read_board(board_name)
    store, elf = board.store, elf or firmware_path(board.name, profile)
    segments = [(segment.load_address, segment.data) for segment in Elf(elf, board.cpu).segments]
    if any(_overlap(range(at, at + len(data)), store) for at, data in segments):
        raise InputError(
            f"{elf} overlaps the key store at {store.start:#x}-{store.stop - 1:#x}",
            f"link it to end below {store.start:#x}, which leaves the store free",
        )
    return Image(board, segments)


def export(image: Image, suffix: str) -> Path:
    """Write the image as "bin" or "hex" into the user's cache, and return the file's path."""
    data = image.to_bin() if suffix == "bin" else image.to_hex()
    folder = cache_folder() / hashlib.sha256(data).hexdigest()[:12]
    path = folder / f"{image.board.name}.{suffix}"
    try:
        if path.is_file() and path.read_bytes() == data:
            return path  # Windows would not replace it while a programmer has it open.
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(data)
            draft.replace(path)
    except OSError as error:
        raise unwritable(path, error) from error
    return path


def flash_command(image: Image) -> str | None:
    """Return the command by which another tool flashes the image, which this exports for it."""
    if image.board.flash_command is None:
        return None
    path = os.fspath(export(image, "hex"))
    words = shlex.split(image.board.flash_command.replace("{port}", EXAMPLE_PORT))
    return command_line(word.replace("{hex}", path) for word in words)


def _overlap(a: range, b: range) -> bool:
    return max(a.start, b.start) < min(a.stop, b.stop)
