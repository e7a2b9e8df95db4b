"""Turns what callers pass as data into what backends take, in bounded memory.

Pure Ed448 reads a message twice, and two different readings reveal the key. So only `bytes` goes
to a backend as it is. Anything else is copied if it is small, and otherwise becomes a stream,
whose two passes the backend compares.
"""

from __future__ import annotations

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, TypeAlias, cast

from gold448.errors import InputError, MessageChangedError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, SupportsRead

    from gold448.backends.base import Message

Data: TypeAlias = "ReadableBuffer | SupportsRead[bytes]"

CHUNK_SIZE = 1 << 20


def message_changed() -> MessageChangedError:
    return MessageChangedError(
        "the message changed while it was being read, so there is no result",
        "wait until nothing writes to it, or work on a copy",
    )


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

    if not hasattr(data, "read") or isinstance(data, io.TextIOBase):
        raise TypeError(f"data must be bytes-like or a binary file, not {type(data).__name__}")
    file = cast("IO[bytes]", data)
    rewindable = _FileStream(file) if hasattr(file, "seekable") and file.seekable() else None
    head = _read_chunk(file)
    if len(head) < CHUNK_SIZE:
        yield head
    elif rewindable:
        yield rewindable
    elif one_pass:
        yield _PipeStream(head, file)
    else:
        import tempfile  # Slow to import, and seldom needed.

        with tempfile.TemporaryFile() as spool:
            spool.writelines(_PipeStream(head, file).chunks())
            spool.seek(0)
            yield _FileStream(spool)


def _read_chunk(file: IO[bytes]) -> bytes:
    """Read a whole chunk, or less only at the end: raw files may return less at any time."""
    parts = []
    missing = CHUNK_SIZE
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
    while chunk := _read_chunk(file):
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

    def chunks(self) -> Iterator[bytes]:
        self._file.seek(self._start)
        yield from _read_to_end(self._file)
        # The key's safety does not rest on this. It serves the single-pass modes, and keeps a
        # cross-check from blaming the device for an edited file.
        if self._stamp() != self._first_stamp:
            raise message_changed()

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = os.fstat(self._file.fileno())
        except (AttributeError, OSError):
            return None
        return (status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None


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
