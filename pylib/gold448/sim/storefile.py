"""The file behind `sim:store=FILE`: a header, then the key store's flash, byte for byte."""

from __future__ import annotations

import contextlib
import errno
import logging
import os
import stat
import struct
import tempfile
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from gold448 import system
from gold448.errors import DeviceError, Gold448Error, InputError
from gold448.formats.files import SIM_STORE_MAGIC
from gold448.link.busy import BusyError

_HEADER = struct.Struct("<24sII")  # magic, format version, size of the flash
_VERSION = 1
_HINT = "name a store that the sim made, or a file that does not exist yet"

_log = logging.getLogger("gold448.sim")
_stores: weakref.WeakSet[StoreFile] = weakref.WeakSet()


def _before_fork() -> None:
    for store in _stores:
        store._forked_before_creation |= store._file is None


system.before_fork(_before_fork)


class StoreFile:
    """An open store, which no other sim can open until it is closed.

    The file is created by the first word that is programmed, so a mistyped name leaves nothing.
    """

    def __init__(self, path: Path, size: int) -> None:
        self._path, self._size = path, size
        self._absolute = os.fspath(path.absolute())  # The program may change its folder meanwhile.
        self._file: BinaryIO | None = None
        self._unsynced = False
        self._lock_holder: int | None = None
        self._forked_before_creation = False
        self._load: Callable[[bytes], None] = lambda _contents: None
        _stores.add(self)
        with self._opening(), contextlib.ExitStack() as on_failure:
            os.stat(os.path.dirname(self._absolute))
            # Forks inherit the store's lock, so they exclude each other with a second one.
            self._fork_lock = on_failure.enter_context(tempfile.TemporaryFile())
            self._reservation = on_failure.enter_context(contextlib.ExitStack())
            if not os.path.lexists(self._absolute):
                self._reserve()
            self._open_if_present()
            on_failure.pop_all()

    def attach(self, load: Callable[[bytes], None]) -> None:
        """Give `load` the flash at once, and again whenever another process may have changed it."""
        self._load = load
        load(self._read())

    def lock(self) -> None:
        """Keep the forks of this connection out until `unlock`, and load what they have written."""
        if self._lock_holder == os.getpid():
            return
        system.exclude_forks(self._fork_lock, True)
        try:
            with self._opening():
                self._open_if_present()
        except Gold448Error as error:  # The connection is open, so it is the device that fails.
            self.unlock()
            raise DeviceError(str(error), *error.hints) from error
        self._lock_holder = os.getpid()
        self._load(self._read())

    def unlock(self) -> None:
        """Let the forks in again. It is harmless without the lock."""
        if self._forked_before_creation and self._file:
            # Each fork opened the file itself, so keeping its lock would shut the others out.
            self._file.close()
            self._file = None
        self._lock_holder = None
        system.exclude_forks(self._fork_lock, False)

    def write(self, offset: int, data: bytes) -> None:
        """Change part of the flash. Nothing is buffered, so this outlasts a killed process."""
        if self._file is None and not data.strip(b"\xff"):
            return
        with self._writing():
            self._file = self._file or self._create()
            if not os.fstat(self._file.fileno()).st_nlink:
                raise OSError(errno.ENOENT, "it was deleted or replaced while it was open")
            self._unsynced = True
            self._file.seek(_HEADER.size + offset)
            system.write_all(self._file, data)

    def sync(self) -> None:
        """Wait for the disk."""
        if self._file and self._unsynced:
            self._unsynced = False
            with self._writing():
                os.fsync(self._file.fileno())

    def close(self) -> None:
        """Release the locks."""
        self._fork_lock.close()
        if self._file:
            self._file.close()
        self._reservation.close()

    def _read(self) -> bytes:
        if self._file is None:
            return b"\xff" * self._size
        self._file.seek(_HEADER.size)
        return self._file.read(self._size)

    @contextlib.contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            yield
        except BlockingIOError as error:
            raise BusyError(
                f"the store {self._path} is in use", "close the other program that has it open"
            ) from error
        except OSError as error:
            raise InputError(
                f"cannot use {self._path} as the sim's store: {error.strerror}",
                "check that its folder exists and that you may write there",
            ) from error

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            is_taken = isinstance(error, FileExistsError)
            cause = "another program has just created it" if is_taken else error.strerror
            # To the firmware this is a power cut, which leaves each slot old or new.
            raise DeviceError(
                f"cannot write the store {self._path}: {cause}",
                "check the free space and the permissions there",
                "the change may be lost, but no other key is; see them with: gold448 device keys",
            ) from error

    def _reserve(self) -> None:
        """Until there is a file to lock, lock its name."""
        try:
            self._reservation.enter_context(system.locked(self._absolute, wait=False))
        except BlockingIOError:
            raise
        except OSError:  # Then the store cannot be created either, which the first key will show.
            pass

    def _open_if_present(self) -> None:
        if self._file or not os.path.lexists(self._absolute):
            return
        if not stat.S_ISREG(os.stat(self._absolute).st_mode):
            raise InputError(f"{self._path} is not a sim's store", _HINT)
        with contextlib.ExitStack() as on_failure:
            file = on_failure.enter_context(system.open_alone(self._absolute))
            self._check_header(file)
            if not system.is_private(file.fileno()):
                system.make_private(file.fileno())
            on_failure.pop_all()
        self._file = file
        self._reservation.close()

    def _create(self) -> BinaryIO:
        """The file appears whole and locked or not at all, and never replaces one."""
        header = _HEADER.pack(SIM_STORE_MAGIC, _VERSION, self._size)
        draft = system.spare_name(os.path.dirname(self._absolute))
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(Path(draft).unlink, missing_ok=True)
            file = on_failure.enter_context(system.open_alone(draft, new=True))
            if not system.is_private(file.fileno()):
                _log.warning("other users can read %s: its disk keeps no permissions", self._path)
            system.write_all(file, header + self._read())
            os.fsync(file.fileno())
            system.rename_to_free_name(draft, self._absolute)
            on_failure.pop_all()
        system.sync_folder(self._absolute)
        self._reservation.close()
        return file

    def _check_header(self, file: BinaryIO) -> None:
        header = file.read(_HEADER.size)
        if len(header) < _HEADER.size or not header.startswith(SIM_STORE_MAGIC):
            raise InputError(f"{self._path} is not a sim's store", _HINT)
        _, version, size = _HEADER.unpack(header)
        if version != _VERSION:
            raise InputError(
                f"{self._path} is a store of format {version}, and this sim reads {_VERSION}",
                "upgrade gold448",
            )
        if size != self._size or os.fstat(file.fileno()).st_size != _HEADER.size + size:
            raise InputError(f"the store {self._path} has the wrong size", "restore it from a copy")
