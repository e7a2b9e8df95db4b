"""Sums and differences of long numbers, in one pass from the low word up.

So a result may replace an operand. One carry chain runs in the flags, and the others in UMAAL's
high word. Each word comes with the range of its whole number, which the contract starts and ends.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..contracts import Contract
from ..instructions import Instruction
from ..values import Assumption, GenerationError, Range, Value
from .builder import Builder
from .schedule import schedule
from .thumb import BX, LR, MVN, WORD, R

NO_BORROW = Assumption(
    "no borrow",
    "The minuend, with any bias, is at least the subtrahend, which generation checks on the whole "
    "numbers. So the top word does not borrow, and is at most that of the minuend.",
)


class Limb(NamedTuple):
    word: Value
    whole: Range


class Chains:
    """One routine. Each named chain keeps its carry from one word to the next."""

    def __init__(self, contract: Contract, words: int) -> None:
        self._asm = asm = Builder()
        self._name, self._words, self._index = contract.name, words, 0
        self._operands = contract.ranges(contract.needs)
        self._results = contract.results(self._operands)
        self._places: dict[str, tuple[Value, int]] = {}
        for register, names in zip(R, map(str.split, contract.pointers), strict=False):
            pointer = asm.argument(register, f"&{names[0]}")
            self._places |= {name: (pointer, 4 * words * i) for i, name in enumerate(names)}
        self._carries: dict[str, Value] = {}
        self._constants: dict[int, Value] = {}
        self._flag: Value | None = None
        self._unstored = {(name, i) for name in self._results for i in range(words)}

    def words(self) -> Iterator[int]:
        """Step through the words. The other methods work on the current one."""
        for index in range(self._words):
            self._index = index
            yield index

    def finish(self) -> list[Instruction]:
        if self._unstored:
            name, index = min(self._unstored)
            raise GenerationError(f"{self._name} never stores word {index} of {name}")
        self._asm.emit(BX, self._asm.argument(LR, "return address"))
        return schedule(self._asm)

    def _word_of(self, whole: Range) -> Range:
        return Range(0, min(whole.high >> 32 * self._index, WORD))

    def load(self, name: str) -> Limb:
        (pointer, offset), whole = self._places[name], self._operands[name]
        at, label = offset + 4 * self._index, f"{name}{self._index}"
        return Limb(self._asm.load(pointer, at, label, self._word_of(whole)), whole)

    def store(self, name: str, limb: Limb) -> None:
        if limb.whole != self._results[name]:
            raise GenerationError(f"{self._name} does not give {name} the range of its contract")
        pointer, offset = self._places[name]
        self._asm.store(limb.word, pointer, offset + 4 * self._index)
        self._unstored.discard((name, self._index))

    def _shared(self, word: int) -> Value:
        if word not in self._constants:
            self._constants[word] = self._asm.constant(word)
        return self._constants[word]

    def constant(self, number: int) -> Limb:
        """Equal words share a register."""
        return Limb(self._shared(number >> 32 * self._index & WORD), Range.of(number))

    def add(self, name: str, x: Limb, y: Limb, factor: int = 1) -> Limb:
        """x + factor*y. Consumes x."""
        carry = self._carries.get(name) or self._asm.constant(0)
        word, self._carries[name] = self._asm.umaal(
            x.word, carry, y.word, self._shared(factor), f"{name}{self._index}"
        )
        return Limb(word, x.whole + factor * y.whole)

    def add_in_flags(self, name: str, x: Limb, y: Limb) -> Limb:
        word, self._flag = self._asm.adcs(x.word, y.word, self._flag, f"{name}{self._index}")
        return Limb(word, x.whole + y.whole)

    def subtract(self, name: str, x: Limb, y: Limb) -> Limb:
        """x + ~y + 1, for when the flags are taken."""
        asm, label = self._asm, f"{name}{self._index}"
        carry = self._carries.get(name) or asm.constant(1)
        complement = asm.compute(MVN, y.word, name=f"~{y.word.name}")
        word, self._carries[name] = asm.umaal(complement, carry, x.word, self._shared(1), label)
        return self._difference(name, x, y, word, self._carries[name])

    def subtract_in_flags(self, name: str, x: Limb, y: Limb) -> Limb:
        word, self._flag = self._asm.sbcs(x.word, y.word, self._flag, f"{name}{self._index}")
        return self._difference(name, x, y, word, self._flag)

    def _difference(self, name: str, x: Limb, y: Limb, word: Value, carry: Value) -> Limb:
        whole = x.whole - y.whole
        if whole.low < 0:
            raise GenerationError(f"{self._name}: the bias is too small in {name}")
        if self._index == self._words - 1:
            self._asm.assume(word, self._word_of(whole), NO_BORROW)
            self._asm.assume(carry, Range.of(1), NO_BORROW)
        return Limb(word, whole)
