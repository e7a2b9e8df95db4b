"""Puts the library's log of frames on stderr."""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from gold448_cli.terminal import console

_ERASE_LINE = "\r\x1b[K"


class Handler(logging.Handler):
    has_written = False

    def emit(self, record: logging.LogRecord) -> None:
        self.has_written = True
        if sys.stderr is not None and sys.stderr.isatty():  # A progress bar may be on this line.
            console.aside(_ERASE_LINE, end="")
        console.note(f"trace: {record.getMessage()}")


@contextmanager
def shown() -> Iterator[Handler]:
    logger, handler = logging.getLogger("gold448.link"), Handler()
    level = logger.level
    logger.setLevel(logging.DEBUG)
    logger.addHandler(handler)
    try:
        yield handler
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
