"""Writes results whole or not at all, and never over something that would be missed."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from gold448 import system
from gold448.errors import InputError
from gold448.formats import is_sim_store
from gold448_cli.files.inputs import names_descriptor
from gold448_cli.files.staging import StagedFile, signals_deferred
from gold448_cli.terminal import console

_STDOUT = ("-", "/dev/stdout")


class Output:
    """A destination. Making one checks it, so that a refusal comes before the work.

    A symbolic link stands for its target, which would otherwise keep the old contents. For a name
    that the user did not type, pass `follow_link=False`: its target could be anything.
    """

    def __init__(
        self,
        path: str,
        *,
        replace: bool,
        inputs: Iterable[str | None] = (),
        private: bool = False,
        binary: bool = False,
        follow_link: bool = True,
    ) -> None:
        if path.startswith("slot:"):
            raise InputError(
                f"{path} names a key on a device, and this output goes to a file",
                f"for a file of that name, write ./{path}",
            )
        self.path = self.target = path
        self.replace = replace
        self.private = private
        self.is_stdout = path in _STDOUT
        self._label = "stdout" if self.is_stdout else path
        self.is_stream = self.is_stdout or _is_stream(path)
        if self.is_stdout and sys.stdout is None:
            raise InputError("stdout is closed", "name a file with -o")
        if binary and self.is_stream and self._is_terminal():
            raise InputError(
                "binary output is not printed to a terminal", "redirect it, or name a file with -o"
            )
        if not self.is_stream and os.path.isfile(path) and is_sim_store(path):
            raise InputError(
                f"{path} is a sim's key store, which even --force does not replace",
                "choose another name",
            )
        if any(each and is_same_file(1 if self.is_stdout else path, each) for each in inputs):
            raise InputError(
                f"{self._label} is also an input; nothing was written",
                "leave it out of the inputs, or choose another name for it",
            )
        if self.is_stream:
            return
        if not path or os.path.isdir(path):
            raise InputError(f"'{path}' is a folder", "name a file with -o")
        if not os.path.isdir(os.path.dirname(path) or "."):
            raise InputError(f"cannot write {path}: its folder does not exist", "create it first")
        if os.path.exists(path) and not os.path.isfile(path):
            raise InputError(f"{path} is not an ordinary file", "name a file with -o")
        if os.path.lexists(path) and not replace:
            raise self._exists()
        if follow_link and os.path.islink(path):
            # The kernel refuses a loop, and a link that someone else planted in a shared folder.
            with self.explained(), suppress(FileNotFoundError):
                os.stat(path)
            self.target = os.path.realpath(path)

    def write(self, data: bytes) -> None:
        write_together((self, data))

    def mention_other_names(self) -> None:
        if self.target != self.path:
            console.note(f"{self.path} is a link, so this goes to {self.target}")
        with suppress(OSError):
            if self.private and os.stat(self.target).st_nlink > 1:
                console.warn(f"the old {self.path} has a hard link, which keeps its contents")

    def _exists(self) -> InputError:
        return InputError(
            f"{self.path} already exists; nothing was written",
            "choose another name with -o, or replace it with --force",
        )

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except FileExistsError:
            raise self._exists() from None
        except OSError as error:
            if self.is_stream and system.is_closed_pipe(error):
                raise BrokenPipeError from None
            in_use = isinstance(error, BlockingIOError) and not self.is_stream
            raise InputError(
                f"cannot write {self._label}: {error.strerror}",
                "close it there" if in_use else "check the permissions and the free space there",
            ) from None

    def send(self, data: bytes) -> None:
        if self.is_stdout:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else:
            # Behind /dev/fd/N there may be a file to add to. Windows' console refuses that mode.
            with open(self.path, "ab" if os.path.isfile(self.path) else "wb") as stream:
                stream.write(data)

    def _is_terminal(self) -> bool:
        if self.is_stdout:
            return system.is_terminal(sys.stdout)
        with self.explained():
            if not stat.S_ISCHR(os.stat(self.path).st_mode):
                return False
            with system.open_device(self.path) as device:
                return system.is_terminal(device)


def write_together(*results: tuple[Output, bytes]) -> None:
    """Put every file on the disk before any takes its name, so that a full disk changes none."""
    files = [output for output, _ in results if not output.is_stream]
    check_distinct([output.target for output in files])
    with ExitStack() as cleanup:
        staged = []
        for output, data in results:
            if not output.is_stream:
                file = StagedFile(output.target, private=output.private)
                cleanup.enter_context(closing(file))
                with output.explained():
                    file.fill(data)
                staged.append((output, file))
        for output, data in results:
            if output.is_stream:
                with output.explained():
                    output.send(data)
        if len(files) > 1:  # Two writers at once must not each land a part.
            with files[0].explained():
                cleanup.enter_context(system.locked(files[0].target))
        for output in files:
            output.mention_other_names()
        with signals_deferred(), ExitStack() as undo:
            # New names need room and may be taken, so they all come before any old file goes.
            for output, file in staged:
                undo.callback(file.withdraw)
                with output.explained():
                    file.claim(replace=output.replace)
            for output, file in staged:
                with output.explained():
                    file.commit()
            undo.pop_all()
            cleanup.close()  # Before a deferred signal ends the process.
    for output, file in staged:
        system.sync_folder(output.target)
        if file.is_exposed:
            warn_exposed(output.path)


def warn_exposed(name: str) -> None:
    console.warn(
        f"other users can read {name}, since its file system keeps no permissions",
        "keep secrets on another disk, or encrypted",
    )


def check_distinct(paths: Collection[str]) -> None:
    if len(set(map(_canonical, paths))) < len(paths):
        raise InputError(
            f"two outputs have the same file: {', '.join(paths)}; nothing was written",
            "give each its own",
        )


def is_same_file(output: str | int, source: str) -> bool:
    """Whether writing `output` would change `source`, which may be a store yet to be created."""
    if target := identity(output):
        return input_identity(source) == target
    if isinstance(output, int) or (os.path.exists(output) and not os.path.isfile(output)):
        return False
    return _canonical(output) == _canonical(source)


def _canonical(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def identity(file: str | int) -> tuple[int, int] | None:
    """What all names of one stored file share. Pipes and terminals, which keep nothing, lack it."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    # Some of Windows' network drives number every file 0.
    is_stored = stat.S_ISREG(status.st_mode) and status.st_ino
    return (status.st_dev, status.st_ino) if is_stored else None


def input_identity(path: str) -> tuple[int, int] | None:
    return identity(0 if path == "-" else path)


def _is_stream(path: str) -> bool:
    """Pipes, terminals and inherited descriptors are written to, never replaced."""
    try:
        mode = os.stat(path).st_mode
    except OSError:
        return False
    return names_descriptor(path) or stat.S_ISFIFO(mode) or stat.S_ISCHR(mode)
