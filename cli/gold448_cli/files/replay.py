"""Reads a message a second time, where that is cheap."""

from __future__ import annotations

import io
from typing import BinaryIO

from gold448.keys import can_rewind

_LARGEST_FILE = 64 << 20
_LARGEST_PIPE = 4 << 20


class Replay:
    """Holds a message so that a small one can be read again. Read it through `source`."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._start = file.tell() if can_rewind(file) else None
        self._kept: io.BytesIO | None = io.BytesIO()
        self.source: BinaryIO | Replay = self if self._start is None else file

    def read(self, size: int = -1, /) -> bytes:
        data = self._file.read(size)
        if self._kept is not None and data:
            self._kept.write(data)
            if self._kept.tell() > _LARGEST_PIPE:
                self._kept = None
        return data

    def again(self) -> BinaryIO | None:
        if self._start is None:
            return None if self._kept is None else io.BytesIO(self._kept.getvalue())
        if self._file.seek(0, io.SEEK_END) - self._start > _LARGEST_FILE:
            return None
        self._file.seek(self._start)
        return self._file
