"""The single faults of a Thumb-2 instruction, as new bytes for it. Encodings: ARMv7-M, A5."""

import struct
from typing import NamedTuple

from capstone import arm_const

CARRY, SHIFT, COMPARISON, TABLE = KINDS = "carry", "shift", "comparison", "table word"

_NAMES = "eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"
# Conditions that differ only when the operands are equal: hs and hi, lo and ls, and the signed.
_NEIGHBOUR = {2: 8, 8: 2, 3: 9, 9: 3, 10: 12, 12: 10, 11: 13, 13: 11}
_NOP = 0xBF00
_ASR = 2  # By 31 it spreads the sign of a small number, as it would by 30, so it becomes an lsr.


class Fault(NamedTuple):
    kind: str
    change: str
    code: bytes
    detour: bool = False  # the code is too long for the instruction's place


def halves(*values):
    return struct.pack(f"<{len(values)}H", *values)


def branch(source, target):
    """b.w, over less than 4 MB."""
    offset = (target - source - 4) >> 1
    return halves(0xF000 | offset >> 11 & 0x7FF, 0xB800 | offset & 0x7FF)


def faults(instruction, *, tests_for_zero):
    """In a routine that `tests_for_zero`, an OR gathers words, and so is part of a comparison."""
    words = struct.unpack(f"<{instruction.size // 2}H", instruction.bytes)
    yield from (_narrow if len(words) == 1 else _wide)(*words, tests_for_zero)
    yield from _branches(instruction, words)
    if instruction.mnemonic in ("umaal", "smlal", "umlal"):  # so not in an IT block
        yield from _products(instruction.mnemonic, *words)


def _off_by_one(amount):
    return [each for each in (amount - 1, amount + 1) if 0 < each < 32]


def _narrow(h, tests_for_zero):
    d, m, opcode = h & 7, h >> 3 & 7, h >> 6
    if opcode in (0x105, 0x106):  # adcs and sbcs
        plain = 0x1800 if opcode == 0x105 else 0x1A00
        yield Fault(CARRY, "without its carry", halves(plain | m << 6 | d << 3 | d))
    if opcode == _ASR << 5 | 31:
        yield Fault(SHIFT, "without the sign", halves(h ^ 0x1800))
    elif h < 0x1800 and opcode & 31:
        for amount in _off_by_one(opcode & 31):
            yield Fault(SHIFT, f"by {amount}", halves(h & ~0x7C0 | amount << 6))
    if opcode in (0x102, 0x103, 0x104):  # lsls, lsrs and asrs by a register
        yield Fault(SHIFT, "the other way", halves(0x4000 | (2 + (opcode == 0x102)) << 6 | h & 63))
    if h >> 11 == 0b00101:  # cmp with a constant
        for value in (h & 255) - 1, (h & 255) + 1:
            if 0 <= value < 256:
                yield Fault(COMPARISON, f"with {value}", halves(h & ~255 | value))
    if opcode == 0x10C and tests_for_zero:  # orrs
        yield Fault(COMPARISON, "without its first operand", halves(m << 3 | d))
        yield Fault(COMPARISON, "without its second operand", halves(h & ~0x38 | d << 3))
    if h >> 8 == 0xBF and (mask := h & 15):  # it
        condition = h >> 4 & 15
        if condition in _NEIGHBOUR:
            other = _NEIGHBOUR[condition]
            yield Fault(COMPARISON, f"as {_NAMES[other]}", halves(h & ~0xF0 | other << 4))
        else:  # The bits above the mask's lowest one are conditions too.
            yield Fault(COMPARISON, "inverted", halves(h ^ 0x10 ^ 15 & -2 * (mask & -mask)))


def _with_amount(g, amount):
    return g & ~0x70C0 | amount >> 2 << 12 | amount % 4 << 6


def _wide(h, g, tests_for_zero):
    shifted, constant = h >> 9 == 0b1110101, h & 0xFA00 == 0xF000 and not g & 0x8000
    opcode, n = h >> 5 & 15, h & 15
    amount = g >> 10 & 0x1C | g >> 6 & 3
    if (shifted or constant) and opcode in (0b1010, 0b1011):  # adc and sbc
        plain = 0b1000 if opcode == 0b1010 else 0b1101
        yield Fault(CARRY, "without its carry", halves(h & ~0x1E0 | plain << 5, g))
    if shifted and amount == 31 and g >> 4 & 3 == _ASR:
        yield Fault(SHIFT, "without the sign", halves(h, g ^ 0x30))
    elif shifted and amount:
        for new in _off_by_one(amount):
            yield Fault(SHIFT, f"by {new}", halves(h, _with_amount(g, new)))
    if h & 0xFF70 == 0xF340 and not g & 0x8000:  # ubfx and sbfx
        new = abs(amount - 1)
        yield Fault(SHIFT, f"from bit {new}", halves(h, _with_amount(g, new)))
    if constant and h & 0x1F0 == 0x1B0 and g & 0xF00 == 0xF00:  # cmp
        yield Fault(COMPARISON, "with the next constant", halves(h, g ^ 1))
    if h & 0xFF80 == 0xFA00 and g & 0xF0F0 == 0xF000:  # a shift by a register
        yield Fault(SHIFT, "the other way", halves(h & ~0x60 | (h & 0x60 == 0) << 5, g))
    if shifted and opcode == 0b0010 and n != 15 and tests_for_zero:  # orr
        yield Fault(COMPARISON, "without its first operand", halves(h | 15, g))
        yield Fault(COMPARISON, "without its second operand", halves(h, g & 0x0F00 | n))


def _branches(instruction, words):
    h = words[0]
    if instruction.id in (arm_const.ARM_INS_CBZ, arm_const.ARM_INS_CBNZ):
        yield Fault(COMPARISON, "never taken", halves(_NOP))
        yield Fault(COMPARISON, "always taken", halves(0xE000 | h >> 4 & 32 | h >> 3 & 31))
        return
    if len(words) == 1 and h >> 12 == 0xD:
        at, always = 8, halves(0xE000 | ((h & 255 ^ 128) - 128) & 0x7FF)
    elif len(words) == 2 and h >> 11 == 0b11110 and words[1] & 0xD000 == 0x8000:
        at, always = 6, None
    else:
        return
    condition = h >> at & 15
    if condition in _NEIGHBOUR:
        other = _NEIGHBOUR[condition]
        code = halves(h & ~(15 << at) | other << at, *words[1:])
        yield Fault(COMPARISON, f"as {_NAMES[other]}", code)
    elif condition < len(_NAMES):
        always = always or branch(instruction.address, instruction.operands[0].imm)
        yield Fault(COMPARISON, "never taken", halves(*[_NOP] * len(words)))
        yield Fault(COMPARISON, "always taken", always)


def _products(mnemonic, h, g):
    n, low, high, m = h & 15, g >> 12, g >> 8 & 15, g & 15
    if {n, m} & {low, high}:  # The detours below would change a factor.
        return
    if mnemonic == "umaal":
        # add low, low, high; mov high, #0; umaal. If one addend is small, this carry is rare.
        code = halves(0xEB00 | low, low << 8 | high, 0xF04F, high << 8, h, g)
        yield Fault(CARRY, "without the carry of its two addends", code, detour=True)
    else:  # push {low}; mov low, #0; the instruction; pop {low}; mla low, n, m, low
        code = halves(0xF84D, low << 12 | 0xD04, 0xF04F, low << 8, h, g)
        code += halves(0xF85D, low << 12 | 0xB04, 0xFB00 | n, low * 0x1100 | m)
        yield Fault(CARRY, "without the carry from its low word", code, detour=True)
