"""The memory and peripherals of each board that the sim can be."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from gold448.sim.peripherals import Peripheral, Usart, Wire


@dataclass(frozen=True)
class Board:
    """A board. `peripherals` builds its blocks, by base address, as they are after a reset."""

    flash: range
    ram: range
    clock_hz: int
    peripherals: Callable[[Wire], dict[int, Peripheral]]


def _stm32f407(wire: Wire) -> dict[int, Peripheral]:
    return {
        0x4000_4400: Usart(wire),  # USART2
        0x4002_0000: Peripheral(),  # GPIOA
        0x4002_3800: Peripheral({0x00: 0x83}),  # RCC, with the internal clock on and ready
    }


BOARDS = {
    "stm32f407": Board(
        flash=range(0x0800_0000, 0x0810_0000),
        ram=range(0x2000_0000, 0x2002_0000),
        clock_hz=16_000_000,
        peripherals=_stm32f407,
    ),
}
