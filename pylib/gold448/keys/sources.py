"""Turns what callers pass as data into what backends take, in bounded memory.

Pure Ed448 reads a message twice, and two different readings reveal the key. So only `bytes` goes
to a backend as it is. Anything else is copied if it is small, and otherwise becomes a stream,
whose two passes the backend compares.
"""

from __future__ import annotations

import io
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, TYPE_CHECKING, TypeAlias, cast

from gold448.backends.base import message_changed
from gold448.errors import InputError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, SupportsRead

    from gold448.backends.base import Message, Stream

Data: TypeAlias = "ReadableBuffer | SupportsRead[bytes]"

# Is given each reading of a message, with its size if that is known, and passes the bytes on.
Watch: TypeAlias = Callable[[Iterable[bytes], int | None], Iterator[bytes]]

CHUNK_SIZE = 1 << 20
_STREAM_CHUNK_SIZE = 1 << 17  # small enough to be still in the cache when it is hashed
_WORTH_WATCHING = 1 << 12  # A third of a second on a serial line.


class Watched:
    """A binary file whose readings go through `watch`, as for a progress bar."""

    def __init__(self, file: SupportsRead[bytes], watch: Watch) -> None:
        self.read = file.read
        self.file = file
        self.watch = watch


@contextmanager
def opened(data: Data, *, one_pass: bool = False) -> Iterator[Message]:
    """Give `data` as a message. A file counts from its current position to its end.

    `one_pass` promises that the message will be read only once, which saves spooling a pipe.
    """
    try:
        view = memoryview(cast("ReadableBuffer", data))
    except TypeError:
        pass
    else:
        with view:
            small = view.nbytes <= CHUNK_SIZE
            yield view.tobytes() if small or not view.c_contiguous else _BufferStream(view)
        return

    watch = None
    if isinstance(data, Watched):
        watch, data = data.watch, data.file
    if not hasattr(data, "read") or isinstance(data, io.TextIOBase):
        raise TypeError(f"data must be bytes-like or a binary file, not {type(data).__name__}")

    def watched(stream: Stream, size: int | None) -> Stream:
        return _WatchedStream(stream, size, watch) if watch else stream

    file = cast("IO[bytes]", data)
    rewindable = _FileStream(file) if can_rewind(file) else None
    head = _read_chunk(file)
    if len(head) < CHUNK_SIZE:
        if rewindable:
            rewindable.check_unchanged()
        if watch and len(head) > _WORTH_WATCHING:
            yield watched(_BufferStream(memoryview(head)), len(head))
        else:
            yield head
    elif rewindable:
        yield watched(rewindable, rewindable.size)
    elif one_pass:
        yield watched(_PipeStream(head, file), None)
    else:
        with _spooled(watched(_PipeStream(head, file), None)) as copy:
            yield watched(copy, copy.size)


def can_rewind(file: IO[bytes]) -> bool:
    """A wrapper may claim to seek whatever it wraps, and a seek that fails can lose its data."""
    try:
        if not file.seekable():
            return False
    except AttributeError:  # Also from within a member of a tar stream.
        return False
    with suppress(AttributeError, OSError):  # Before Python 3.16, Windows' pipes claim it too.
        if stat.S_ISFIFO(os.fstat(file.fileno()).st_mode):
            return False
    wrapped = getattr(file, "fileobj", None) or getattr(file, "raw", None)  # as of a GzipFile
    return not hasattr(wrapped, "read") or can_rewind(cast("IO[bytes]", wrapped))


@contextmanager
def _spooled(pipe: Stream) -> Iterator[_FileStream]:
    """Copy a pipe to a private file that has no name, so that nothing can be left behind."""
    import tempfile  # Slow to import, and seldom needed.

    # Left to itself, tempfile would pass over a TMPDIR that it cannot use, without a word.
    folder = os.environ.get("TMPDIR") or tempfile.gettempdir()

    @contextmanager
    def explained() -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"cannot keep a copy of the pipe under {folder}: {error.strerror}",
                "set TMPDIR to a folder with room for it, or give a file; prehashing needs no copy",
            ) from None

    with explained():
        spool = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
    try:
        for chunk in pipe.chunks():
            with explained():
                spool.write(chunk)
        with explained():
            spool.seek(0)
        yield _FileStream(spool)
    finally:
        with suppress(OSError):  # On a full disk, closing repeats the failed write.
            spool.close()


def _read_chunk(file: IO[bytes], size: int = CHUNK_SIZE) -> bytes:
    """Read a whole chunk, or less only at the end: raw files may return less at any time."""
    parts = []
    missing = size
    while missing > 0:
        part: bytes | None = file.read(missing)
        if part is None:
            raise InputError("the file is non-blocking and has no data ready", "make it blocking")
        if not part:
            break
        parts.append(part if type(part) is bytes else memoryview(part).tobytes())
        missing -= len(part)
    return b"".join(parts)


def _read_to_end(file: IO[bytes]) -> Iterator[bytes]:
    while chunk := _read_chunk(file, _STREAM_CHUNK_SIZE):
        yield chunk


class _BufferStream:
    def __init__(self, view: memoryview) -> None:
        self._view = view

    def chunks(self) -> Iterator[bytes]:
        for start in range(0, self._view.nbytes, CHUNK_SIZE):
            # A copy, because the second pass feeds each chunk to two hashes.
            yield self._view.cast("B")[start : start + CHUNK_SIZE].tobytes()


class _FileStream:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._start = file.tell()
        file.seek(self._start)  # Flushes the caller's buffered writes before the stamp is taken.
        self._first_stamp = self._stamp()
        self.size = self._first_stamp[0] - self._start if self._first_stamp else None

    def chunks(self) -> Iterator[bytes]:
        try:
            self._file.seek(self._start)
        except OSError as error:
            raise InputError(
                f"the file claims that it can seek, but cannot: {error}",
                "copy it to a file first, or pass an object that has only its read method",
            ) from error
        for chunk in _read_to_end(self._file):
            self.check_unchanged()  # A file that keeps growing may have no end to wait for.
            yield chunk
        self.check_unchanged()

    def check_unchanged(self) -> None:
        # The key's safety does not rest on this. It serves the single-pass modes, and keeps a
        # cross-check from blaming the device for an edited file.
        if self._stamp() != self._first_stamp:
            raise message_changed()

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            status = os.fstat(self._file.fileno())
        except (AttributeError, OSError):
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns  # A writer can reset mtime.


class _WatchedStream:
    def __init__(self, stream: Stream, size: int | None, watch: Watch) -> None:
        self._stream = stream
        self.size = size
        self._watch = watch

    def chunks(self) -> Iterator[bytes]:
        return self._watch(self._stream.chunks(), self.size)


class _PipeStream:
    def __init__(self, head: bytes, file: IO[bytes]) -> None:
        self._head: bytes | None = head
        self._file = file

    def chunks(self) -> Iterator[bytes]:
        head, self._head = self._head, None
        if head is None:
            raise RuntimeError("a pipe can be read only once")
        yield head
        yield from _read_to_end(self._file)
