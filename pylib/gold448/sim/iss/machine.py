"""An AVR or MSP430 board. It runs only when asked to, in the caller's thread."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path

from gold448.errors import InputError
from gold448.firmware.board import Board
from gold448.signals import deferred_signals
from gold448.sim.errors import CrashError
from gold448.sim.flashtiming import ZERO_WAIT
from gold448.sim.iss.avr.atmega2560 import Atmega2560
from gold448.sim.iss.model import Model
from gold448.sim.iss.msp430.msp430f1611 import Msp430f1611
from gold448.sim.iss.processor import NONE, lib
from gold448.sim.loader import read_flash
from gold448.sim.wire import Wire

_CHIPS: dict[str | None, Callable[[Board, Wire], Model]] = {
    "atmega2560": Atmega2560,
    "msp430f1611": Msp430f1611,
}
_STEP_CYCLES = 4_000_000
_MAX_IDLE_SECONDS = 100  # replayed after a pause: enough for any of the firmware's timeouts


class Machine:
    """The processor, its memory and its peripherals. The host talks to it through `wire`."""

    flash_timing = ZERO_WAIT

    def __init__(self, board: Board, elf: Path) -> None:
        if board.chip not in _CHIPS:
            names = ", ".join(map(str, _CHIPS))
            raise InputError(f"the sim has no model of {board.name}'s chip", f"it has: {names}")
        self.board, self.wire = board, Wire()
        self.chip = _CHIPS[board.chip](board, self.wire)
        self.cpu = self.chip.cpu
        flash = read_flash(elf, board.flash, board.cpu, self.cpu.RESET_VECTOR)
        self.cpu.flash[board.flash.start : board.flash.stop] = flash
        self.cpu.reset()
        self._halt: CrashError | None = None

    def close(self) -> None:
        """Wipe RAM and the registers. The machine cannot be used afterwards."""
        self.cpu.close()

    @property
    def busy(self) -> bool:
        """Whether there is anything to run."""
        return not self.cpu.state.asleep or bool(self.wire.to_board) or self._halt is not None

    def step(self) -> None:
        """Run until the firmware sleeps with no byte on its way, or for a few milliseconds.

        After a CrashError, every step raises it again.
        """
        self.run(_STEP_CYCLES)

    def idle(self, seconds: float) -> None:
        """Let time pass for a sleeping board, so that its timers wake it."""
        if not self.busy:
            self.run(int(min(seconds, _MAX_IDLE_SECONDS) * self.chip.clock_hz), idling=True)

    def run(self, cycles: int, *, idling: bool = False) -> bool:
        """Run for at most about `cycles`. Return whether the processor came to its breakpoint."""
        if self._halt:
            raise self._halt
        try:
            with deferred_signals():
                return self._run_until(self.cpu.state.cycles + cycles, idling)
        except CrashError as error:
            self._halt = error
            raise

    def _run_until(self, end: int, idling: bool) -> bool:
        chip, cpu, state = self.chip, self.cpu, self.cpu.state
        last = state.cycles + _STEP_CYCLES  # An idle image may wake, and never sleep again.
        while state.asleep or state.cycles < min(end, last):
            until = math.ceil(min(chip.update(), end))
            if not state.asleep or state.interrupt != NONE:
                stop = cpu.run(max(min(until, last) - state.cycles, 0))
                if stop == lib.ISS_INTERRUPTED:
                    chip.acknowledge()
                elif stop == lib.ISS_BREAKPOINT:
                    return True
                if stop != lib.ISS_ASLEEP:
                    continue
            chip.check_sleep()
            if state.cycles >= end or not (idling or self.wire.to_board):
                break
            state.cycles, last = until, until + _STEP_CYCLES
        return False
