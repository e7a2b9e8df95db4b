"""Counts the cycles of the code that Unicorn runs, a basic block at a time.

Only reads of flash are watched, since a hook on every access is slow. So the penalty for unaligned
data is left out; a test against a meter that has it shows that it does not matter here.
"""

from __future__ import annotations

from collections import Counter
from typing import Any

import unicorn
from unicorn import arm_const

from gold448.sim.flashtiming import ZERO_WAIT, FlashTiming
from gold448.sim.unicorn.cycles.blocks import CycleModel
from gold448.sim.unicorn.cycles.waits import FlashWaits
from gold448.sim.unicorn.processor import clear_it_state

_SYSTEM_BUS = 0x2000_0000  # data below this address travels on the code bus


class CycleCounter:
    """One count. It is hooked into the processor, which must be stopped, until it is closed.

    The flash's caches start cold.
    """

    def __init__(self, model: CycleModel, flash: FlashTiming = ZERO_WAIT) -> None:
        self.cycles = 0
        self.lowest_sp = 1 << 32
        self.by_address: Counter[int] = Counter()  # cycles, by the start of their block
        self.block = model.entry
        self._model, self._cpu = model, model.cpu
        self._flash = ZERO_WAIT
        self._waits: FlashWaits | None = None
        self.set_flash(flash)
        self._deadline = 0
        self._paused_at: int | None = None
        self._charged = 0  # the access after a read of flash, if it was charged for that read
        self._ended_on_flash = False  # the block's last instruction read flash
        self._hooks = [
            self._cpu.hook_add(unicorn.UC_HOOK_BLOCK, self._on_block),
            self._cpu.hook_add(
                unicorn.UC_HOOK_MEM_READ, self._on_flash_read, None, 0, _SYSTEM_BUS - 1
            ),
        ]
        self._cpu.ctl_flush_tb()  # code that is already translated would not call the hooks

    def close(self) -> None:
        """End the count, and let the processor run at full speed again."""
        if self._waits:
            self._charge_waits(self._waits)
        for hook in self._hooks:
            self._cpu.hook_del(hook)
        self._cpu.ctl_flush_tb()

    def set_flash(self, timing: FlashTiming) -> None:
        """Go on with this timing. A change empties the caches."""
        if timing != self._flash:
            self._flash, self._waits = timing, FlashWaits(timing) if timing.waits else None

    def run(self, start: int, until: int, cycles: int) -> int | None:
        """Run for about `cycles` at most. Return where to resume, if they ran out."""
        self._deadline, self._paused_at = self.cycles + cycles, None
        self._cpu.emu_start(start | 1, until)
        return self._paused_at

    def pause(self) -> None:
        """Make `run` return after the next branch."""
        self._deadline = -1

    def _on_block(self, cpu: Any, address: int, size: int, _data: object) -> None:
        previous = self.block
        # Pause only after a branch, since a run cannot resume inside an IT block.
        if self.cycles > self._deadline and previous.state.last.refill:
            self._paused_at = address
            cpu.emu_stop()
            return
        if self._waits:
            self._charge_waits(self._waits)
        block = previous.successors.get((address, size))
        if block is None:
            block = self._model.cost(previous.state, address, size)
            previous.successors[address, size] = block
        self.block, self._charged = block, 0
        cycles = block.cycles
        if self._ended_on_flash:  # Unicorn also ends a block at each 1 KB, even between two loads.
            self._ended_on_flash = False
            if address in block.pipelined:
                self._charged, cycles = address, cycles + 1
        self.cycles += cycles
        self.by_address[address] += cycles
        if block.stack_depth or previous.moves_sp:
            sp = cpu.reg_read(arm_const.UC_ARM_REG_SP)
            self.lowest_sp = min(self.lowest_sp, sp - block.stack_depth)

    def _charge_waits(self, waits: FlashWaits) -> None:
        """A block's waits are known only at its end, since they depend on the data that it read."""
        if cycles := waits.leave(self.block):
            self.cycles += cycles
            self.by_address[self.block.address] += cycles

    def _on_flash_read(self, cpu: Any, _kind: int, address: int, *_access: object) -> None:
        """Note a cache miss, and add a cycle for two pipelined accesses if only one goes to flash.

        Accesses on different buses do not overlap. This hook sees only those to flash, so it
        charges for the next one as if that went to RAM, and refunds that if it does not.
        """
        block = self.block
        if block.has_conditional_access:
            clear_it_state(cpu)
        if self._waits and self._waits.misses(address):
            self._waits.data_misses.append(cpu.reg_read(arm_const.UC_ARM_REG_PC))
        if block.pipelined or block.state.last.access == "load":
            pc = cpu.reg_read(arm_const.UC_ARM_REG_PC)
            self._ended_on_flash = pc == block.state.last.address
            stall = -1 if pc == self._charged else int(pc in block.pipelined)
            following = pc + self._model.decode(pc).size
            if following in block.pipelined:
                self._charged, stall = following, stall + 1
            self.cycles += stall
            self.by_address[block.address] += stall
