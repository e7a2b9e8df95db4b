"""A Cortex-M4 board in Unicorn. It runs only when asked to, in the caller's thread."""

from __future__ import annotations

import contextlib
import signal
import struct
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import unicorn
from unicorn import arm_const

from gold448.sim.boards import Board
from gold448.sim.image import read_flash
from gold448.sim.model import Model, Tally
from gold448.sim.peripherals import Dwt, SystemControl, Wire

DWT = 0xE000_1000
_SYSTEM_CONTROL = 0xE000_E000
_BLOCK_SIZE, _SYSTEM_CONTROL_SIZE = 0x400, 0x1000
_SLICE = 2_000_000  # instructions; Unicorn's own timeout would corrupt a resumed run
_COUNTED_SLICE = 200_000  # cycles
_WFI = b"\x30\xbf"
_MOST_TICKS = 2000  # enough for any timeout, so a long pause is quick to catch up with
_THUMB = 1 << 24


class CrashError(OSError):
    """The firmware did something that the board cannot do."""


class Machine:
    """The processor, its memory and its peripherals. The host talks to it through `wire`."""

    def __init__(self, board: Board, elf: Path) -> None:
        self.board = board
        self.wire = Wire()
        flash = read_flash(elf, board.flash)
        emulator: Any = unicorn.Uc
        self.cpu = emulator(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        self.cpu.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M4)
        executable = unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC
        self.cpu.mem_map(board.flash.start, len(board.flash), executable)
        self.cpu.mem_write(board.flash.start, flash)
        writable = unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
        self.cpu.mem_map(board.ram.start, len(board.ram), writable)
        self.cpu.mem_write(board.ram.start, b"\xa5" * len(board.ram))  # RAM powers up unclean
        self._model = Model(self.cpu)
        self._tally: Tally | None = None
        self.reset()
        for base in self.peripherals:
            self._map(base, _SYSTEM_CONTROL_SIZE if base == _SYSTEM_CONTROL else _BLOCK_SIZE)

    def reset(self) -> None:
        """Press the reset button. RAM keeps its contents."""
        self._system = SystemControl()
        self._dwt = Dwt(self._counter_switched, lambda: self._tally.cycles if self._tally else 0)
        self.peripherals = self.board.peripherals(self.wire)
        self.peripherals |= {_SYSTEM_CONTROL: self._system, DWT: self._dwt}
        stack, entry = struct.unpack("<II", self.cpu.mem_read(self.board.flash.start, 8))
        self.cpu.reg_write(arm_const.UC_ARM_REG_XPSR, _THUMB)
        self.cpu.reg_write(arm_const.UC_ARM_REG_SP, stack)
        self._pc: int = entry & ~1
        self._asleep = False
        self._idle_cycles = 0.0

    @property
    def busy(self) -> bool:
        """Whether there is anything to run."""
        return not self._asleep or bool(self.wire.to_board)

    def step(self) -> None:
        """Run until the firmware sleeps, or for a few milliseconds."""
        try:
            with deferred_interrupt():
                self._run()
                while self._dwt.enabled != (self._tally is not None):
                    self._switch_model()
                    if not self._asleep:
                        self._run()
        except unicorn.UcError as error:
            near = self.cpu.reg_read(arm_const.UC_ARM_REG_PC)
            raise CrashError(f"the emulated firmware crashed near {near:#x}: {error}") from error

    def idle(self, seconds: float) -> None:
        """Let time pass for a sleeping board. Work itself takes no emulated time."""
        period = self._system.tick_cycles
        if self.busy or period is None:
            return
        ticks, self._idle_cycles = divmod(self._idle_cycles + seconds * self.board.clock_hz, period)
        for _ in range(min(int(ticks), _MOST_TICKS)):
            self._system.tick()
            self.step()
            if self.busy:
                break

    def _run(self) -> None:
        paused_at = None
        if self._tally is None:
            self.cpu.emu_start(self._pc | 1, 0, count=_SLICE)
        else:
            # A limit on instructions would stop inside a block, which would then count twice.
            paused_at = self._tally.run(self._pc, 0, _COUNTED_SLICE)
        self._pc = paused_at or self.cpu.reg_read(arm_const.UC_ARM_REG_PC)
        self._asleep = self.cpu.mem_read(self._pc - len(_WFI), len(_WFI)) == _WFI

    def _counter_switched(self) -> None:
        """End the run, since hooks cannot come or go while Unicorn is running."""
        if self._tally is None:
            self.cpu.emu_stop()  # The store may run again, to no effect.
        else:
            self._tally.pause()

    def _switch_model(self) -> None:
        """The model is slow, so it is attached only while the cycle counter is on."""
        if self._tally is None:
            self._tally = Tally(self._model)
        else:
            self._tally.close()
            self._tally = None

    def _map(self, base: int, size: int) -> None:
        def read(_cpu: object, offset: int, _size: int, _data: object) -> int:
            return self.peripherals[base].read(offset)

        def write(_cpu: object, offset: int, _size: int, value: int, _data: object) -> None:
            self.peripherals[base].write(offset, value)

        self.cpu.mmio_map(base, size, read, None, write, None)


@contextlib.contextmanager
def deferred_interrupt() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends: Unicorn's callbacks would swallow it."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    handler = signal.getsignal(signal.SIGINT)
    if not in_main_thread or not callable(handler):
        yield
        return
    caught: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _frame: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if caught:
            handler(signal.SIGINT, None)
