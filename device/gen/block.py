"""Straight-line code over named values, for any processor.

Each instruction's meaning is run on ranges. That gives what it reads, writes and accesses, and the
range of each result. A result must be used unless its range is a single number. So forgetting a
carry, or dropping one that can be set, stops generation.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from .instructions import Claim, Flag, Instruction, Number, Opcode, Operand, Register
from .values import Assumption, GenerationError, Range, Value

Address = tuple[Operand, Number]  # base and offset


@dataclass(eq=False)
class Step:
    """An instruction, and what its meaning was seen to do."""

    instruction: Instruction
    inputs: list[Value] = field(default_factory=list)  # in registers
    outputs: list[Value] = field(default_factory=list)
    overwrites: dict[Value, Value] = field(default_factory=dict)  # output: its register's input
    flags: dict[Flag, Value] = field(default_factory=dict)  # the results among those it sets
    loads: list[Address] = field(default_factory=list)
    stores: list[Address] = field(default_factory=list)
    pinned: bool = False  # it changes a fixed register, such as the stack pointer


class Block:
    """A list of instructions under construction."""

    def __init__(self, word_bits: int) -> None:
        self.word = Range.below(1 << word_bits)
        self.steps: list[Step] = []
        self.arguments: dict[Value, Register] = {}
        self.preserved: set[Value] = set()  # values that must outlive the block
        self.results: dict[Value, Register] = {}  # where later code expects them
        self.preferred: dict[Value, Register] = {}  # taken if it is free
        self._ranges: dict[Value, Range] = {}
        self._sources: dict[Value, tuple[Step, Value | Flag]] = {}
        self._unused: dict[Value, None] = {}
        self._flags: dict[Flag, Value] = {}
        self._waiting: list[Claim] = []

    def argument(self, register: Register, name: str) -> Value:
        value = Value(name)
        self.arguments[value], self._ranges[value] = register, self.word
        return value

    def result(self, value: Value, register: Register) -> None:
        """Leave a value in a register."""
        self.results[value] = register
        self.preserved.add(value)
        self._unused.pop(value, None)

    def discard(self, value: Value) -> None:
        """For a by-product of an instruction that is there for its flags."""
        del self._unused[value]

    def range(self, value: Value) -> Range:
        return self._ranges[value]

    def emit(
        self,
        opcode: Opcode,
        *operands: Operand | None,
        name: str = "",
        flag: Value | None = None,
        memory: Range | None = None,
    ) -> Step:
        """Add an instruction. An operand of None is a destination that is not also read.

        `name` is for the first result, and a second one is its carry. `flag` is the value that the
        instruction is meant to find in the flags, and `memory` the range of what it loads.
        """
        names = iter((name, f"carry of {name}"))
        filled = [Value(next(names)) if operand is None else operand for operand in operands]
        step = Step(Instruction(opcode, tuple(filled), name, tuple(self._waiting)))
        self._waiting.clear()
        step.instruction.run(_Trace(self, step, flag, memory))
        self.steps.append(step)
        return step

    def assume(self, value: Value, within: Range | None, assumption: Assumption) -> None:
        """Narrow a value's range or, with None, let it go unused.

        The instruction that made the value records it. For an argument, the next one does.
        """
        if within is not None and not within.within(self._ranges[value]):
            raise GenerationError(f"'{assumption.name}' does not narrow the range of {value.name}")
        if value in self.arguments:
            self._waiting.append(Claim(assumption, value, within, on_entry=True))
        else:
            step, result = self._sources[value]
            claims = (*step.instruction.claims, Claim(assumption, result, within))
            step.instruction = replace(step.instruction, claims=claims)
        if within is None:
            del self._unused[value]
        else:
            self._ranges[value] = within

    def check_nothing_lost(self) -> None:
        lost = [v.name for v in self._unused if self._ranges[v].low != self._ranges[v].high]
        if lost:
            raise GenerationError(f"never used, and not a known constant: {', '.join(lost)}")


@dataclass
class _Trace:
    """The machine that fills in one step of a block."""

    block: Block
    step: Step
    flag: Value | None
    memory: Range | None

    def __getitem__(self, operand: Operand | Flag) -> Number:
        if isinstance(operand, int):
            return operand
        if isinstance(operand, Flag):
            if self.flag is None or self.flag is not self.block._flags.get(operand):
                wanted = self.flag.name if self.flag else "what it reads"
                raise GenerationError(f"{wanted} is no longer in the {operand.name} flag")
            operand = self.flag
        elif not isinstance(operand, Value):
            return self.block.word
        elif operand not in self.step.inputs:
            self.step.inputs.append(operand)
        self.block._unused.pop(operand, None)
        return self.block.range(operand)

    def __setitem__(self, operand: Operand | Flag, number: Number) -> None:
        block, step, name = self.block, self.step, self.step.instruction.note
        if isinstance(operand, Flag) and operand.is_result:
            value = block._flags[operand] = step.flags[operand] = Value(f"{operand.name} of {name}")
        elif isinstance(operand, Value):
            value = operand
            if operand in step.inputs:
                value = Value(f"carry of {name}" if step.outputs else name)
                step.overwrites[value] = operand
            if not Range.of(number).within(block.word):
                raise GenerationError(f"{value.name} can overflow its register")
            step.outputs.append(value)
        else:
            step.pinned |= isinstance(operand, Register)
            return
        block._ranges[value], block._sources[value] = Range.of(number), (step, operand)
        block._unused[value] = None

    def load(self, base: Operand, offset: Number, size: int) -> Number:
        self[base]
        self.step.loads.append((base, offset))
        return self.memory or Range.below(1 << 8 * size)

    def store(self, base: Operand, offset: Number, size: int, number: Number) -> None:
        self[base]
        self.step.stores.append((base, offset))
