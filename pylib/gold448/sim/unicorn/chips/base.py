"""What the machine needs of a chip."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from gold448.sim.flashtiming import ZERO_WAIT, FlashTiming
from gold448.sim.unicorn.peripherals.base import Peripheral
from gold448.sim.unicorn.peripherals.uart import Uart
from gold448.sim.unicorn.peripherals.watchdog import Watchdog


@dataclass(frozen=True)
class Chip:
    """A chip's peripherals, as a reset leaves them. The named ones are among `peripherals` too."""

    peripherals: dict[int, Peripheral]  # by base address
    block_size: int  # the address space that each one takes
    clock_hz: Callable[[], float]
    watchdog: Watchdog
    uart: Uart
    # Takes the address, size and value of a write to flash. Without it, such a write faults.
    write_flash: Callable[[int, int, int], None] | None = None
    flash_timing: Callable[[], FlashTiming] = lambda: ZERO_WAIT
