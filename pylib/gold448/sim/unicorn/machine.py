"""A Cortex-M board in Unicorn. It runs only when asked to, in the caller's thread."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import unicorn
from unicorn import arm_const

from gold448.errors import DeviceError
from gold448.firmware.board import Board
from gold448.signals import deferred_signals
from gold448.sim.button import Button
from gold448.sim.errors import CrashError, MisuseError
from gold448.sim.flashtiming import FlashTiming
from gold448.sim.fpga.bus import Bus
from gold448.sim.loader import read_flash
from gold448.sim.storefile import StoreFile
from gold448.sim.unicorn import processor, vector_table
from gold448.sim.unicorn.chips import find_chip
from gold448.sim.unicorn.chips.base import Surroundings
from gold448.sim.unicorn.cycles.blocks import CycleModel
from gold448.sim.unicorn.cycles.counter import CycleCounter
from gold448.sim.unicorn.cycles.instructions import UndefinedError
from gold448.sim.unicorn.events import PowerCut, Reset, WatchdogInterrupt, WatchdogReset
from gold448.sim.unicorn.peripherals.base import Absent
from gold448.sim.unicorn.peripherals.cortex_m import Dwt, SystemControl
from gold448.sim.unicorn.peripherals.flash import Flash
from gold448.sim.unicorn.peripherals.noise import Noise
from gold448.sim.wire import Wire

_DWT = 0xE000_1000
_SYSTEM_CONTROL = 0xE000_E000
_SYSTEM_CONTROL_SIZE = 0x1000
_STEP_INSTRUCTIONS = 2_000_000  # Unicorn's own timeout would corrupt a resumed run
_SHORT_SLICE = 2000  # instructions, while bytes arrive
_COUNTED_SLICE = 200_000  # cycles
_WFI, _BRANCH_TO_SELF = b"\x30\xbf", b"\xfe\xe7"
_MAX_TICKS = 2000  # SysTicks replayed after a pause: enough for any of the firmware's timeouts
_MAX_FAILURES = 3  # in a row, with no byte sent in between


class Machine:
    """The processor, its memory and its peripherals. The host talks to it through `wire`."""

    def __init__(self, board: Board, elf: Path, store: StoreFile | None = None) -> None:
        self.board = board
        self._build_chip = find_chip(board)
        self.wire = Wire()
        self.cpu = processor.create(board.cpu)  # first, since it checks that there is memory
        flash = read_flash(elf, board.flash)
        executable = unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC
        self.cpu.mem_map(board.flash.start, len(board.flash), executable)
        self.cpu.mem_write(board.flash.start, flash)
        writable = unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
        self.cpu.mem_map(board.ram.start, len(board.ram), writable)
        self._fill_ram_with_junk()
        self.cpu.hook_add(
            unicorn.UC_HOOK_MEM_WRITE_PROT,
            self._on_flash_write,
            None,
            board.flash[0],
            board.flash[-1],
        )
        self.flash = Flash(self.cpu, board.store, store)
        self.noise = Noise()
        self.button = Button()
        self.bus = Bus.of(board)
        self.restarts = 0  # resets that the board itself caused
        self.counts_every_cycle = False  # slow, but it times the line by the cycle model
        self._failures = self._sent_at_failure = 0
        self._model = CycleModel(self.cpu)
        self._counter: CycleCounter | None = None
        self._uart_cycles = 0  # how many of the counted cycles the UART's clock has had
        self.reset()
        for base in self.peripherals:
            is_system = base == _SYSTEM_CONTROL
            self._map_peripheral(base, _SYSTEM_CONTROL_SIZE if is_system else self._chip.block_size)

    def close(self) -> None:
        """Wipe RAM and the store, and free the processor. The machine cannot be used afterwards."""
        for memory in filter(None, (self.board.ram, self.board.store)):
            self.cpu.mem_write(memory.start, bytes(len(memory)))
        self.bus.close()
        processor.free(self.cpu)

    def reset(self) -> None:
        """Press the reset button. RAM keeps its contents."""
        if self._counter is not None:
            self._toggle_counter()
        self._system = SystemControl()
        self._dwt = Dwt(self._on_dwt_toggled, lambda: self._counter.cycles if self._counter else 0)
        around = Surroundings(self.wire, self.flash, self.noise, self.bus, self._stall, self.button)
        self._chip = self._build_chip(self.board, around)
        # The cycle model is the Cortex-M4's, so no other processor has a counter.
        dwt = self._dwt if self.board.cpu == "cortex-m4" else Absent()
        self.peripherals = self._chip.peripherals | {_SYSTEM_CONTROL: self._system, _DWT: dwt}
        self._pc = vector_table.enter_reset(self.cpu, self.board)
        self._asleep = False
        self._idle_cycles = 0.0
        self._in_handler = False
        self._halt: Exception | None = None  # what ended the run, and is raised until a reset

    @property
    def clock_hz(self) -> float:
        """The processor's present clock."""
        return self._chip.clock_hz()

    @property
    def flash_timing(self) -> FlashTiming:
        """The wait states, prefetch and caches that the firmware has set."""
        return self._chip.flash_timing()

    @property
    def busy(self) -> bool:
        """Whether there is anything to run."""
        return not self._asleep or bool(self.wire.to_board) or self._chip.uart.full

    def step(self) -> None:
        """Run until the firmware sleeps, or for a few milliseconds.

        After a PowerCut or a MisuseError, every step raises it again until `reset`.
        """
        with deferred_signals():
            self._step()

    def idle(self, seconds: float) -> None:
        """Let time pass for a sleeping board. SysTick sees only this time, and none of its work."""
        if not self.busy:
            with deferred_signals():
                self._idle(seconds)

    def _step(self) -> None:
        if self._halt:
            raise self._halt
        try:
            self._run()
        except (unicorn.UcError, UndefinedError) as error:
            self._fault(error)
        except Reset as reset:
            self._restart(reset)
        except MisuseError as error:
            self._halt = error
            raise
        except PowerCut:
            self._fill_ram_with_junk()
            self.wire.to_board.clear()
            raise
        finally:
            self.flash.sync()

    def _idle(self, seconds: float) -> None:
        period = self._system.tick_cycles
        try:
            if period is None:
                self._chip.watchdog.elapse(seconds)
                return
            ticks, self._idle_cycles = divmod(self._idle_cycles + seconds * self.clock_hz, period)
            for _ in range(min(int(ticks), _MAX_TICKS)):
                self._chip.watchdog.elapse(period / self.clock_hz)
                self._system.tick()
                self._step()
                if self.busy or self._system.tick_cycles != period:
                    break
        except Reset as reset:
            self._restart(reset)

    def _run(self) -> None:
        if self._asleep:
            self._chip.uart.sleep()
        self._asleep, left = False, _STEP_INSTRUCTIONS
        while left and not self._asleep:
            if self._must_toggle_counter:
                self._toggle_counter()
            short = self._counter is None and self._chip.uart.can_overrun
            instructions = _SHORT_SLICE if short else left
            self._run_slice(instructions)
            left = _STEP_INSTRUCTIONS if self._must_toggle_counter else left - instructions

    def _run_slice(self, instructions: int) -> None:
        """Run the processor once, and pass the time that it took on to the UART and watchdog."""
        watchdog, uart, paused_at = self._chip.watchdog, self._chip.uart, None
        feeds, accesses = watchdog.feeds, uart.accesses
        if self._counter is None:
            self.cpu.emu_start(self._pc | 1, 0, count=instructions)
            # A lower bound. If the firmware started the DWT, that cut the slice short.
            cycles = 0 if self._dwt.enabled else instructions
        else:
            # A limit on instructions would stop inside a block, which would then count twice.
            before = self._counter.cycles
            paused_at = self._counter.run(self._pc, 0, _COUNTED_SLICE)
            cycles = self._counter.cycles - before
        if self._halt:
            raise self._halt
        self._pc = paused_at or self.cpu.reg_read(arm_const.UC_ARM_REG_PC)
        code = self.cpu.mem_read(self._pc - len(_WFI), len(_WFI) + len(_BRANCH_TO_SELF))
        self._asleep = code.startswith(_WFI)  # Unicorn stops just after a wfi.
        if self._counter is not None:
            self._advance_uart(self._counter)
        elif not self._asleep and uart.accesses == accesses:
            # Unicorn does not tell when in a slice an access came, so only one without any counts.
            uart.elapse(cycles / self.clock_hz)
        if not self._asleep and watchdog.feeds == feeds:
            watchdog.elapse(math.inf if code.endswith(_BRANCH_TO_SELF) else cycles / self.clock_hz)

    def _stall(self, seconds: float) -> None:
        """Count the time of a wait that a peripheral has skipped."""
        if self._counter is not None:
            self._counter.cycles += round(seconds * self.clock_hz)

    def _advance_uart(self, counter: CycleCounter) -> None:
        cycles, self._uart_cycles = counter.cycles - self._uart_cycles, counter.cycles
        self._chip.uart.elapse(cycles / self.clock_hz)

    def _fault(self, error: Exception) -> None:
        """Enter the hard-fault handler. A fault inside it locks the processor up."""
        what = f"crashed near {self.cpu.reg_read(arm_const.UC_ARM_REG_PC):#x}: {error}"
        if not self._in_handler:
            self._count_failure(what)
            self._enter_handler(vector_table.HARD_FAULT)
        elif self._chip.watchdog.running:
            self._restart(WatchdogReset())
        else:
            raise CrashError(f"the emulated firmware {what}, in its fault handler")

    def _enter_handler(self, exception: int) -> None:
        self._pc = vector_table.enter_exception(self.cpu, self.board, exception)
        self._in_handler, self._asleep = True, False

    def _restart(self, cause: Reset) -> None:
        if not self._in_handler:
            how = "hung" if isinstance(cause, WatchdogReset) else "reset itself"
            self._count_failure(f"{how} near {self._pc:#x}")
            if isinstance(cause, WatchdogInterrupt):
                self._enter_handler(vector_table.NMI)
                return
        self.restarts += 1
        self.reset()

    def _count_failure(self, what: str) -> None:
        """Raise CrashError if the image keeps failing. Silicon would restart for ever."""
        self._failures = self._failures + 1 if self.wire.sent == self._sent_at_failure else 1
        self._sent_at_failure = self.wire.sent
        if self._failures >= _MAX_FAILURES:
            self._failures = 0
            self.reset()
            raise CrashError(f"the emulated firmware keeps failing: it {what}")

    def _fill_ram_with_junk(self) -> None:
        """RAM does not power up as zeros, and firmware must not rely on that."""
        self.cpu.mem_write(self.board.ram.start, b"\xa5" * len(self.board.ram))

    def _on_flash_write(
        self, cpu: Any, _access: int, address: int, size: int, value: int, _data: object
    ) -> bool:
        """Hand a write to the flash controller. Unicorn itself then drops it."""
        if self._chip.write_flash is None:
            return False
        if self._halt is None:
            processor.clear_it_state(cpu)
            try:
                self._chip.write_flash(address, size, value)
            except (CrashError, DeviceError, PowerCut, Reset) as error:
                self._stop(error)
        return True

    def _stop(self, error: Exception) -> None:
        """End the run. A few more instructions may follow, and must have no effect."""
        self._halt = self._halt or error
        self.cpu.emu_stop()

    def _on_dwt_toggled(self) -> None:
        """End the run, since hooks cannot come or go while Unicorn is running."""
        if self._counter is None:
            self.cpu.emu_stop()  # The write to the DWT may run again, to no effect.
        else:
            self._counter.pause()

    @property
    def _must_toggle_counter(self) -> bool:
        """The model is slow, so it is hooked in only while cycles are counted."""
        return (self._dwt.enabled or self.counts_every_cycle) != (self._counter is not None)

    def _toggle_counter(self) -> None:
        if self._counter is None:
            self._counter, self._uart_cycles = CycleCounter(self._model, self.flash_timing), 0
        else:
            self._counter.close()
            self._counter = None

    def _map_peripheral(self, base: int, size: int) -> None:
        """Route accesses to the peripheral at `base`, which each reset replaces."""

        def read(_cpu: object, offset: int, _size: int, _data: object) -> int:
            try:
                if self._counter is not None:
                    self._advance_uart(self._counter)
                return self.peripherals[base].read(offset)
            except MisuseError as error:
                self._stop(error)
                return 0

        def write(_cpu: object, offset: int, _size: int, value: int, _data: object) -> None:
            try:
                if self._counter is not None:
                    self._advance_uart(self._counter)
                if self._halt is None:
                    self.peripherals[base].write(offset, value)
                if self._counter is not None:
                    self._counter.set_flash(self.flash_timing)
            except (CrashError, DeviceError, PowerCut, Reset) as error:
                self._stop(error)

        self.cpu.mmio_map(base, size, read, None, write, None)
