"""Puts on stderr what the library is waiting for: a core's model, or a press of a button."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from gold448_cli.terminal import console


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        console.note(record.getMessage())


@contextmanager
def shown(name: str) -> Iterator[None]:
    logger, handler = logging.getLogger(name), _Handler()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
