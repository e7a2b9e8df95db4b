"""Puts an STM32F4 together from its peripherals."""

from __future__ import annotations

from dataclasses import dataclass

from gold448.firmware.board import Board
from gold448.sim.unicorn.chips.base import Chip
from gold448.sim.unicorn.chips.stm32f4.clocks import (
    AHB1ENR,
    AHB2ENR,
    APB1ENR,
    ClockGated,
    Limits,
    Power,
    Rcc,
)
from gold448.sim.unicorn.chips.stm32f4.flash_controller import FlashController
from gold448.sim.unicorn.chips.stm32f4.iwdg import Iwdg
from gold448.sim.unicorn.chips.stm32f4.rng import Rng
from gold448.sim.unicorn.chips.stm32f4.usart import Usart
from gold448.sim.unicorn.peripherals.base import Peripheral
from gold448.sim.unicorn.peripherals.flash import Flash
from gold448.sim.unicorn.peripherals.noise import Noise
from gold448.sim.wire import Wire


@dataclass(frozen=True)
class Stm32f4:
    """What sets one member of the family apart."""

    limits: Limits
    has_rng: bool

    def __call__(self, board: Board, wire: Wire, flash: Flash, noise: Noise) -> Chip:
        """Build the chip."""
        rcc, watchdog = Rcc(self.limits, board.oscillator_hz), Iwdg()
        # MODER and PUPDR, which give PA13 to PA15 to the debug port.
        port_a = Peripheral({0x00: 0xA800_0000, 0x0C: 0x6400_0000})
        controller = FlashController(flash, board.flash, rcc, watchdog)
        uart = Usart(wire, rcc, port_a)
        peripherals = {
            0x4000_3000: watchdog,
            0x4000_4400: ClockGated("USART2", uart, rcc, APB1ENR, 17),
            0x4000_7000: ClockGated("PWR", Power(rcc), rcc, APB1ENR, 28),
            0x4002_0000: ClockGated("GPIOA", port_a, rcc, AHB1ENR, 0),
            0x4002_3800: rcc,
            0x4002_3C00: controller,
            0xE004_2000: Peripheral(),  # DBGMCU
        }
        if self.has_rng:
            peripherals[0x5006_0800] = ClockGated("the RNG", Rng(noise, rcc), rcc, AHB2ENR, 6)
        return Chip(
            peripherals,
            0x400,
            lambda: rcc.hclk,
            watchdog,
            uart,
            write_flash=controller.write_flash,
            flash_timing=controller.timing,
        )


F407 = Stm32f4(
    Limits((30, 60, 90, 120, 150, 168), (144, 168), reset_voltage_scale=1, apb1=42, apb2=84),
    has_rng=True,
)
F411 = Stm32f4(
    Limits((30, 64, 90, 100), (64, 64, 84, 100), reset_voltage_scale=2, apb1=50, apb2=100),
    has_rng=False,
)
