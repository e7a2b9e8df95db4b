"""The records are true of the assembled bytes: sizes, decoding, meanings and contracts."""

import itertools
import random
from dataclasses import replace

import pytest
import unicorn
from unicorn import arm_const

from gen import prove
from gen.instructions import Instruction, Opcode
from gen.m4 import thumb
from gen.m4.decode import decode
from gen.m4.image import place
from gen.m4.p448 import routines
from gen.m4.thumb import GE, LR, PC, SP, WORD, C, N, R, V, Z
from gen.proof.refusal import Refusal
from gen.values import Range
from gold448.algorithms import P448, P25519
from support.proving import assemble

RAM, RAM_SIZE = 0x2000_0000, 0x1000
REGISTERS = {r: getattr(arm_const, f"UC_ARM_REG_{r.name.upper()}") for r in (*R, SP, LR)}
FLAG_BITS = {N: 31, Z: 30, C: 29, V: 28, GE: 16}  # in the APSR
EDGES = 0, 1, 2, 31, 32, 33, 256, 2**31 - 1, 2**31, WORD - 1, WORD, 0x7F80_80FF
NOP = b"\x00\xbf"
OPCODES = [each for each in vars(thumb).values() if isinstance(each, Opcode)]


class Image:
    """What the prover reads of one profile, loaded into Unicorn."""

    def __init__(self, profile):
        self.program, self.functions = prove.program(profile), prove.functions(profile)
        self.cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS)
        self.cpu.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M4)
        self.cpu.mem_map(0, 0x10_0000)
        self.cpu.mem_map(RAM, RAM_SIZE)
        self.cpu.mem_write(self.program.start, self.program.data)

    def decoded(self, functions):
        """By address, as the prover runs them. That includes the padding between instructions."""
        addresses = [address for f in functions for address, _ in place(self.program, f)]
        found = {address: self.program.fetch(address) for address in addresses}
        for end in [address + each.size for address, each in found.items()]:
            inside = any(end in span for span in self.program.symbols.values())
            if inside and self.program.data[end - self.program.start :].startswith(NOP):
                found[end] = self.program.fetch(end)
        return found


@pytest.fixture(scope="module")
def images():
    return [Image(profile) for profile in prove.PROFILES]


def planted(function, mnemonic, **wrong):
    def changed(line):
        if isinstance(line, Instruction) and line.opcode.mnemonic == mnemonic:
            return replace(line, opcode=replace(line.opcode, **wrong))
        return line

    return replace(function, lines=list(map(changed, function.lines)))


def without_suffixes(images):
    """Every instruction once, with no .w or .n."""
    plain = {(opcode.mnemonic, opcode.meaning): opcode for opcode in OPCODES}
    lines = [line for image in images for f in image.functions for line in f.lines]
    return {
        plain[line.opcode.mnemonic.partition(".")[0], line.opcode.meaning](*line.operands)
        for line in lines
        if isinstance(line, Instruction)
    }


# ---- Sizes ----


def sizes_are_right(image, function):
    try:
        placed = list(place(image.program, function))
    except Refusal:
        return False
    return all(image.program.fetch(at).size == instruction.size for at, instruction in placed)


def test_sizes(images):
    for image in images:
        assert [f.name for f in image.functions if not sizes_are_right(image, f)] == []


def test_sizes_where_the_assembler_chooses(images, tmp_path):
    code = [each for each in without_suffixes(images) if callable(each.opcode.size)]
    encodings = assemble(map(str, code), tmp_path)
    assert [str(each) for each in code if each.size != len(encodings[str(each)])] == []


@pytest.mark.parametrize(("mnemonic", "size"), [("bx", 4), ("umaal", 2)])
def test_a_wrong_size_is_noticed(images, mnemonic, size):
    assert not sizes_are_right(images[0], planted(images[0].functions[0], mnemonic, size=size))


# ---- Decoding and meanings ----


class Integers:
    """A machine of plain integers, in a random state."""

    def __init__(self, source, pc):
        self.state = {r: source.choice([*EDGES, *source.choices(range(WORD), k=8)]) for r in R}
        self.state |= {flag: source.getrandbits(flag.bits) for flag in FLAG_BITS}
        self.state |= {SP: RAM + RAM_SIZE // 2, LR: source.getrandbits(32), PC: pc}
        self.memory = bytearray(source.randbytes(RAM_SIZE))

    def __getitem__(self, operand):
        return operand if isinstance(operand, int) else self.state[operand]

    def __setitem__(self, operand, number):
        self.state[operand] = number % 2**operand.bits

    def _span(self, base, offset, size):
        start = (self[base] + offset - RAM) % 2**32
        assert start + size <= RAM_SIZE
        return slice(start, start + size)

    def load(self, base, offset, size):
        return int.from_bytes(self.memory[self._span(base, offset, size)], "little")

    def store(self, base, offset, size, number):
        self.memory[self._span(base, offset, size)] = number.to_bytes(size, "little")


def make_runnable(machine, instruction, source):
    """Point any base into the RAM, and any computed jump at Thumb code."""
    mnemonic, operands = instruction.opcode.mnemonic, instruction.operands
    if mnemonic[:3] in ("ldr", "str", "ldm", "stm"):
        base, *offset = operands[:1] if mnemonic[2] == "m" else operands[1:]
        machine[base] = RAM + 4 * source.randrange(128, 192)
        if offset and offset[0] in R:
            machine[offset[0]] = source.randrange(256)
    if mnemonic == "bx":
        machine[operands[0]] = 0x101 + 2 * source.randrange(64)
    if mnemonic[:3] == "pop" or PC in operands:
        for at in range(machine[SP] - RAM, machine[SP] - RAM + 64, 4):
            machine.memory[at : at + 4] = (0x101 + 2 * source.randrange(64)).to_bytes(4, "little")


def agrees_with_unicorn(cpu, address, decoded, source):
    machine = Integers(source, address + decoded.size)
    make_runnable(machine, decoded.instruction, source)
    for register, number in REGISTERS.items():
        cpu.reg_write(number, machine[register])
    flags = sum(machine[flag] << bit for flag, bit in FLAG_BITS.items())
    cpu.reg_write(arm_const.UC_ARM_REG_XPSR_NZCVQG, flags)
    cpu.mem_write(RAM, bytes(machine.memory))

    cpu.emu_start(address | 1, 0, count=1)
    decoded.instruction.run(machine)

    state = {register: cpu.reg_read(number) for register, number in REGISTERS.items()}
    flags = cpu.reg_read(arm_const.UC_ARM_REG_XPSR)
    state |= {flag: (flags >> bit) % 2**flag.bits for flag, bit in FLAG_BITS.items()}
    state[PC] = cpu.reg_read(arm_const.UC_ARM_REG_PC)
    return state == machine.state and cpu.mem_read(RAM, RAM_SIZE) == machine.memory


def wrong_meanings(cpu, code, runs=150):
    """Runs every instruction, and each form of an opcode's operands at least `runs` times."""
    source, forms = random.Random(448), {}
    for address, decoded in code.items():
        opcode, operands = decoded.instruction.opcode, decoded.instruction.operands
        form = opcode, decoded.size, PC in operands, *map(type, operands)
        forms.setdefault(form, []).append(address)
    return {
        code[address].instruction.opcode.mnemonic
        for group in forms.values()
        for address in (*group, *source.choices(group, k=runs))
        if not agrees_with_unicorn(cpu, address, code[address], source)
    }


@pytest.mark.slow
def test_meanings(images):
    for image in images:
        assert wrong_meanings(image.cpu, image.decoded(image.functions)) == set()


def test_every_opcode_is_decoded_and_so_is_tested(images):
    code = [each for image in images for each in image.decoded(image.functions).values()]
    assert set(OPCODES) - {each.instruction.opcode for each in code} == set()


def test_forms_without_a_meaning_are_refused(tmp_path):
    lines = [
        "udiv r0, r1, r2",
        "it eq\naddeq r0, r1",
        "add r0, r1, r2, lsl #2",
        "eor r0, r1, r2, lsl #2",  # the opcode rotates
        "adcs r0, r1, r2, rrx",
        "ands r0, r1, r2",
        "ldr r0, [r1, r2, lsl #2]",
        "ldrh r0, [r1]",
        "ldmdb r0, {r1, r2}",
        "stm r0, {r1, r2}",
        "ldr r0, [pc, #4]",
        "mov r0, pc",
        "mov pc, lr",
        "bx pc",
        "str sp, [r0]",
        ".inst.w 0xf8400f04",  # str r0, [r0, #4]!
    ]
    for code in assemble(lines, tmp_path).values():
        with pytest.raises(Refusal):
            decode(code, 0x100)


@pytest.mark.parametrize(
    ("mnemonic", "meaning"),
    [
        ("adcs", thumb.ADDS.meaning),  # no carry in
        ("adds", thumb.ADD.meaning),  # no flags out
        ("umaal", thumb.UMULL.meaning),
        ("str", lambda m, word, base, offset=0: m.store(base, offset + 4, 4, m[word])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_meaning_is_noticed(images, mnemonic, meaning):
    wrong = Opcode(mnemonic, meaning, 4)
    code = {
        address: each._replace(instruction=replace(each.instruction, opcode=wrong))
        for address, each in images[0].decoded(images[0].functions[:1]).items()
        if each.instruction.opcode.mnemonic == mnemonic
    }
    assert wrong_meanings(images[0].cpu, code, runs=20) == {mnemonic}


# ---- Contracts ----

# By prime: an element's bytes, and the range of an operand that has no limit of its own.
ELEMENTS = {P448: (60, Range.below(2**463)), P25519: (32, Range.below(2**256))}


def keeps_contract(image, name, contract):
    """On every combination of least, greatest and random operands, with either mask.

    The prover shows this for all operands. This checks the prover.
    """
    cpu, source = image.cpu, random.Random(448)
    size, unstated = ELEMENTS[contract.prime]
    needs = contract.ranges(contract.needs)
    ranges = [needs.get(operand, unstated) for operand in contract.operands]
    choices = [(each.low, each.high, source.randint(each.low, each.high)) for each in ranges]
    sp = RAM + RAM_SIZE // 2
    first = RAM if contract.on_stack is None else sp + contract.on_stack
    for offset in contract.workspace.zeros:
        cpu.mem_write(sp + offset, bytes(4))
    places = {element: first + size * i for i, element in enumerate(contract.elements)}
    runs = 0
    for mask, *numbers in itertools.product((0, WORD), *choices):
        operands = dict(zip(contract.operands, numbers, strict=True))
        exact = {key: Range.of(number) for key, number in operands.items()}
        if contract.unmet(exact):  # a product that is too small to be lifted
            continue
        allowed, runs = contract.results(exact), runs + 1
        for element, number in operands.items():
            cpu.mem_write(places[element], number.to_bytes(size, "little"))
        arguments = [*(places[names.split()[0]] for names in contract.pointers), mask]
        state = dict(zip(R, arguments, strict=False)) | {SP: sp, LR: 0x101}
        for register, number in state.items():
            cpu.reg_write(REGISTERS[register], number)
        cpu.emu_start(image.program.symbols[name].start | 1, 0x100)
        for element, value in contract.gives.items():
            result = int.from_bytes(cpu.mem_read(places[element], size), "little")
            error = result - value.evaluate(operands | {"p": contract.prime, "mask": mask})
            if error % contract.prime or not Range.of(result).within(allowed[element]):
                return False
    return runs > 0


def test_contracts(images):
    for image in images:
        with_equations = [f for f in image.functions if f.contract and f.contract.gives]
        assert len(with_equations) >= len(routines.COMPACT.routines)
        assert [
            f.name for f in with_equations if not keeps_contract(image, f.name, f.contract)
        ] == []


def test_a_wrong_contract_is_noticed(images):
    assert not keeps_contract(images[0], "gold448_m4_sub", routines.ADD)
