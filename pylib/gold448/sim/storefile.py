"""The file behind `sim:store=FILE`: a header, then the key store's flash, byte for byte."""

from __future__ import annotations

import contextlib
import fcntl
import os
import stat
import struct
import tempfile
from pathlib import Path

from gold448.errors import DeviceError, InputError
from gold448.values import SIM_STORE_MAGIC

_HEADER = struct.Struct("<24sII")  # magic, format version, size of the flash
_VERSION = 1
_PRIVATE = 0o600
_ANOTHER = "name a store that the sim made, or a file that does not exist yet"


class StoreFile:
    """An open store, which no other sim can open until it is closed."""

    def __init__(self, path: Path, size: int) -> None:
        self._path, self._size = path, size
        self._unsynced = False
        try:
            if not os.path.lexists(path):
                self._create()
            if not stat.S_ISREG(path.stat().st_mode):
                raise InputError(f"{path} is not a sim's store", _ANOTHER)
            with contextlib.ExitStack() as on_failure:
                self._file = on_failure.enter_context(path.open("r+b", buffering=0))
                self._check_header()
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if stat.S_IMODE(os.fstat(self._file.fileno()).st_mode) != _PRIVATE:
                    os.fchmod(self._file.fileno(), _PRIVATE)
                on_failure.pop_all()
        except BlockingIOError as error:
            raise DeviceError(
                f"the store {path} is in use", "close the other program that has it open"
            ) from error
        except OSError as error:
            raise InputError(
                f"cannot use {path} as the sim's store: {error.strerror}",
                "check that its folder exists and that you may write there",
            ) from error

    def read(self) -> bytes:
        """Return the flash."""
        return os.pread(self._file.fileno(), self._size, _HEADER.size)

    def write(self, offset: int, data: bytes) -> None:
        """Change part of the flash. Nothing is buffered, so this outlasts a killed process."""
        self._unsynced = True
        if os.pwrite(self._file.fileno(), data, _HEADER.size + offset) != len(data):
            raise OSError(f"could not write all of a change to {self._path}")

    def sync(self) -> None:
        """Wait for the disk."""
        if self._unsynced:
            os.fsync(self._file.fileno())
            self._unsynced = False

    def close(self) -> None:
        """Release the lock."""
        self._file.close()

    def _create(self) -> None:
        """The file appears whole or not at all, and never replaces one."""
        with tempfile.NamedTemporaryFile(dir=self._path.parent, prefix=".gold448-") as draft:
            draft.write(_HEADER.pack(SIM_STORE_MAGIC, _VERSION, self._size) + b"\xff" * self._size)
            draft.flush()
            os.fsync(draft.fileno())
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, self._path)
        folder = os.open(self._path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)

    def _check_header(self) -> None:
        header = self._file.read(_HEADER.size)
        if len(header) < _HEADER.size or not header.startswith(SIM_STORE_MAGIC):
            raise InputError(f"{self._path} is not a sim's store", _ANOTHER)
        _, version, size = _HEADER.unpack(header)
        if version != _VERSION:
            raise InputError(
                f"{self._path} is a store of format {version}, and this sim reads {_VERSION}",
                "upgrade gold448",
            )
        if size != self._size or os.fstat(self._file.fileno()).st_size != _HEADER.size + size:
            raise InputError(f"the store {self._path} has the wrong size", "restore it from a copy")
