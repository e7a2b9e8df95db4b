"""The system calls that make a file appear whole or not at all."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager, suppress
from typing import BinaryIO

from gold448 import system
from gold448.signals import deferred_signals

_DESCRIPTORS = "/proc/self/fd"


class StagedFile:
    """A file on its way to `path`: fill, claim, commit, and close in any case.

    Where the system allows, it has no name until it is complete, so even SIGKILL leaves nothing.
    Only a rename can replace a file, so then it has a spare name from `claim` to `commit`.
    """

    def __init__(self, path: str, *, private: bool) -> None:
        self._path = path
        self._private = private
        self._spare = system.spare_name(os.path.dirname(path))
        self._nameless: BinaryIO | None = None
        self._created = False
        self._needs_rename = True
        self.is_exposed = False  # It should be private, and the file system has no way.

    def fill(self, data: bytes) -> None:
        if (flag := getattr(os, "O_TMPFILE", 0)) and os.path.isdir(_DESCRIPTORS):
            with suppress(OSError):  # Not every file system has it.
                folder, mode = os.path.dirname(self._path) or ".", 0o600 if self._private else 0o666
                self._nameless = open(os.open(folder, flag | os.O_WRONLY, mode), "wb", 0)  # noqa: SIM115
        if self._nameless:
            self._write(self._nameless, data)
        else:
            with system.create(self._spare, private=self._private) as file:
                self._write(file, data)

    def claim(self, *, replace: bool) -> None:
        """Do all that needs room in the folder, and harm no old file."""
        try:
            self._take_free_name()
            self._created = True
        except FileExistsError:
            if not replace:
                raise
            system.check_replaceable(self._path)
            if self._nameless:
                self._link(self._spare)

    def commit(self) -> None:
        if self._needs_rename:
            os.replace(self._spare, self._path)

    def withdraw(self) -> None:
        """Take back a name that was free before."""
        if self._created:
            _remove(self._path)

    def close(self) -> None:
        _remove(self._spare)
        if self._nameless:
            self._nameless.close()

    def _write(self, file: BinaryIO, data: bytes) -> None:
        self.is_exposed = self._private and not system.is_private(file.fileno())
        system.write_all(file, data)
        os.fsync(file.fileno())

    def _take_free_name(self) -> None:
        try:
            self._link(self._path)  # Unlike a rename, this fails if the name is taken.
            self._needs_rename = False
        except OSError as error:
            if self._nameless or isinstance(error, FileExistsError):
                raise
            system.create(self._path, private=self._private).close()  # No hard links, as on FAT.

    def _link(self, name: str) -> None:
        if self._nameless:
            # The unused src_dir_fd makes Python call linkat, which follows the link in /proc.
            descriptor = self._nameless.fileno()
            os.link(f"{_DESCRIPTORS}/{descriptor}", name, src_dir_fd=descriptor)
        else:
            os.link(self._spare, name)


def signals_deferred() -> AbstractContextManager[None]:
    """Keep Ctrl-C and kill from parting files that belong together, such as a key pair."""
    return deferred_signals(also=system.STOP_SIGNALS)


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)
