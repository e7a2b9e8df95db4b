"""keccak.S: Keccak-f[1600] on bit-interleaved lanes (see lanes.c).

No rotation is executed on its own. The generator tracks each word's pending rotation, and the
shifter applies it when the word is next an operand (Adomnicai's lazy rotations). Rounds alternate
between two copies of the state in the frame, which makes pi a matter of addressing.
"""

from __future__ import annotations

from typing import NamedTuple

from ..assembly import Assembly, Directive, Function, Label, Line, Profile
from ..instructions import Instruction
from ..tables import keccak_constants, keccak_rho
from ..values import GenerationError, Value
from . import thumb as op
from .builder import Builder
from .schedule import schedule
from .thumb import BIC, EOR, PREAMBLE, RESTORE, SAVE, SP, R, Thumb

STATE = 200
THETA_SLOTS, CONSTANT_SLOT, LANES_SLOT, FRAME = 400, 440, 444, 452
SPILLED = [(3, 0), (3, 1), (2, 0)]  # theta words for which no register is left

Pending = dict[tuple[int, int], int]  # by lane and half: 0 is the even bits, 1 the odd ones


class Word(NamedTuple):
    """Stands for `value` rotated left by `pending`."""

    value: Value
    pending: int


def _combine(asm: Builder, opcode: Thumb, a: Word, b: Word, name: str) -> Word:
    """The shifter lines b up with a, so the result has a's pending rotation."""
    by = (a.pending - b.pending) % 32
    rotation = [by] if by else []
    return Word(asm.compute(opcode.w, a.value, b.value, *rotation, name=name), a.pending)


def _rotate(asm: Builder, word: Word, pending: int) -> Word:
    """The same word, rotated so that the given rotation is pending."""
    if by := (pending - word.pending) % 32:
        return Word(asm.compute(op.ROR.w, word.value, by, name=word.value.name), pending)
    return word


def _rotation(half: int, by: int) -> tuple[int, int]:
    """Which half becomes `half` when a lane rotates left, and how far that word rotates."""
    source = (half + by) % 2
    return source, (by + source) // 2


def _round(asm: Builder, pending: Pending, source: int, target: int, constant: int) -> Pending:
    """One round between two offsets in the frame. Returns the new state's pending rotations."""

    def load(lane: int, half: int) -> Word:
        value = asm.load(SP, source + 8 * lane + 4 * half, f"A{lane}.{half}")
        return Word(value, pending[lane, half])

    def parity(x: int, half: int) -> Word:
        # A sum keeps its first term's pending rotation. Begin with the lane that pi took from
        # column 1: its rotation comes from column 0's parity, which is applied here. So the
        # pending rotations are the same in every round, and the rounds can be a loop.
        rows = sorted(range(5), key=lambda y: (x + 3 * y) % 5 != 1)
        total, *rest = (load(x + 5 * y, half) for y in rows)
        for word in rest:
            total = _combine(asm, EOR, total, word, f"C{x}.{half}")
        return _rotate(asm, total, 0) if x == 0 else total

    parities: dict[tuple[int, int], Word] = {}
    theta: dict[tuple[int, int], Word] = {}
    for x in (2, 0, 3, 1, 4):  # each shares a parity with the one before
        for half in (0, 1):
            other, by = _rotation(half, 1)
            left, right = ((x - 1) % 5, half), ((x + 1) % 5, other)
            for key in left, right:
                parities[key] = parities.get(key) or parity(*key)
            rotated = Word(parities[right].value, parities[right].pending + by)
            theta[x, half] = _combine(asm, EOR, parities[left], rotated, f"D{x}.{half}")
            if (x, half) in SPILLED:
                asm.store(theta[x, half].value, SP, THETA_SLOTS + 8 * x + 4 * half)

    def theta_word(x: int, half: int) -> Word:
        if (x, half) not in SPILLED:
            return theta[x, half]
        value = asm.load(SP, THETA_SLOTS + 8 * x + 4 * half, f"D{x}.{half}")
        return Word(value, theta[x, half].pending)

    rho, result = keccak_rho(), {}
    for y in range(5):
        for half in (0, 1):
            lanes = [(x + 3 * y) % 5 + 5 * x for x in range(5)]  # pi
            moves = [(lane, *_rotation(half, rho[lane])) for lane in lanes]
            operands = [(theta_word(lane % 5, h), load(lane, h), by) for lane, h, by in moves]
            row = []
            for x, (effect, word, by) in enumerate(operands):
                mixed = _combine(asm, EOR, effect, word, f"B{x + 5 * y}.{half}")
                row.append(Word(mixed.value, mixed.pending + by))
            for x in range(4, -1, -1):
                lane, name = x + 5 * y, f"A{x + 5 * y}.{half}"
                if (x, y) == (1, 0):  # one lane early, so that the load through it need not wait
                    constants = asm.load(SP, CONSTANT_SLOT, "&constants")
                chi = _combine(asm, BIC, row[(x + 2) % 5], row[(x + 1) % 5], name)
                word = _combine(asm, EOR, row[x], chi, name)
                if lane == 0:
                    iota = asm.load(constants, constant + 4 * half, "round constant")
                    word = _combine(asm, EOR, word, Word(iota, 0), name)
                asm.store(word.value, SP, target + 8 * lane + 4 * half)
                result[lane, half] = word.pending % 32
    return result


def _steady_rotations() -> Pending:
    """The rotations that are pending between rounds."""
    pending = {(lane, half): 0 for lane in range(25) for half in (0, 1)}
    for _ in range(2):
        pending = _round(Builder(), pending, 0, STATE, 0)
    return pending


def _transfer(pending: Pending, inward: bool) -> list[Instruction]:
    """Copy the state between the lanes at r0 and the frame, where rotations are pending."""
    asm = Builder()
    lanes = asm.argument(R[0], "&lanes")
    source, target = (lanes, SP) if inward else (SP, lanes)
    keys = sorted(pending)
    for first in range(0, len(keys), 5):
        group = {key: 8 * key[0] + 4 * key[1] for key in keys[first : first + 5]}
        values = {key: asm.load(source, at, f"A{key[0]}.{key[1]}") for key, at in group.items()}
        for key, at in group.items():
            before, after = (0, pending[key]) if inward else (pending[key], 0)
            asm.store(_rotate(asm, Word(values[key], before), after).value, target, at)
    return schedule(asm)


def _interleaved(lane: int) -> list[int]:
    return [sum((lane >> 2 * i + half & 1) << i for i in range(32)) for half in (0, 1)]


def source() -> Assembly:
    """The loop runs two rounds, from one copy of the state to the other and back."""
    pending, rounds = _steady_rotations(), Builder()
    if _round(rounds, _round(rounds, pending, 0, STATE, 0), STATE, 0, 8) != pending:
        raise GenerationError("the pending rotations differ from one pass of the loop to the next")
    constants = [_interleaved(constant) for constant in keccak_constants()]
    lines: list[Line] = [
        SAVE,
        op.B.w("2f"),
        Label("1"),
        *(Directive(f".word {even:#010x}, {odd:#010x}") for even, odd in constants),
        Directive(
            ".word 0xffffffff", "negative, to end the loop: a constant's even half is 0 or 1"
        ),
        Label("2"),
        op.SUB.w(SP, SP, FRAME),
        op.ADR.w(R[1], "1b"),
        op.STR.w(R[0], SP, LANES_SLOT),
        op.STR.w(R[1], SP, CONSTANT_SLOT),
        *_transfer(pending, inward=True),
        Label("3"),
        *schedule(rounds),
        op.LDR.w(R[0], SP, CONSTANT_SLOT),
        op.LDR_ADVANCE.w(R[1], R[0], 16),
        op.STR.n(R[0], SP, CONSTANT_SLOT),
        op.CMP.n(R[1], 0),
        op.BGE.w("3b"),
        op.LDR.w(R[0], SP, LANES_SLOT),
        *_transfer(pending, inward=False),
        op.ADD.w(SP, SP, FRAME),
        RESTORE,
    ]
    permutation = Function("gold448_keccak_f1600", lines, "See keccak.h.")
    profiles = dict.fromkeys((Profile.FAST, Profile.SMALL_CACHE), (permutation,))
    return Assembly("GOLD448_KERNEL_M4", PREAMBLE, profiles=profiles)
