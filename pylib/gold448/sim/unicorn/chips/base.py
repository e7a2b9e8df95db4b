"""What the machine needs of a chip."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from gold448.sim.button import Button
from gold448.sim.flashtiming import ZERO_WAIT, FlashTiming
from gold448.sim.fpga.bus import Bus
from gold448.sim.unicorn.peripherals.base import Peripheral
from gold448.sim.unicorn.peripherals.flash import Flash
from gold448.sim.unicorn.peripherals.noise import Noise
from gold448.sim.unicorn.peripherals.uart import Uart
from gold448.sim.unicorn.peripherals.watchdog import Watchdog
from gold448.sim.wire import Wire


@dataclass(frozen=True)
class Surroundings:
    """What a chip is connected to. All of it outlasts a reset."""

    wire: Wire
    flash: Flash
    noise: Noise = field(default_factory=Noise)
    bus: Bus = field(default_factory=Bus)
    # Takes the seconds that the firmware would have spent polling a register, which are skipped.
    stall: Callable[[float], None] = lambda seconds: None
    button: Button = field(default_factory=Button)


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
