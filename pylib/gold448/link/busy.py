"""Waits for a port or a sim's store that another job has, as parallel builds need."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from gold448.errors import DeviceError

WAIT_SECONDS = 10.0
_RETRY_SECONDS = 0.05

_log = logging.getLogger("gold448.device")
_T = TypeVar("_T")


class BusyError(DeviceError):
    """Another program has it open."""


def when_free(attempt: Callable[[], _T]) -> _T:
    """Repeat `attempt` for a while if it raises BusyError."""
    deadline = None
    while True:
        try:
            return attempt()
        except BusyError as error:
            if deadline is None:
                deadline = time.monotonic() + WAIT_SECONDS
                _log.info("%s; waiting up to %.0f s for it", error, WAIT_SECONDS)
            if time.monotonic() >= deadline:
                raise
        time.sleep(_RETRY_SECONDS)
