"""Writes results whole or not at all, and never over something that would be missed."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from gold448.errors import InputError

_STDOUT = ("-", "/dev/stdout")


class Output:
    """A destination. Making one checks it, so that a refusal comes before the work."""

    def __init__(
        self,
        path: str,
        *,
        replace: bool,
        inputs: Iterable[str | None] = (),
        private: bool = False,
        binary: bool = False,
    ) -> None:
        self.path = path
        self._replace = replace
        self._mode = 0o600 if private else 0o666
        self.is_stdout = path in _STDOUT
        self.is_stream = self.is_stdout or _is_stream(path)
        if self.is_stdout and sys.stdout is None:
            raise InputError("stdout is closed", "name a file with -o")
        if self.is_stdout and binary and sys.stdout.isatty():
            raise InputError(
                "binary output is not printed to a terminal", "redirect it, or name a file with -o"
            )
        if self.is_stream:
            return
        if not path or os.path.isdir(path):
            raise InputError(f"'{path}' is a folder", "name a file with -o")
        if not os.path.isdir(os.path.dirname(path) or "."):
            raise InputError(f"cannot write {path}: its folder does not exist", "create it first")
        if any(each is not None and _same_file(path, each) for each in inputs):
            raise InputError(f"{path} is also an input; nothing was written", "choose another -o")
        if os.path.lexists(path) and not replace:
            raise self._exists()

    def write(self, data: bytes) -> None:
        write_together((self, data))

    def _exists(self) -> InputError:
        return InputError(
            f"{self.path} already exists; nothing was written",
            "choose another name with -o, or replace it with --force",
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except FileExistsError:
            raise self._exists() from None
        except OSError as error:
            raise InputError(
                f"cannot write {'stdout' if self.is_stdout else self.path}: {error.strerror}",
                "check the permissions and the free space there",
            ) from None

    def _send(self, data: bytes) -> None:
        if self.is_stdout:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else:
            with open(self.path, "ab") as stream:
                stream.write(data)

    def _stage(self, data: bytes, cleanup: ExitStack) -> str:
        """Write the data beside its destination, under a name that `cleanup` removes."""
        staged = os.path.join(os.path.dirname(self.path), f".gold448-{os.urandom(8).hex()}")
        cleanup.callback(_remove, staged)
        with open(
            staged, "xb", opener=lambda name, flags: os.open(name, flags, self._mode)
        ) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        return staged

    def _publish(self, staged: str) -> None:
        if not self._replace:
            try:
                os.link(staged, self.path)  # Unlike a rename, this fails if the name is taken.
                return
            except FileExistsError:
                raise
            except OSError:  # No hard links here, as on FAT: claim the name, then fill it.
                os.close(os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, self._mode))
        os.replace(staged, self.path)


def write_together(*results: tuple[Output, bytes]) -> None:
    """Put every file on the disk before any takes its name, so that a full disk changes none."""
    with ExitStack() as cleanup:
        staged = []
        for output, data in results:
            with output._explained():
                if output.is_stream:
                    output._send(data)
                else:
                    staged.append((output, output._stage(data, cleanup)))
        for output, name in staged:
            with output._explained():
                output._publish(name)


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def _is_stream(path: str) -> bool:
    """Pipes, terminals and inherited descriptors are written to, never replaced."""
    try:
        mode = os.stat(path).st_mode
    except OSError:
        return False
    inherited = path == "/dev/stderr" or path.startswith(("/dev/fd/", "/proc/self/fd/"))
    return inherited or stat.S_ISFIFO(mode) or stat.S_ISCHR(mode)


def _same_file(output: str, source: str) -> bool:
    try:
        return os.path.samestat(os.stat(output), os.stat(0 if source == "-" else source))
    except OSError:
        return False
