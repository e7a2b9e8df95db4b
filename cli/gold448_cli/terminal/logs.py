"""Puts the library's logs on stderr: what it is waiting for, and with --trace each frame."""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from gold448.system import is_terminal
from gold448_cli.terminal import console

_Handler = TypeVar("_Handler", bound=logging.Handler)
_ERASE_LINE = "\r\x1b[K"


class Notes(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.INFO)

    def emit(self, record: logging.LogRecord) -> None:
        console.note(record.getMessage())


class Trace(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.DEBUG)
        self.has_written = False

    def emit(self, record: logging.LogRecord) -> None:
        self.has_written = True
        if is_terminal(sys.stderr):  # A progress bar may be on this line.
            console.aside(_ERASE_LINE, end="")
        console.note(f"trace: {record.getMessage()}")


@contextmanager
def shown(name: str, handler: _Handler) -> Iterator[_Handler]:
    """Give `handler` the records of the logger `name`, down to the handler's own level."""
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(handler.level)
    logger.addHandler(handler)
    try:
        yield handler
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
