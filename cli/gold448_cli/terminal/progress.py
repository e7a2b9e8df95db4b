"""Tells the user about long work: a bar on a terminal, and a forecast for a serial line."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from gold448.system import is_terminal
from gold448_cli.terminal import console

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 20
_SERIAL_PIECE = 1 << 12
_FORECAST_SECONDS = 10


class Progress:
    """Follows the readings of one message. `serial_passes` of them go at `baud`, if any."""

    def __init__(self, label: str, *, baud: int | None = None, serial_passes: int = 0) -> None:
        self._label = label
        self._serial_passes = serial_passes if baud else 0
        self._baud_to_forecast = baud if serial_passes else None
        self._on_terminal = is_terminal(sys.stderr)
        self._next_draw = time.monotonic() + _QUIET_SECONDS
        self._pass = 0
        self._drawn = 0

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *exception: object) -> None:
        self._erase()

    def watch(self, chunks: Iterable[bytes], size: int | None) -> Iterator[bytes]:
        self._pass += 1
        if self._baud_to_forecast and size is not None:
            self._forecast(size, self._baud_to_forecast)
            self._baud_to_forecast = None
        if not self._on_terminal:
            yield from chunks
            return
        done, began = 0, time.monotonic()
        for chunk in chunks:
            # A whole chunk would hold the bar still for minutes on a serial line.
            step = _SERIAL_PIECE if self._serial_passes else len(chunk)
            for start in range(0, len(chunk), step):
                piece = chunk[start : start + step]
                yield piece
                done += len(piece)
                if (now := time.monotonic()) >= self._next_draw:
                    self._next_draw = now + _REDRAW_SECONDS
                    self._draw(_figures(done, size, now - began))
        self._erase()  # A prompt for the device's button may come next.

    def _forecast(self, size: int, baud: int) -> None:
        seconds = size * self._serial_passes * 10 / baud  # Ten bits carry a byte.
        if seconds >= _FORECAST_SECONDS:
            self._erase()
            console.note(
                f"{self._label}: sending {_amount(size)}{' twice' * (self._serial_passes == 2)} "
                f"takes at least {_duration(seconds)} on a serial line at {baud} baud"
            )
            console.note(
                "hint: --prehash sends only 64 bytes; signer and verifier must both use it"
            )

    def _draw(self, figures: str) -> None:
        columns = 80
        with suppress(OSError):
            columns = os.get_terminal_size(sys.stderr.fileno()).columns or columns
        name = console.printable(os.path.basename(self._label))[:20]
        line = f"{name}: pass {self._pass} {figures}".ljust(self._drawn)[: columns - 1]
        self._drawn = len(line)
        console.aside(f"\r{line}", end="")

    def _erase(self) -> None:
        if self._drawn:
            console.aside(f"\r{' ' * self._drawn}\r", end="")
            self._drawn = 0


def _figures(done: int, size: int | None, elapsed: float) -> str:
    if size is None or done > size:
        return _amount(done)
    bar = "#" * (_BAR_WIDTH * done // size)
    left = _duration(elapsed * (size - done) / done)
    return f"[{bar:-<{_BAR_WIDTH}}] {100 * done // size:3}% {left} left"


def _amount(size: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return f"{size / 1e3:.0f} kB"


def _duration(seconds: float) -> str:
    for unit, scale in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * scale:
            return f"{int(seconds / scale)} {unit}"
    return f"{int(seconds)} s"
