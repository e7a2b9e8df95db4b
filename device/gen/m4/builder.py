"""A block of Thumb-2 code, with a method for each thing that arithmetic does with words."""

from __future__ import annotations

from ..block import Block
from ..instructions import Opcode, Operand
from ..values import Range, Value
from . import thumb
from .thumb import WORD, C


class Builder(Block):
    def __init__(self) -> None:
        super().__init__(word_bits=32)

    def compute(
        self, opcode: Opcode, *sources: Operand, name: str, flag: Value | None = None
    ) -> Value:
        """An instruction with one result."""
        [result] = self.emit(opcode, None, *sources, name=name, flag=flag).outputs
        return result

    def load(self, base: Operand, offset: int, name: str, within: Range | None = None) -> Value:
        """`within` is what the routine's contract says of the word."""
        [word] = self.emit(thumb.LDR, None, base, offset, name=name, memory=within).outputs
        return word

    def store(self, value: Value, base: Operand, offset: int, note: str = "") -> None:
        self.emit(thumb.STR, value, base, offset, name=note or value.name)

    def constant(self, number: int) -> Value:
        if number < 256:
            return self.compute(thumb.MOVS, number, name=f"{number:#x}")
        if number < 65536:
            return self.compute(thumb.MOVW, number, name=f"{number:#x}")
        return self.compute(thumb.MVN, WORD - number, name=f"{number:#x}")

    def umull(self, a: Value, b: Value, name: str) -> list[Value]:
        """The low and high words of a*b."""
        return self.emit(thumb.UMULL, None, None, a, b, name=name).outputs

    def umaal(self, x: Value, y: Value, a: Value, b: Value, name: str) -> list[Value]:
        """The low and high words of x + y + a*b. Consumes x and y."""
        return self.emit(thumb.UMAAL, x, y, a, b, name=name).outputs

    def add(self, a: Value, b: Value, name: str) -> Value:
        """a + b, which must fit one word."""
        return self.compute(thumb.ADD, a, b, name=name)

    def add_carry(self, a: Value, carry: Value, name: str) -> Value:
        """a + carry, which must fit one word. The flag stays."""
        return self.compute(thumb.ADC, a, 0, name=name, flag=carry)

    def adcs(self, a: Value, b: Value, carry: Value | None, name: str) -> tuple[Value, Value]:
        """a + b + carry, and the next carry. A chain starts with None."""
        opcode = thumb.ADCS if carry else thumb.ADDS
        step = self.emit(opcode, None, a, b, name=name, flag=carry)
        return step.outputs[0], step.flags[C]

    def sbcs(self, a: Value, b: Value, carry: Value | None, name: str) -> tuple[Value, Value]:
        """a - b - (1 - carry), and the next carry. A chain starts with None."""
        opcode = thumb.SBCS if carry else thumb.SUBS
        step = self.emit(opcode, None, a, b, name=name, flag=carry)
        return step.outputs[0], step.flags[C]
