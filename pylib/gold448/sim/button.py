"""The board's user button, and the finger on it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

# What the firmware finds at successive readings, which it takes only while it waits for a press.
_READINGS = {"none": [False], "held": [True], "press": [False, False, False, True]}
FINGERS = tuple(_READINGS)


class Button:
    """`readings` says, each time that the pin is read, whether the button is down."""

    def __init__(self) -> None:
        self.readings: Iterator[bool] = itertools.repeat(False)

    def use(self, finger: str) -> None:
        """Leave it alone, hold it down, or keep pressing it: one of FINGERS."""
        self.readings = itertools.cycle(_READINGS[finger])
