"""Drops each carry of each routine in the linked bytes, one at a time.

The prover must refuse the mutant, unless that carry is a constant or nothing reads it.
"""

import random
import re
import struct
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import pytest

from gen import prove
from gen.assembly import Function
from gen.instructions import Claim, Flag, Register
from gen.m4.theorems import convention
from gen.m4.thumb import WORD, C
from gen.proof.refusal import Refusal
from gen.proof.routines import run_routine
from gen.values import Assumption, Range
from support.campaigns import sampled
from support.proving import assemble

FATES = "refused", "constant", "unread"
FLAGLESS = {"adds": "add", "adcs": "adc", "subs": "sub", "sbcs": "sbc"}
WITHOUT_CARRY = {"adcs": "adds", "adc": "add", "sbcs": "subs", "sbc": "sub"}


class Mutant(NamedTuple):
    function: Function
    trace: list[int]  # the routine's instructions, as they run
    address: int
    lines: list[str]  # in place of the instruction there
    dropped: Register | Flag
    on_entry: bool  # the instruction reads it, and does not give it
    nothing: int  # its value when there is no carry


def run(program, function):
    """One case of the routine's theorem: distinct pointers, and any mask set."""
    contract = function.contract
    distinct = tuple(range(len(contract.pointers)))
    return run_routine(program, function.name, contract, convention(contract, False), distinct, 1)


def changes(decoded):
    """The last four fields of each mutant of an instruction."""
    name, operands = decoded.instruction.opcode.mnemonic, decoded.instruction.operands
    text, rest = decoded.text, decoded.text.partition(" ")[2]
    if len(operands) == 2:  # the wide forms name their first source
        rest = f"{rest.partition(',')[0]}, {rest}"
    nothing = int(name in ("subs", "sbcs", "sbc"))
    if name in WITHOUT_CARRY:
        yield [f"{WITHOUT_CARRY[name]}.w {rest}"], C, True, nothing
    if name in FLAGLESS:
        yield [f"{FLAGLESS[name]}.w {rest}"], C, False, nothing
    if name in ("umull", "umaal"):
        yield [text, f"mov.w {operands[1].name}, #0"], operands[1], False, 0
    if name == "umaal":
        for addend in operands[:2]:
            yield [f"mov.w {addend.name}, #0", text], addend, True, 0
        if operands[2] == operands[3]:  # perhaps a chain of borrows, as in p448/bias.py
            yield [text, f"mvn {operands[1].name}, #0"], operands[1], False, WORD


def mutants(program, profile):
    for function in prove.functions(profile):
        if function.contract and function.contract.gives:
            trace = [step for step in run(program, function).trace if isinstance(step, int)]
            for address in dict.fromkeys(trace):
                for change in changes(program.fetch(address)):
                    yield Mutant(function, trace, address, *change)


def branch(source, target):
    distance = target - source - 4
    assert -2048 <= distance < 2048
    return struct.pack("<H", 0xE000 | distance >> 1 & 0x7FF)


def patched(program, mutant, encodings):
    """The instruction becomes a branch to its replacement, which lies where the routine is not."""
    code, at = b"".join(encodings[line] for line in mutant.lines), mutant.address
    used, spare = set(mutant.trace), at
    while not used.isdisjoint(range(spare - 2, spare + len(code) + 2)):
        spare += 2
    code += branch(spare + len(code), at + program.fetch(at).size)
    data = bytearray(program.data + bytes(len(code)))
    for address, new in (at, branch(at, spare)), (spare, code):
        data[address - program.start : address - program.start + len(new)] = new
    symbols = {**program.symbols, "patch": range(spare, spare + len(code))}
    return replace(program, data=bytes(data), symbols=symbols, claims={})  # no claim gives it away


def is_constant(program, mutant):
    claim = Claim(Assumption("", ""), mutant.dropped, Range.of(mutant.nothing), mutant.on_entry)
    try:
        run(replace(program, claims={mutant.address: [claim]}), mutant.function)
    except Refusal:
        return False
    return True


class Uses:
    """A machine that notes what an instruction reads and writes."""

    def __init__(self, instruction):
        self.reads, self.writes = set(), set()
        instruction.run(self)

    def __getitem__(self, operand):
        self.reads.add(operand)
        return operand if isinstance(operand, int) else 1

    def __setitem__(self, operand, number):
        self.writes.add(operand)

    def load(self, base, offset, size):
        return self[base]

    def store(self, base, offset, size, number):
        self[base]


def is_read(program, mutant):
    live = False
    for address in mutant.trace:
        uses = Uses(program.fetch(address).instruction)
        if live and mutant.dropped in uses.reads:
            return True
        live = address == mutant.address or (live and mutant.dropped not in uses.writes)
    return mutant.on_entry


def fate(program, mutant, encodings):
    changed = patched(program, mutant, encodings)
    try:
        run(changed, mutant.function)
    except Refusal as refusal:
        assert not re.search("opcode|no rule|no function|too many terms", str(refusal))
        return "refused"
    if is_constant(program, mutant):
        return "constant"
    if not is_read(program, mutant):
        return "unread"
    return f"{program.describe(mutant.address)} as {mutant.lines}, for {mutant.function.name}"


def fates(profile, folder, sample=None):
    program = prove.program(profile)
    chosen = list(mutants(program, profile))
    if sample:
        chosen = random.Random(448).sample(chosen, sample)
    encodings = assemble((line for mutant in chosen for line in mutant.lines), folder)
    return Counter(fate(program, mutant, encodings) for mutant in chosen)


def check_none_is_proved(found):
    print({fate: found[fate] for fate in FATES})
    assert [fate for fate in found if fate not in FATES] == []
    assert found["refused"] > 0.8 * found.total()


@pytest.mark.parametrize("profile", prove.PROFILES)
def test_a_sample_of_dropped_carries(profile, tmp_path):
    check_none_is_proved(fates(profile, tmp_path, sample=30))


@pytest.mark.slow
@pytest.mark.parametrize("profile", sampled(prove.PROFILES, "small-cache", "compact"))
def test_every_dropped_carry(profile, tmp_path):
    check_none_is_proved(fates(profile, tmp_path))


@pytest.mark.parametrize("profile", prove.PROFILES)
def test_the_patch_itself_is_not_what_is_refused(profile, tmp_path):
    program = prove.program(profile)
    chosen = random.Random(448).sample(list(mutants(program, profile)), 10)
    same = [each._replace(lines=[program.fetch(each.address).text]) for each in chosen]
    encodings = assemble((each.lines[0] for each in same), tmp_path)
    for each in same:
        changed = run(patched(program, each, encodings), each.function)
        assert len([step for step in changed.trace if isinstance(step, int)]) > len(each.trace)


def test_a_refusal_names_the_instruction_whose_carry_is_lost(tmp_path):
    program = prove.program("fast")
    mutant = [m for m in mutants(program, "fast") if m.lines[0].startswith("adds.w")][3]
    before = reversed(mutant.trace[: mutant.trace.index(mutant.address)])
    source = next(at for at in before if C in Uses(program.fetch(at).instruction).writes)
    with pytest.raises(Refusal, match="a carry of 0 to 1 is left over") as refusal:
        run(patched(program, mutant, assemble(mutant.lines, tmp_path)), mutant.function)
    assert refusal.value.address == source
    assert program.describe(source).startswith("gold448_m4_mul+0x")
