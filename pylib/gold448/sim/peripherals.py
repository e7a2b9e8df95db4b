"""Register-level models of the peripherals that the firmware uses."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable


class Peripheral:
    """A block of 32-bit registers that keep what is written to them."""

    def __init__(self, reset_values: dict[int, int] | None = None) -> None:
        self.registers = dict(reset_values or {})

    def read(self, offset: int) -> int:
        """Return the register at `offset`."""
        return self.registers.get(offset, 0)

    def write(self, offset: int, value: int) -> None:
        """Set the register at `offset`."""
        self.registers[offset] = value


class Wire:
    """The bytes on their way between the host and the board."""

    def __init__(self) -> None:
        self.to_board: deque[int] = deque()
        self.to_host = bytearray()


class Usart(Peripheral):
    """An STM32F4 USART. Bytes take no time, and wait until the receiver is on."""

    _SR, _DR, _CR1 = 0x00, 0x04, 0x0C
    _RXNE, _TC, _TXE = 1 << 5, 1 << 6, 1 << 7
    _RECEIVING, _SENDING = 1 << 13 | 1 << 2, 1 << 13 | 1 << 3  # UE with RE, and with TE

    def __init__(self, wire: Wire) -> None:
        super().__init__()
        self._wire = wire

    def read(self, offset: int) -> int:
        """Return the status, or take a received byte."""
        ready = bool(self._wire.to_board) and self._is(self._RECEIVING)
        if offset == self._SR:
            return self._TXE | self._TC | self._RXNE * ready
        if offset == self._DR:
            return self._wire.to_board.popleft() if ready else 0
        return super().read(offset)

    def write(self, offset: int, value: int) -> None:
        """Send a byte, or configure."""
        if offset != self._DR:
            super().write(offset, value)
        elif self._is(self._SENDING):
            self._wire.to_host.append(value & 0xFF)

    def _is(self, state: int) -> bool:
        return self.registers.get(self._CR1, 0) & state == state


class Dwt(Peripheral):
    """The cycle counter. While it is on, it advances as `elapsed` does."""

    _CTRL, _CYCCNT = 0x00, 0x04
    _CYCCNTENA = 1 << 0

    def __init__(self, switched: Callable[[], None], elapsed: Callable[[], int]) -> None:
        super().__init__()
        self._switched, self._elapsed = switched, elapsed
        self._seen = 0

    @property
    def enabled(self) -> bool:
        """Whether the counter runs."""
        return bool(self.registers.get(self._CTRL, 0) & self._CYCCNTENA)

    def read(self, offset: int) -> int:
        """Return a register."""
        self._catch_up()
        return super().read(offset)

    def write(self, offset: int, value: int) -> None:
        """Set a register, and report a start or a stop."""
        self._catch_up()
        was_enabled = self.enabled
        super().write(offset, value)
        if self.enabled != was_enabled:
            self._switched()

    def _catch_up(self) -> None:
        now = self._elapsed()
        if self.enabled:
            count = self.registers.get(self._CYCCNT, 0) + now - self._seen
            self.registers[self._CYCCNT] = count & 0xFFFF_FFFF
        self._seen = now


class SystemControl(Peripheral):
    """The Cortex-M system control space, of which only SysTick does anything."""

    _CSR, _RVR = 0x10, 0x14
    _ENABLE, _COUNTFLAG = 1 << 0, 1 << 16

    @property
    def tick_cycles(self) -> int | None:
        """SysTick's period, or None while it is off."""
        enabled = self.registers.get(self._CSR, 0) & self._ENABLE
        return (self.registers.get(self._RVR, 0) & 0xFF_FFFF) + 1 if enabled else None

    def tick(self) -> None:
        """Let SysTick wrap."""
        self.registers[self._CSR] |= self._COUNTFLAG

    def read(self, offset: int) -> int:
        """Return a register; reading COUNTFLAG clears it."""
        value = super().read(offset)
        if offset == self._CSR:
            self.registers[offset] = value & ~self._COUNTFLAG
        return value
