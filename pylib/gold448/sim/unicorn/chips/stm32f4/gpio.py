"""A port of the STM32F4's general-purpose pins."""

from __future__ import annotations

from collections.abc import Callable

from gold448.sim.unicorn.peripherals.base import Peripheral


class Gpio(Peripheral):
    """Sixteen pins. `changed` is called after each write, and `levels` to read the pins."""

    _MODER, _PUPDR, _IDR, _ODR, _BSRR, _AFRL = 0x00, 0x0C, 0x10, 0x14, 0x18, 0x20
    _OUTPUT, _ALTERNATE, _PULL_UP = 1, 2, 1

    def __init__(self, modes: int, pulls: int) -> None:
        super().__init__({self._MODER: modes, self._PUPDR: pulls})
        self.changed: Callable[[], None] = lambda: None
        self.levels: Callable[[], int] = lambda: 0

    def read(self, offset: int) -> int:
        """Return a register."""
        return self.levels() if offset == self._IDR else super().read(offset)

    def write(self, offset: int, value: int) -> None:
        """Set a register. BSRR's lower half sets outputs, and its upper half clears them."""
        if offset == self._BSRR:
            offset, value = self._ODR, self.read(self._ODR) & ~(value >> 16) | value & 0xFFFF
        super().write(offset, value)
        self.changed()

    def function(self, pin: int) -> int | None:
        """Return the number of the alternate function that has the pin, if one does."""
        if self._field(self._MODER, pin) != self._ALTERNATE:
            return None
        return self.read(self._AFRL + pin // 8 * 4) >> pin % 8 * 4 & 15

    def drives_low(self, pin: int) -> bool:
        is_output = self._field(self._MODER, pin) == self._OUTPUT
        return is_output and not self.read(self._ODR) >> pin & 1

    def pulls_up(self, pin: int) -> bool:
        return self._field(self._PUPDR, pin) == self._PULL_UP

    def _field(self, register: int, pin: int) -> int:
        return self.read(register) >> 2 * pin & 3
