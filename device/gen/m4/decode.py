"""From bytes to the opcodes of thumb.py.

Capstone gives the text. An opcode matches if it spells the same operands in the same way, so a
form that no opcode has is refused, and a new opcode needs nothing here.
"""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from inspect import signature

import capstone

from ..instructions import Instruction, Opcode, Operand, Register
from ..proof.program import Decoded
from ..proof.refusal import Refusal
from . import thumb
from .thumb import LR, PC, SP, WORD, R

_REGISTERS = {register.name: register for register in (*R, SP, LR, PC)}
_OPERAND = re.compile(rf"\{{.*?\}}|#-?\w+|\b(?:{'|'.join(_REGISTERS)})\b")
_PC_RELATIVE = re.compile(
    r"(adr|adr\.w|(?:add|sub)w(?=.*pc)) (?P<d>r\d+|lr),( pc,)? #(?P<offset>.*)"
)
_SYNONYMS = {"addw": "add", "subw": "sub", "bhs": "bcs", "blo": "bcc"}  # Capstone's, and ours

_CAPSTONE = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
_CAPSTONE.syntax = capstone.CS_OPT_SYNTAX_NOREGNAME

_OPCODES: dict[str, list[Opcode]] = defaultdict(list)
for _opcode in vars(thumb).values():
    if isinstance(_opcode, Opcode):
        _OPCODES[_opcode.mnemonic].append(_opcode)


def _operand(text: str) -> Operand:
    if text.startswith("{"):
        return tuple(_REGISTERS[name] for name in text[1:-1].split(", "))
    return int(text[1:], 0) if text.startswith("#") else _REGISTERS[text]


def _spells(opcode: Opcode, words: list[str], text: str) -> bool:
    try:
        signature(opcode.meaning).bind(None, *words)
        return opcode.syntax(*words) == text
    except TypeError:
        return False


def _is_predictable(mnemonic: str, text: str, operands: list[Operand]) -> bool:
    """Leaves out the forms that the architecture does not define, and those that read pc."""
    lists = [each for each in operands if isinstance(each, tuple)]
    named = [each for each in operands if isinstance(each, Register)]
    every = [*named, *(register for each in lists for register in each)]
    is_access = "[" in text or bool(lists)
    if PC in every:
        jumps = mnemonic in ("pop", "ldm") or (mnemonic == "ldr" and named[0] == PC)
        if not jumps or every.count(PC) > 1 or (lists and (PC in named or LR in lists[0])):
            return False
    if is_access and ("!" in text or "], " in text) and len(set(every)) != len(every):
        return False
    if SP in every and is_access:
        return every.count(SP) == 1 and ("[sp" in text or (bool(lists) and SP in named))
    return SP not in every or (
        mnemonic in ("mov", "add", "sub", "cmp") and SP not in operands[2:] and len(operands) <= 3
    )


@cache
def _match(mnemonic: str, text: str) -> Instruction:
    name = mnemonic.removesuffix(".w")
    name = _SYNONYMS.get(name, name)
    words = _OPERAND.findall(text)
    found = [opcode for opcode in _OPCODES[name] if _spells(opcode, words, text)]
    if not found:
        raise Refusal(f"thumb.py has no opcode for `{mnemonic} {text}`")
    operands = list(map(_operand, words))
    if not _is_predictable(name, text, operands):
        raise Refusal(f"`{mnemonic} {text}` uses a register in a way that has no rule")
    if "[" not in text:  # only an offset has a sign
        operands = [each & WORD if isinstance(each, int) else each for each in operands]
    return found[0](*operands)


@cache
def decode(code: bytes, address: int) -> Decoded:
    """The first instruction, outside an IT block."""
    found = list(_CAPSTONE.disasm_lite(code, address, 1))
    if not found or address % 2:
        raise Refusal(f"there is no Thumb instruction at {address:#x}")
    [(_, size, mnemonic, text)] = found
    if relative := _PC_RELATIVE.fullmatch(f"{mnemonic} {text}"):
        offset = int(relative["offset"], 0) * (-1 if mnemonic == "subw" else 1)
        instruction = thumb.ADR(_operand(relative["d"]), (address + 4 & ~3) + offset & WORD)
    else:
        instruction = _match(mnemonic, text)
    return Decoded(instruction, size, f"{mnemonic} {text}")
