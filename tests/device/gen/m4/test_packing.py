"""The search for registers keeps a block's meaning, shortens it and places its results."""

import random

import pytest

from gen.m4.builder import Builder
from gen.m4.columns import Columns
from gen.m4.schedule import schedule
from gen.m4.thumb import BX, LR, WORD, R
from gen.values import GenerationError

A, B, OUT = 0x100, 0x200, 0x300


class Words(dict):
    """A machine whose registers, flags and aligned words are all keys."""

    def __missing__(self, operand):
        return 0

    def __getitem__(self, operand):
        return operand if isinstance(operand, int) else super().__getitem__(operand)

    def load(self, base, offset, size):
        return self["word", self[base] + offset]

    def store(self, base, offset, size, number):
        self["word", self[base] + offset] = number


def product():
    """A block that has the six words of a product of three by three, and a pointer for them."""
    t = Columns(asm := Builder())
    out, a, b = (asm.argument(register, name) for register, name in zip(R, "rab", strict=False))
    held = [asm.load(b, 4 * j, f"b{j}") for j in range(3)]
    for i in range(3):
        word = asm.load(a, 4 * i, f"a{i}")
        for j in range(3):
            t.add_product(i + j, word, held[j])
    return asm, out, [t.take(column) for column in range(6)]


def stored_product():
    asm, out, words = product()
    for i, word in enumerate(words):
        asm.store(word, out, 4 * i)
    asm.emit(BX, asm.argument(LR, "return address"))
    return asm


def run(code):
    """Return the machine afterwards, and the words of the right product."""
    a, b = (random.Random(seed).getrandbits(96) for seed in (1, 2))
    machine = Words({R[0]: OUT, R[1]: A, R[2]: B})
    for i in range(3):
        machine["word", A + 4 * i], machine["word", B + 4 * i] = (
            x >> 32 * i & WORD for x in (a, b)
        )
    for instruction in code:
        instruction.run(machine)
    return machine, [a * b >> 32 * i & WORD for i in range(6)]


def size(code):
    return sum(instruction.size for instruction in code)


def test_packed_code_is_shorter_and_still_right():
    code = schedule(stored_product(), packed=True)
    machine, wanted = run(code)
    assert [machine["word", OUT + 4 * i] for i in range(6)] == wanted
    assert size(code) < size(schedule(stored_product()))


def test_results_reach_their_registers():
    asm, _, words = product()
    places = R[7], LR, R[0], R[12], R[2], R[1]
    for word, register in zip(words, places, strict=True):
        asm.result(word, register)
    machine, wanted = run(schedule(asm))
    assert [machine[register] for register in places] == wanted


def test_two_results_in_one_register_stop_generation():
    asm, _, words = product()
    for word, register in zip(words, (*R[:5], R[0]), strict=True):
        asm.result(word, register)
    with pytest.raises(GenerationError, match="do not reach their registers"):
        schedule(asm)
