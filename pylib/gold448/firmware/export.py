"""Writes the C library or the FPGA cores into a folder, for other people's projects."""

from __future__ import annotations

import contextlib
import os
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from gold448.errors import InputError
from gold448.firmware.shipped import BUILT
from gold448.system import spare_name


def export_sources(folder: Path, *, server: bool = False) -> None:
    """Fill a new or empty folder. After a failure, none of the export is left.

    `server` adds the protocol server and the example ports.
    """
    _export(folder, ["c-library.zip", *(["server-kit.zip"] if server else [])], "the C sources")


def export_fpga(folder: Path) -> None:
    """Fill a folder likewise with the cores' Verilog, their register map and their C driver."""
    _export(folder, ["fpga.zip"], "the FPGA cores")


def _export(folder: Path, names: list[str], what: str) -> None:
    with contextlib.ExitStack() as stack:
        try:
            archives = [stack.enter_context(zipfile.ZipFile(BUILT / name)) for name in names]
        except (OSError, zipfile.BadZipFile) as error:
            raise InputError(f"this installation lacks {what}", "reinstall gold448") from error
        _write(folder, archives)


def _write(folder: Path, archives: list[zipfile.ZipFile]) -> None:
    try:
        if not os.path.lexists(folder):
            _create(folder, archives)
        elif folder.is_dir() and not any(folder.iterdir()):
            _fill(folder, archives)
        else:
            raise InputError(
                f"{folder} exists and is not an empty folder; nothing was written",
                "name a new folder; to upgrade an export, move the old one away first",
            )
    except OSError as error:
        raise InputError(
            f"cannot write {folder}: {error.strerror}; nothing was exported",
            "name a folder in a place where you can write, and that has room",
        ) from error


def _create(folder: Path, archives: list[zipfile.ZipFile]) -> None:
    if not os.path.lexists(folder.parent):
        folder.parent.mkdir(parents=True)
    with _draft(folder.parent, archives) as draft:
        draft.rename(folder)  # Fails if someone has put files there since.


def _fill(folder: Path, archives: list[zipfile.ZipFile]) -> None:
    """Keep the folder itself: it may be a mount point, or a shell's working directory."""
    with _draft(folder, archives) as draft, contextlib.ExitStack() as undo:
        for entry in sorted(draft.iterdir()):
            undo.callback(entry.rename(folder / entry.name).rename, entry)
        undo.pop_all()


@contextlib.contextmanager
def _draft(parent: Path, archives: list[zipfile.ZipFile]) -> Iterator[Path]:
    # Not tempfile's folder: on Windows, what is moved out of that stays closed to other users.
    draft = Path(spare_name(parent))
    draft.mkdir()
    try:
        for archive in archives:
            archive.extractall(draft)
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)
