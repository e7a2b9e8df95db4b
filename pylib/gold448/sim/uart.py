"""The serial line, and the UARTs at the board's end of it. Bytes take no time."""

from __future__ import annotations

from collections import deque

import serial

from gold448.sim.clocks import Rcc
from gold448.sim.errors import MisuseError
from gold448.sim.peripherals import Peripheral

_TOLERANCE = 0.03
_NOISE = 0xF8  # what a byte at the wrong rate turns into


class Wire:
    """The bytes on their way between the host and the board."""

    def __init__(self) -> None:
        self.to_board: deque[int] = deque()
        self.to_host = bytearray()
        self.baudrate: int | None = None  # the host's; None follows the board
        self.sent = 0  # bytes from the board so far
        self._agreed: set[int] = set()

    def send(self, byte: int, baud: float) -> None:
        """Carry a byte from a UART that runs at `baud`."""
        self.to_host.append(byte if self._agrees(baud) else _NOISE)
        self.sent += 1

    def receive(self, baud: float) -> int:
        """Take a byte for a UART that runs at `baud`."""
        byte = self.to_board.popleft()
        return byte if self._agrees(baud) else _NOISE

    def _agrees(self, baud: float) -> bool:
        if self.baudrate is None:
            return True
        if abs(baud / self.baudrate - 1) <= _TOLERANCE:
            self._agreed.add(self.baudrate)
            return True
        # Two ends that have talked may differ for a while, as they change to another proper rate.
        proper = (*self._agreed, *serial.SerialBase.BAUDRATES) if self._agreed else ()
        if any(abs(baud / rate - 1) <= _TOLERANCE for rate in proper):
            return False
        raise MisuseError(
            f"has a baud divisor that gives {baud:.0f} baud, but the port is at {self.baudrate}"
        )


class Usart(Peripheral):
    """The STM32F4's USART2, on PA2 and PA3. Bytes wait until the receiver is on."""

    _SR, _DR, _BRR, _CR1 = 0x00, 0x04, 0x08, 0x0C
    _RXNE, _TC, _TXE = 1 << 5, 1 << 6, 1 << 7
    _RECEIVING, _SENDING = 1 << 13 | 1 << 2, 1 << 13 | 1 << 3  # UE with RE, and with TE
    _PCE, _M, _OVER8 = 1 << 10, 1 << 12, 1 << 15
    _TX_PIN, _RX_PIN = 2, 3
    _MODER, _AFRL, _ALTERNATE, _AF_USART2 = 0x00, 0x20, 2, 7

    def __init__(self, wire: Wire, rcc: Rcc, port: Peripheral) -> None:
        super().__init__({self._BRR: 0, self._CR1: 0})
        self._wire, self._rcc, self._pins = wire, rcc, port.registers

    def read(self, offset: int) -> int:
        """Return the status, or take a received byte."""
        control = self.registers[self._CR1]
        ready = bool(self._wire.to_board) and control & self._RECEIVING == self._RECEIVING
        if offset == self._SR:
            return self._TXE | self._TC | self._RXNE * ready
        if offset == self._DR:
            return self._wire.receive(self._baud_on(self._RX_PIN)) if ready else 0
        return super().read(offset)

    def write(self, offset: int, value: int) -> None:
        """Send a byte, or configure."""
        if offset == self._CR1 and value & (self._PCE | self._M):
            raise MisuseError("set USART2 to a frame other than 8 bits without parity")
        if offset != self._DR:
            super().write(offset, value)
        elif self.registers[self._CR1] & self._SENDING == self._SENDING:
            self._wire.send(value & 0xFF, self._baud_on(self._TX_PIN))

    def _baud_on(self, pin: int) -> float:
        mode = self._pins.get(self._MODER, 0) >> 2 * pin & 3
        function = self._pins.get(self._AFRL, 0) >> 4 * pin & 15
        if mode != self._ALTERNATE or function != self._AF_USART2:
            raise MisuseError(f"used USART2 while pin PA{pin} was not in alternate function 7")
        divisor = self.registers[self._BRR] & 0xFFFF
        if divisor < 16:
            raise MisuseError(f"used USART2 with the illegal baud divisor {divisor}")
        if self.registers[self._CR1] & self._OVER8:
            divisor = divisor >> 4 << 3 | divisor & 7
        return self._rcc.pclk1 / divisor


class CmsdkUart(Peripheral):
    """Arm's CMSDK APB UART."""

    _DATA, _STATE, _CTRL, _INTSTATUS, _BAUDDIV = 0x00, 0x04, 0x08, 0x0C, 0x10
    _RX_FULL = 1 << 1
    _TX_ENABLE, _RX_ENABLE = 1 << 0, 1 << 1

    def __init__(self, wire: Wire, clock_hz: int) -> None:
        super().__init__({self._CTRL: 0, self._BAUDDIV: 0})
        self._wire, self._clock_hz = wire, clock_hz

    def read(self, offset: int) -> int:
        """Return the state, or take a received byte."""
        ready = bool(self._wire.to_board and self.registers[self._CTRL] & self._RX_ENABLE)
        if offset in (self._STATE, self._INTSTATUS):
            return self._RX_FULL * ready
        if offset == self._DATA:
            return self._wire.receive(self._baud()) if ready else 0
        return super().read(offset)

    def write(self, offset: int, value: int) -> None:
        """Send a byte, or configure."""
        if offset != self._DATA:
            super().write(offset, value)
        elif self.registers[self._CTRL] & self._TX_ENABLE:
            self._wire.send(value & 0xFF, self._baud())

    def _baud(self) -> float:
        divisor = self.registers[self._BAUDDIV] & 0xF_FFFF
        if divisor < 16:
            raise MisuseError(f"used the UART with the illegal baud divisor {divisor}")
        return self._clock_hz / divisor
