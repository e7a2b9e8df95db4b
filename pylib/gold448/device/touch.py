"""Waits for the press of a device's button, which some stored keys require."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from gold448.device.conversation import Conversation
from gold448.errors import TouchError
from gold448.link.channel import RefusedError

T = TypeVar("T")

SECONDS = 15.0
_POLL_SECONDS = 0.1  # The device stops waiting 2 s after the last request.
_log = logging.getLogger("gold448.device")


def when_pressed(device: Conversation, slot: int, work: Callable[[], T]) -> T:
    """Do `work`, again and again for as long as the device asks for a press."""
    deadline = None
    while True:
        try:
            return work()
        except RefusedError as error:
            if error.code != "TOUCH_NEEDED":
                raise
        if deadline is None:
            deadline = time.monotonic() + SECONDS
            # A warning, so that a program which has not set up logging shows it too.
            _log.warning("press the user button of the %s to use slot %d", device.name, slot)
        with device.operation():  # Giving up in here also ends the device's wait.
            if time.monotonic() > deadline:
                raise _not_pressed(device, slot)
            time.sleep(_POLL_SECONDS)


def _not_pressed(device: Conversation, slot: int) -> TouchError:
    hint = "try again, and press it after the prompt: holding it down does not count"
    if device.spec.is_sim:
        hint = "the sim presses it only with the option button=press"
    return TouchError(
        f"the button of the {device.name} was not pressed within {SECONDS:g} s, "
        f"so the key in slot {slot} was not used",
        hint,
    )
