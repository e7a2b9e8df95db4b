"""How long a chip's flash takes to read, and the chips that figures are given for.

The sizes are from ST's RM0090 and RM0440. The F411 is taken to have the F407's.
"""

from __future__ import annotations

from typing import NamedTuple


class FlashTiming(NamedTuple):
    """A flash interface, as its control register has set it. Sizes are in bytes."""

    waits: int = 0
    line: int = 4  # what one read fetches
    entry: int = 4  # of a cache; its lines are valid one by one
    code_cache: int = 0
    data_cache: int = 0
    prefetch: bool = False
    addresses: range = range(0x0800_0000, 0x0820_0000)  # Nothing outside them waits.


class Conditions(NamedTuple):
    """A chip at its full clock, with prefetch and both caches on."""

    title: str
    timing: FlashTiming
    chip: str | None = None  # as a board.toml names it
    clock_hz: int | None = None


ZERO_WAIT = FlashTiming()
STM32F4 = FlashTiming(line=16, entry=16, code_cache=1024, data_cache=128, prefetch=True)
STM32G4 = FlashTiming(line=8, entry=32, code_cache=1024, data_cache=256, prefetch=True)

CHIPS = {
    "zero": Conditions("zero wait states", ZERO_WAIT),
    "f407": Conditions("STM32F407 at 168 MHz", STM32F4._replace(waits=5), "stm32f407", 168_000_000),
    "f411": Conditions("STM32F411 at 100 MHz", STM32F4._replace(waits=3), "stm32f411", 100_000_000),
    "g431": Conditions("STM32G431 at 170 MHz", STM32G4._replace(waits=4), "stm32g431", 170_000_000),
}


def chip_with(timing: FlashTiming) -> str | None:
    """Name the entry of CHIPS that has this timing."""
    timing = timing if timing.waits else ZERO_WAIT  # Without waits, caches make no difference.
    return next((name for name, chip in CHIPS.items() if chip.timing == timing), None)
