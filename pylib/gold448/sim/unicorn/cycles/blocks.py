"""What each basic block costs at zero wait states."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from gold448.sim.unicorn.cycles.instructions import (
    PC,
    SP,
    Insn,
    UndefinedError,
    describe,
    thumb_decoder,
)
from gold448.sim.unicorn.cycles.pipeline import Issue, Pipeline, advance, is_taken, issue

_CALL = Pipeline(Insn(0, 4, "bl", refill=1))  # A count starts with the caller's branch.


@dataclass(eq=False)
class Block:
    """The cost of one block, entered in one state of the pipeline."""

    address: int
    state: Pipeline  # at its end
    successors: dict[tuple[int, int], Block]  # by address and size
    cycles: int = 0
    issues: list[Issue] = field(default_factory=list)
    stack_depth: int = 0  # the deepest growth of the stack inside it
    moves_sp: bool = False
    has_conditional_access: bool = False  # inside an IT block
    # The addresses of the loads and stores that overlap the load before them.
    pipelined: set[int] = field(default_factory=set)


class CycleModel:
    """The costs of one processor's blocks, each worked out once, so its code must not change."""

    def __init__(self, cpu: Any, *, slow_sram: bool = False) -> None:
        self.cpu = cpu
        self._slow_sram = slow_sram  # a load waits for the store before it, as on an STM32F4
        self._decoder = thumb_decoder()
        self._decoder.detail = True
        self._insns: dict[int, Insn] = {}
        self._successors: dict[Pipeline, dict[tuple[int, int], Block]] = defaultdict(dict)
        self.entry = Block(0, _CALL, self._successors[_CALL])

    def decode(self, address: int) -> Insn:
        """Return the instruction at `address`."""
        if address not in self._insns:
            # A first halfword of 0xe800 or more starts a 32-bit instruction.
            size = 4 if self.cpu.mem_read(address + 1, 1)[0] >= 0xE8 else 2
            raw = next(self._decoder.disasm(self.cpu.mem_read(address, size), address), None)
            if raw is None:
                raise UndefinedError(f"undefined instruction at {address:#x}")
            self._insns[address] = describe(raw)
        return self._insns[address]

    def cost(self, state: Pipeline, address: int, size: int) -> Block:
        """Work a block's cost out. Each instruction is charged when its successor starts."""
        block = Block(address, state, {})
        taken, end, depth = is_taken(state, address), address + size, 0
        while address < end:
            last, insn = block.state.last, self.decode(address)
            block.issues.append(issue(block.state, insn, taken, self._slow_sram))
            cycles, block.state = advance(block.state, block.issues[-1])
            block.cycles += cycles
            if last.access == "load" and cycles < last.cycles and PC not in insn.address_registers:
                block.pipelined.add(address)
            depth += insn.stack_growth
            block.stack_depth = max(block.stack_depth, depth)
            block.moves_sp |= SP in insn.writes
            block.has_conditional_access |= bool(insn.access and block.state.conditional & 1)
            address, taken = address + insn.size, False
        block.successors = self._successors[block.state]
        return block
