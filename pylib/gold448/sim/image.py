"""Reads an ELF file as a programmer would write it to flash."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from gold448.errors import InputError

_EXAMPLE = "for an image that works, see: gold448 firmware path"


def read_flash(path: Path, flash: range) -> bytes:
    """Return the contents of `flash` after programming the ELF at `path`."""
    try:
        with path.open("rb") as file:
            reader: Any = ELFFile
            elf = reader(file)
            if elf["e_machine"] != "EM_ARM":
                raise InputError(f"{path} is not built for 32-bit Arm", _EXAMPLE)
            segments = [(s["p_paddr"], s.data()) for s in elf.iter_segments("PT_LOAD")]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", _EXAMPLE) from error
    except ELFError as error:
        raise InputError(f"{path} is not a valid ELF file", _EXAMPLE) from error

    contents = bytearray(b"\xff" * len(flash))
    segments = [(address, data) for address, data in segments if data]
    for address, data in segments:
        if address not in flash or address + len(data) > flash.stop:
            raise InputError(f"{path} loads at {address:#x}, outside the board's flash", _EXAMPLE)
        start = address - flash.start
        contents[start : start + len(data)] = data
    if all(address != flash.start for address, _ in segments):
        raise InputError(f"{path} has no vector table at {flash.start:#x}", _EXAMPLE)
    return bytes(contents)
