"""The boards' watchdogs."""

from __future__ import annotations

from gold448.sim.errors import WatchdogInterrupt, WatchdogReset
from gold448.sim.peripherals import Peripheral

_LSI_HZ = 47_000  # the fastest that its oscillator may run; 32 kHz is typical


class Watchdog(Peripheral):
    """Once started, it restarts the board unless the firmware keeps feeding it."""

    running = False
    feeds = 0

    def elapse(self, seconds: float) -> None:
        """Let time pass. Raises WatchdogReset if that was too long."""
        raise NotImplementedError


class Iwdg(Watchdog):
    """The STM32F4's independent watchdog."""

    _KR, _PR, _RLR = 0x00, 0x04, 0x08
    _UNLOCK, _FEED, _START = 0x5555, 0xAAAA, 0xCCCC

    def __init__(self) -> None:
        super().__init__({self._PR: 0, self._RLR: 0xFFF})
        self._count = float(0x1000)
        self._unlocked = False

    def write(self, offset: int, value: int) -> None:
        """Take a key, or a setting if the last key allowed that."""
        if offset == self._KR:
            self._unlocked = value == self._UNLOCK
            self.running |= value == self._START
            if value == self._FEED:
                self._count = self.registers[self._RLR] + 1
                self.feeds += 1
        elif self._unlocked and offset in (self._PR, self._RLR):
            super().write(offset, value & (7 if offset == self._PR else 0xFFF))

    def elapse(self, seconds: float) -> None:
        """Let time pass. Raises WatchdogReset if that was too long."""
        if self.running:
            self._count -= seconds * _LSI_HZ / (4 << min(self.registers[self._PR], 6))
            if self._count <= 0:
                raise WatchdogReset


class CmsdkWatchdog(Watchdog):
    """Arm's CMSDK APB watchdog, with its interrupt wired to the NMI."""

    _LOAD, _CONTROL, _INTCLR, _LOCK = 0x000, 0x008, 0x00C, 0xC00
    _INTEN, _UNLOCK = 1 << 0, 0x1ACC_E551

    def __init__(self, clock_hz: int) -> None:
        super().__init__({self._LOAD: 0xFFFF_FFFF, self._LOCK: 0})
        self._clock_hz = clock_hz
        self._count = 0.0

    def write(self, offset: int, value: int) -> None:
        """Lock or unlock, or set a register and reload the count."""
        if offset == self._LOCK:
            super().write(offset, int(value != self._UNLOCK))
        elif not self.registers[self._LOCK] and offset in (self._LOAD, self._CONTROL, self._INTCLR):
            super().write(offset, value)
            self.running = bool(self.read(self._CONTROL) & self._INTEN)
            self._count = self.registers[self._LOAD]
            self.feeds += 1

    def elapse(self, seconds: float) -> None:
        """Let time pass. Raises WatchdogInterrupt if that was too long."""
        if self.running:
            self._count -= seconds * self._clock_hz
            if self._count <= 0:
                self._count = self.registers[self._LOAD]
                raise WatchdogInterrupt
