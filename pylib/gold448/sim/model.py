"""Counts the cycles of the code that Unicorn runs, a basic block at a time.

Only reads of flash are watched, since a hook on every access is slow. So the penalty for unaligned
data is left out; a test against a meter that has it shows that it does not matter here.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import capstone
import unicorn
from unicorn import arm_const

from gold448.sim.pipeline import Pipe, advance, is_taken
from gold448.sim.timing import PC, SP, Insn, UndefinedError, describe

THUMB = 1 << 24  # in xPSR
_SYSTEM_BUS = 0x2000_0000  # data below this address travels on the code bus
_CALL = Pipe(Insn(0, 4, "bl", refill=1))


@dataclass(eq=False)
class Block:
    """The cost of one block, entered in one state of the pipeline."""

    address: int
    pipe: Pipe  # at its end
    after: dict[tuple[int, int], Block]  # its successors, by address and size
    cycles: int = 0
    dip: int = 0  # the deepest growth of the stack inside it
    moves_sp: bool = False
    guarded: bool = False  # has a memory access inside an IT block
    paired: set[int] = field(default_factory=set)  # accesses that overlap the load before them


class Model:
    """Prices the code of one processor, which must not change, and remembers the prices."""

    def __init__(self, cpu: Any, *, slow_sram: bool = False) -> None:
        self.cpu = cpu
        self._slow_sram = slow_sram  # a load waits for the store before it, as on an STM32F4
        mode = capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS
        self._decoder = capstone.Cs(capstone.CS_ARCH_ARM, mode)
        self._decoder.detail = True
        self._insns: dict[int, Insn] = {}
        self._successors: dict[Pipe, dict[tuple[int, int], Block]] = defaultdict(dict)
        self.entry = Block(0, _CALL, self._successors[_CALL])

    def decode(self, address: int) -> Insn:
        """Return the instruction at `address`."""
        if address not in self._insns:
            size = 4 if self.cpu.mem_read(address + 1, 1)[0] >= 0xE8 else 2
            raw = next(self._decoder.disasm(self.cpu.mem_read(address, size), address), None)
            if raw is None:
                raise UndefinedError(f"undefined instruction at {address:#x}")
            self._insns[address] = describe(raw)
        return self._insns[address]

    def price(self, pipe: Pipe, address: int, size: int) -> Block:
        """Price a block. Each instruction is charged when its successor starts."""
        block = Block(address, pipe, {})
        taken, end, depth = is_taken(pipe, address), address + size, 0
        while address < end:
            last, insn = block.pipe.last, self.decode(address)
            cycles, block.pipe = advance(block.pipe, insn, taken, self._slow_sram)
            block.cycles += cycles
            if last.kind == "load" and cycles < last.cycles and PC not in insn.needs:
                block.paired.add(address)
            depth += insn.grow
            block.dip = max(block.dip, depth)
            block.moves_sp |= SP in insn.writes
            block.guarded |= bool(insn.kind and block.pipe.conditional & 1)
            address, taken = address + insn.size, False
        block.after = self._successors[block.pipe]
        return block


class Tally:
    """One count. It is hooked into the processor, which must be stopped, until it is closed."""

    def __init__(self, model: Model) -> None:
        self.cycles = 0
        self.lowest_sp = 1 << 32
        self.by_address: Counter[int] = Counter()  # cycles, by the start of their block
        self.block = model.entry
        self._model, self._cpu = model, model.cpu
        self._deadline = 0
        self._paused_at: int | None = None
        self._charged = 0  # an access that has been charged for a change of bus in advance
        self._hooks = [
            self._cpu.hook_add(unicorn.UC_HOOK_BLOCK, self._on_block),
            self._cpu.hook_add(unicorn.UC_HOOK_MEM_READ, self._on_flash, None, 0, _SYSTEM_BUS - 1),
        ]
        self._cpu.ctl_flush_tb()  # code that is already translated would not call the hooks

    def close(self) -> None:
        """Let the processor run at full speed again."""
        for hook in self._hooks:
            self._cpu.hook_del(hook)
        self._cpu.ctl_flush_tb()

    def run(self, start: int, until: int, cycles: int) -> int | None:
        """Run for about `cycles` at most. Return where to resume, if they ran out."""
        self._deadline, self._paused_at = self.cycles + cycles, None
        self._cpu.emu_start(start | 1, until)
        return self._paused_at

    def pause(self) -> None:
        """Make `run` return after the next branch."""
        self._deadline = -1

    def _on_block(self, cpu: Any, address: int, size: int, _data: object) -> None:
        before = self.block
        if self.cycles > self._deadline and before.pipe.last.refill:  # so not in an IT block
            self._paused_at = address
            cpu.emu_stop()
            return
        block = before.after.get((address, size))
        if block is None:
            block = before.after[address, size] = self._model.price(before.pipe, address, size)
        self.block, self._charged = block, 0
        self.cycles += block.cycles
        self.by_address[address] += block.cycles
        if block.dip or before.moves_sp:
            self.lowest_sp = min(self.lowest_sp, cpu.reg_read(arm_const.UC_ARM_REG_SP) - block.dip)

    def _on_flash(self, cpu: Any, *_access: object) -> None:
        """Take back the overlap of two accesses when only one of them goes to flash."""
        block = self.block
        if block.guarded:
            # To run this hook, Unicorn stores the IT state and never clears it, which would make
            # the next block conditional. Keep only the Thumb bit.
            cpu.reg_write(arm_const.UC_ARM_REG_EPSR, THUMB)
        if block.paired:
            pc = cpu.reg_read(arm_const.UC_ARM_REG_PC)
            stall = -1 if pc == self._charged else int(pc in block.paired)
            following = pc + self._model.decode(pc).size
            if following in block.paired:
                self._charged, stall = following, stall + 1
            self.cycles += stall
            self.by_address[block.address] += stall
