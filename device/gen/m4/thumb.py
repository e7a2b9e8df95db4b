"""The Thumb-2 instructions that the kernel uses, outside IT blocks.

As in the assembler's syntax, a destination that is also the first source may be left out. PC reads
as the address of the next instruction.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..assembly import Directive
from ..instructions import Flag, Machine, Number, Opcode, Operand, Register, commas
from ..values import GenerationError

WORD = 2**32 - 1

R = tuple(Register(f"r{n}", n, 32) for n in range(13))
SP, LR, PC = Register("sp", 13, 32), Register("lr", 14, 32), Register("pc", 15, 32)
LOW, HIGH = R[:8], (*R[8:], LR)
N, Z, V = Flag("negative"), Flag("zero"), Flag("overflow")
C = Flag("carry", is_result=True)  # after a subtraction, 1 means no borrow
GE = Flag("GE", bits=4, is_result=True)  # a bit for each byte

PREAMBLE = Directive(".syntax unified"), Directive(".thumb")
ALIGN = Directive(".balign 4")


class Thumb(Opcode):
    @property
    def w(self) -> Thumb:
        """Forced to 32 bits."""
        return replace(self, mnemonic=f"{self.mnemonic}.w", size=4)

    @property
    def n(self) -> Thumb:
        """Forced to 16 bits."""
        return replace(self, mnemonic=f"{self.mnemonic}.n", size=2)


def _narrow_if(fits: Callable[..., bool]) -> Callable[..., int]:
    """The size of an instruction that the assembler encodes in 16 bits where it can."""
    return lambda *operands: 2 if fits(*operands) else 4


def _low(*operands: Operand) -> bool:
    return all(operand in LOW for operand in operands)


def _sources(*operands: Operand) -> tuple[Operand, ...]:
    return operands[-2:]


def _set_nz(m: Machine, word: Number) -> Number:
    m[N], m[Z] = word >> 31, 1 - (word + WORD >> 32)
    return word


# ---- Sums ----


def _add_with_flags(m: Machine, a: Number, b: Number, carry: Number) -> Number:
    total = a + b + carry
    word = _set_nz(m, total & WORD)
    m[C], m[V] = total >> 32, ((a ^ word) & (b ^ word)) >> 31
    return word


def _binary(result: Callable[[Machine, Number, Number], Number]) -> Callable[..., None]:
    """The meaning d = result(machine, a, b)."""

    def meaning(m: Machine, *operands: Operand) -> None:
        a, b = _sources(*operands)
        m[operands[0]] = result(m, m[a], m[b])

    return meaning


def _cmp(m: Machine, a: Operand, b: Operand) -> None:
    _add_with_flags(m, m[a], WORD - m[b], 1)


def _moves_sp(*operands: Operand) -> bool:
    a, b = _sources(*operands)
    return operands[0] == a == SP and b in range(0, 512, 4)


def _add_is_narrow(*operands: Operand) -> bool:
    d, (a, b) = operands[0], _sources(*operands)
    if isinstance(b, Register):
        return d in (a, b)
    return _moves_sp(*operands) or (_low(d) and a == SP and b in range(0, 1024, 4))


def _adds_is_narrow(*operands: Operand) -> bool:
    d, (a, b) = operands[0], _sources(*operands)
    return _low(d, a) and (_low(b) or b in range(256 if d == a else 8))


def _low_in_place(*operands: Operand) -> bool:
    return _low(*operands) and operands[0] == operands[-2]


def _low_commuted(*operands: Operand) -> bool:
    return _low(*operands) and operands[0] in _sources(*operands)


ADD = Thumb("add", _binary(lambda m, a, b: a + b), _narrow_if(_add_is_narrow))
ADC = Thumb("adc", _binary(lambda m, a, b: a + b + m[C]), 4)
SUB = Thumb("sub", _binary(lambda m, a, b: a - b), _narrow_if(_moves_sp))
SBC = Thumb("sbc", _binary(lambda m, a, b: a - b - (1 - m[C])), 4)
RSB = Thumb("rsb", _binary(lambda m, a, b: b - a), 4)
ADDS = Thumb(
    "adds", _binary(lambda m, a, b: _add_with_flags(m, a, b, 0)), _narrow_if(_adds_is_narrow)
)
ADCS = Thumb(
    "adcs", _binary(lambda m, a, b: _add_with_flags(m, a, b, m[C])), _narrow_if(_low_commuted)
)
SUBS = Thumb(
    "subs", _binary(lambda m, a, b: _add_with_flags(m, a, WORD - b, 1)), _narrow_if(_adds_is_narrow)
)
SBCS = Thumb(
    "sbcs",
    _binary(lambda m, a, b: _add_with_flags(m, a, WORD - b, m[C])),
    _narrow_if(_low_in_place),
)
CMP = Thumb(
    "cmp", _cmp, _narrow_if(lambda a, b: isinstance(b, Register) or (_low(a) and b in range(256)))
)

# ---- Products ----


def _umull(m: Machine, low: Operand, high: Operand, a: Operand, b: Operand) -> None:
    total = m[a] * m[b]
    m[low], m[high] = total & WORD, total >> 32


def _umaal(m: Machine, low: Operand, high: Operand, a: Operand, b: Operand) -> None:
    total = m[low] + m[high] + m[a] * m[b]  # at most 2^64 - 1
    m[low], m[high] = total & WORD, total >> 32


def _mla(m: Machine, d: Operand, a: Operand, b: Operand, addend: Operand) -> None:
    m[d] = m[a] * m[b] + m[addend] & WORD


UMULL = Thumb("umull", _umull, 4)
UMAAL = Thumb("umaal", _umaal, 4)
MUL = Thumb("mul", _binary(lambda m, a, b: a * b & WORD), 4)
MLA = Thumb("mla", _mla, 4)

# ---- Moves, bits and shifts ----


def _rotated(word: Number, by: int) -> Number:
    return (word >> by | word << 32 - by) & WORD


def _sign_filled(word: Number, by: int) -> Number:
    return word >> by | (word >> 31) * (WORD - (WORD >> by))


def _unrotated(m: Machine, operand: Operand) -> Number:
    """An operand of a flag-setting bitwise instruction, which leaves the carry alone."""
    if isinstance(operand, int) and operand > 255:
        raise GenerationError(f"#{operand} may be encoded with a rotation, which sets the carry")
    return m[operand]


def _mov(m: Machine, d: Operand, a: Operand) -> None:
    m[d] = m[a]


def _movs(m: Machine, d: Operand, a: Operand) -> None:
    m[d] = _set_nz(m, _unrotated(m, a))


def _mvn(m: Machine, d: Operand, a: Operand) -> None:
    m[d] = WORD - m[a]


def _mvns(m: Machine, d: Operand, a: Operand) -> None:
    m[d] = _set_nz(m, WORD - _unrotated(m, a))


def _ands(m: Machine, d: Operand, a: Operand, b: Operand, by: int) -> None:
    """The carry is the last bit that is shifted out of b."""
    m[C], m[d] = m[b] >> by - 1 & 1, _set_nz(m, m[a] & _sign_filled(m[b], min(by, 31)))


def _rrxs(m: Machine, d: Operand, a: Operand) -> None:
    m[C], m[d] = m[a] & 1, _set_nz(m, (m[C] << 31) + (m[a] >> 1))


def _tst(m: Machine, a: Operand, b: Operand) -> None:
    _set_nz(m, m[a] & _unrotated(m, b))


def _eors(m: Machine, *operands: Operand) -> None:
    a, b = _sources(*operands)
    m[operands[0]] = _set_nz(m, m[a] ^ _unrotated(m, b))


def _kept_carry(m: Machine, by: Number) -> Number:
    """A shift by zero leaves the carry alone. No other shift reads it."""
    return 0 if by in range(1, 256) else m[C]


def _lsls(m: Machine, word: Number, by: Number) -> Number:
    shifted = (_kept_carry(m, by) << 32 | word) << (by & 255)
    m[C] = shifted >> 32 & 1
    return _set_nz(m, shifted & WORD)


def _lsrs(m: Machine, word: Number, by: Number) -> Number:
    shifted = (word << 1 | _kept_carry(m, by)) >> (by & 255)
    m[C] = shifted & 1
    return _set_nz(m, shifted >> 1)


def _shift_is_narrow(*operands: Operand) -> bool:
    return _low(*operands[:-1]) if isinstance(operands[-1], int) else _low_in_place(*operands)


def _sbfx(m: Machine, d: Operand, a: Operand, lowest: int, width: int) -> None:
    m[d] = _sign_filled(m[a] << 32 - lowest - width & WORD, 32 - width)


def _ubfx(m: Machine, d: Operand, a: Operand, lowest: int, width: int) -> None:
    m[d] = m[a] >> lowest & (1 << width) - 1


def _shifting(mnemonic: str, function: Callable[[Number, Number], Number], shift: str) -> Thumb:
    """d = function(a, b), where a fourth operand shifts b first."""
    shifted = {"ror": _rotated, "asr": _sign_filled, "lsr": operator.rshift}[shift]

    def meaning(m: Machine, d: Operand, a: Operand, b: Operand, by: int = 0) -> None:
        m[d] = function(m[a], shifted(m[b], by))

    def syntax(d: str, a: str, b: str, *by: str) -> str:
        return commas(d, a, b, *(f"{shift} {amount}" for amount in by))

    return Thumb(mnemonic, meaning, 4, syntax)


MOV = Thumb("mov", _mov, _narrow_if(lambda d, a: isinstance(a, Register)))
MOVS = Thumb("movs", _movs, _narrow_if(lambda d, a: _low(d) and (_low(a) or a in range(256))))
NOP = Thumb("nop", lambda m: None, 2)
MOVW = Thumb("movw", _mov, 4)
MVN = Thumb("mvn", _mvn, 4)
MVNS = Thumb("mvns", _mvns, _narrow_if(_low))
AND = _shifting("and", operator.and_, "asr")
ANDS = Thumb("ands", _ands, 4, "{}, {}, {}, asr {}".format)
BIC = _shifting("bic", lambda a, b: a & WORD - b, "ror")
EOR = _shifting("eor", operator.xor, "ror")
ADD_SHIFTED = _shifting("add", operator.add, "lsr")
SUB_SHIFTED = _shifting("sub", operator.sub, "lsr")
EORS = Thumb("eors", _eors, _narrow_if(_low_commuted))
TST = Thumb("tst", _tst, _narrow_if(_low))
LSLS = Thumb("lsls", _binary(_lsls), _narrow_if(_shift_is_narrow))
LSRS = Thumb("lsrs", _binary(_lsrs), _narrow_if(_shift_is_narrow))
ROR = Thumb("ror", _binary(lambda m, a, by: _rotated(a, by)), 4)
RRXS = Thumb("rrxs", _rrxs, 4)
SBFX = Thumb("sbfx", _sbfx, 4)
UBFX = Thumb("ubfx", _ubfx, 4)

# ---- Four bytes at a time ----


def _bytewise(nine_bits: Callable[[Number, Number], Number]) -> Callable[..., None]:
    """Of each byte's result, the low eight bits go to d and the ninth to GE."""

    def result(m: Machine, a: Number, b: Number) -> Number:
        totals = [nine_bits(a >> at & 255, b >> at & 255) for at in (0, 8, 16, 24)]
        m[GE] = sum(total >> 8 << i for i, total in enumerate(totals))
        return sum((total & 255) << 8 * i for i, total in enumerate(totals))

    return _binary(result)


def _sel(m: Machine, a: Number, b: Number) -> Number:
    mask = sum((m[GE] >> i & 1) * (255 << 8 * i) for i in range(4))
    return a & mask | b & WORD - mask


UADD8 = Thumb("uadd8", _bytewise(operator.add), 4)
SEL = Thumb("sel", _binary(_sel), 4)

# ---- Memory ----


def _put(m: Machine, d: Operand, word: Number) -> None:
    """An address that is jumped to has bit 0 set, for Thumb. Otherwise pc is odd: a fault."""
    m[d] = word - 1 if d == PC else word


def _ldr(m: Machine, d: Operand, base: Operand, offset: Operand = 0, size: int = 4) -> None:
    _put(m, d, m.load(base, m[offset], size))


def _ldr_advance(m: Machine, d: Operand, base: Operand, offset: int) -> None:
    _ldr(m, d, base, offset)
    m[base] += offset


def _ldr_then_advance(m: Machine, d: Operand, base: Operand, offset: int) -> None:
    _ldr(m, d, base)
    m[base] += offset


def _str(m: Machine, a: Operand, base: Operand, offset: Operand = 0) -> None:
    m.store(base, m[offset], 4, m[a])


def _str_advance(m: Machine, a: Operand, base: Operand, offset: int) -> None:
    m[base] += offset
    _str(m, a, base)


def _str_then_advance(m: Machine, a: Operand, base: Operand, offset: int) -> None:
    _str(m, a, base)
    m[base] += offset


def _ldm(m: Machine, base: Operand, registers: tuple[Register, ...]) -> None:
    words = [m.load(base, 4 * i, 4) for i in range(len(registers))]
    for register, word in zip(registers, words, strict=True):
        _put(m, register, word)


def _ldm_advance(m: Machine, base: Operand, registers: tuple[Register, ...]) -> None:
    _ldm(m, base, registers)
    m[base] += 4 * len(registers)


def _stm_advance(m: Machine, base: Operand, registers: tuple[Register, ...]) -> None:
    for i, register in enumerate(registers):
        _str(m, register, base, 4 * i)
    m[base] += 4 * len(registers)


def _push(m: Machine, registers: tuple[Register, ...]) -> None:
    m[SP] -= 4 * len(registers)
    for i, register in enumerate(registers):
        _str(m, register, SP, 4 * i)


def _access_is_narrow(data: Operand, base: Operand, offset: Operand = 0, size: int = 4) -> bool:
    if base == SP:
        return _low(data) and size == 4 and offset in range(0, 1024, 4)
    return _low(data, base) and (_low(offset) or offset in range(0, 32 * size, size))


def _indexed(data: str, *address: str) -> str:
    return f"{data}, [{commas(*address)}]"


_ALL_LOW = _narrow_if(lambda base, registers: _low(base, *registers))

LDR = Thumb("ldr", _ldr, _narrow_if(_access_is_narrow), _indexed)
LDRB = Thumb(
    "ldrb", partial(_ldr, size=1), _narrow_if(partial(_access_is_narrow, size=1)), _indexed
)
STR = Thumb("str", _str, _narrow_if(_access_is_narrow), _indexed)
LDM = Thumb("ldm", _ldm, _narrow_if(lambda base, registers: _low(*registers) and base in registers))
# These write the advanced address back to the base.
LDR_ADVANCE = Thumb("ldr", _ldr_advance, 4, "{}, [{}, {}]!".format)
LDR_THEN_ADVANCE = Thumb("ldr", _ldr_then_advance, 4, "{}, [{}], {}".format)
STR_ADVANCE = Thumb("str", _str_advance, 4, "{}, [{}, {}]!".format)
STR_THEN_ADVANCE = Thumb("str", _str_then_advance, 4, "{}, [{}], {}".format)
LDM_ADVANCE = Thumb("ldm", _ldm_advance, _ALL_LOW, "{}!, {}".format)
STM_ADVANCE = Thumb("stm", _stm_advance, _ALL_LOW, "{}!, {}".format)
PUSH = Thumb("push", _push, _narrow_if(lambda registers: set(registers) <= {*LOW, LR}))
POP = Thumb(
    "pop",
    lambda m, registers: _ldm_advance(m, SP, registers),
    _narrow_if(lambda registers: set(registers) <= {*LOW, PC}),
)

# What the procedure call standard asks a C function to preserve.
CALLEE_SAVED = R[4:12]
SAVE, RESTORE = PUSH.w((*CALLEE_SAVED, LR)), POP.w((*CALLEE_SAVED, PC))

# ---- Branches. Write .w where the target is beyond 256 bytes, or 2 KB for B. ----


def _branch(mnemonic: str, taken: Callable[[Machine], Number]) -> Thumb:
    def meaning(m: Machine, target: Operand) -> None:
        m[PC] += taken(m) * (m[target] - m[PC])

    return Thumb(mnemonic, meaning, 2)


def _bl(m: Machine, target: Operand) -> None:
    m[LR], m[PC] = m[PC] + 1, m[target]


B = _branch("b", lambda m: 1)
BEQ = _branch("beq", lambda m: m[Z])
BNE = _branch("bne", lambda m: 1 - m[Z])
BMI = _branch("bmi", lambda m: m[N])
BCS = _branch("bcs", lambda m: m[C])
BGE = _branch("bge", lambda m: 1 - (m[N] ^ m[V]))
BL = Thumb("bl", _bl, 4)
BX = Thumb("bx", lambda m, target: _put(m, PC, m[target]), 2)
ADR = Thumb("adr", _mov, 2)
