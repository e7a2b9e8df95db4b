"""Calls one function of an ELF under the cycle model, with no start-up code and no board."""

from __future__ import annotations

import struct
from collections import Counter
from pathlib import Path

import unicorn
from unicorn import arm_const

from gold448.signals import deferred_signals
from gold448.sim.flashtiming import ZERO_WAIT, FlashTiming
from gold448.sim.meter import Call
from gold448.sim.unicorn import processor
from gold448.sim.unicorn.cycles.blocks import CycleModel
from gold448.sim.unicorn.cycles.counter import CycleCounter
from gold448.sim.unicorn.cycles.instructions import MeterError
from gold448.sim.unicorn.processor import THUMB
from gold448.sim.unicorn.program import Program

_PAGE = 0x1000
_RAM, _RAM_SIZE = 0x3000_0000, 0x2_0000  # the stack below its middle, and arguments above
_STACK_TOP = _RAM + _RAM_SIZE // 2
_RETURN = 0x3200_0000  # The run ends when it gets here.
_MAX_CYCLES = 100_000_000
_SLICE_CYCLES = 200_000  # the longest that a signal may have to wait


class Meter:
    """One loaded ELF. Each call starts with cold caches, and is priced with `flash`.

    That may change between calls: `meter.flash = CHIPS["g431"].timing`.
    """

    def __init__(
        self, elf: Path, flash: FlashTiming = ZERO_WAIT, *, slow_sram: bool = False
    ) -> None:
        self.flash = flash
        self.program = Program(elf)
        self._cpu = processor.create("cortex-m4")
        segments = [(segment.run_address, segment.data) for segment in self.program.segments]
        pages = {p for at, data in segments for p in range(at - at % _PAGE, at + len(data), _PAGE)}
        for page in pages | {_RETURN}:
            self._cpu.mem_map(page, _PAGE, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        for address, data in segments:
            self._cpu.mem_write(address, data)
        self._cpu.mem_map(_RAM, _RAM_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        self._model = CycleModel(self._cpu, slow_sram=slow_sram)

    def close(self) -> None:
        """Free the processor. No call can follow."""
        processor.free(self._cpu)

    def call(self, name: str, *arguments: int | bytes) -> Call:
        """Call a function. Integers pass by value, and bytes as a pointer to a copy."""
        resume_at: int | None = self.program.find(name).address
        buffers = self._place(arguments)
        counter = CycleCounter(self._model, self.flash)
        try:
            while resume_at is not None and counter.cycles <= _MAX_CYCLES:
                with deferred_signals():
                    resume_at = counter.run(resume_at, _RETURN, _SLICE_CYCLES)
        except unicorn.UcError as error:
            raise MeterError(f"{name} crashed in the emulator: {error}") from error
        finally:
            counter.close()
        if self._cpu.reg_read(arm_const.UC_ARM_REG_PC) != _RETURN:
            raise MeterError(f"{name} did not return")

        # No instruction followed the return, so it has not been charged.
        last = counter.block.state.last
        profile = Counter({name: last.cycles + last.refill})
        for address, cycles in counter.by_address.items():
            owner = self.program.at(address)
            profile[owner.name if owner else "?"] += cycles
        return Call(
            status=self._cpu.reg_read(arm_const.UC_ARM_REG_R0),
            outputs=[bytes(self._cpu.mem_read(*buffer)) for buffer in buffers],
            cycles=profile.total(),
            stack=max(_STACK_TOP - counter.lowest_sp, 0),
            profile=profile,
        )

    def _place(self, arguments: tuple[int | bytes, ...]) -> list[tuple[int, int]]:
        """Set the registers and the stack up for a call. Return each buffer's address and size."""
        words, buffers, free = [], [], _STACK_TOP + 8 * len(arguments)
        for argument in arguments:
            if isinstance(argument, int):
                words.append(argument)
            else:
                self._cpu.mem_write(free, argument)
                words.append(free)
                buffers.append((free, len(argument)))
                free += (len(argument) + 7) & ~7  # so that each is aligned to 8 bytes
        self._cpu.mem_write(_STACK_TOP, struct.pack(f"<{len(words[4:])}I", *words[4:]))
        registers = {f"R{n}": word for n, word in enumerate(words[:4])}
        processor.set_registers(self._cpu, **registers, XPSR=THUMB, SP=_STACK_TOP, LR=_RETURN | 1)
        return buffers
