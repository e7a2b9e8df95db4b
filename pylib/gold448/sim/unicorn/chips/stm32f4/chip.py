"""Puts an STM32F4 together from its peripherals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from gold448.firmware.board import Board
from gold448.sim.unicorn.chips.base import Chip, Surroundings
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
from gold448.sim.unicorn.chips.stm32f4.gpio import Gpio
from gold448.sim.unicorn.chips.stm32f4.iwdg import Iwdg
from gold448.sim.unicorn.chips.stm32f4.rng import Rng
from gold448.sim.unicorn.chips.stm32f4.spi import Spi
from gold448.sim.unicorn.chips.stm32f4.timer import Timer
from gold448.sim.unicorn.chips.stm32f4.usart import Usart
from gold448.sim.unicorn.peripherals.base import Peripheral


class ButtonPin(NamedTuple):
    """Where ST's own board for a chip has its user button."""

    port: str
    pin: int
    high_when_down: bool


@dataclass(frozen=True)
class Stm32f4:
    """What sets one member of the family apart."""

    limits: Limits
    has_rng: bool
    button: ButtonPin

    def __call__(self, board: Board, around: Surroundings) -> Chip:
        """Build the chip."""
        rcc, watchdog = Rcc(self.limits, board.oscillator_hz), Iwdg()
        # After a reset, the debug port has PA13 to PA15, PB3 and PB4.
        port_a, port_b = Gpio(0xA800_0000, 0x6400_0000), Gpio(0x280, 0x100)
        port_c, (port, pin, high_when_down) = Gpio(0, 0), self.button
        {"A": port_a, "C": port_c}[port].levels = lambda: (
            (next(around.button.readings) == high_when_down) << pin
        )
        controller = FlashController(around.flash, board.flash, rcc, watchdog)
        uart = Usart(around.wire, rcc, port_a)
        spi = Spi(around.bus, rcc, port_b, around.stall)

        def pause(seconds: float) -> None:
            around.bus.elapse(seconds)
            around.stall(seconds)

        peripherals = {
            0x4000_0000: ClockGated("TIM2", Timer(rcc, pause), rcc, APB1ENR, 0),
            0x4000_3000: watchdog,
            0x4000_3800: ClockGated("SPI2", spi, rcc, APB1ENR, 14),
            0x4000_4400: ClockGated("USART2", uart, rcc, APB1ENR, 17),
            0x4000_7000: ClockGated("PWR", Power(rcc), rcc, APB1ENR, 28),
            0x4002_0000: ClockGated("GPIOA", port_a, rcc, AHB1ENR, 0),
            0x4002_0400: ClockGated("GPIOB", port_b, rcc, AHB1ENR, 1),
            0x4002_0800: ClockGated("GPIOC", port_c, rcc, AHB1ENR, 2),
            0x4002_3800: rcc,
            0x4002_3C00: controller,
            0xE004_2000: Peripheral(),  # DBGMCU
        }
        if self.has_rng:
            rng = Rng(around.noise, rcc)
            peripherals[0x5006_0800] = ClockGated("the RNG", rng, rcc, AHB2ENR, 6)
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
    button=ButtonPin("A", 0, high_when_down=True),
)
F411 = Stm32f4(
    Limits((30, 64, 90, 100), (64, 64, 84, 100), reset_voltage_scale=2, apb1=50, apb2=100),
    has_rng=False,
    button=ButtonPin("C", 13, high_when_down=False),
)
