"""The routines compute what they should, on the model of the datapath."""

import itertools
import operator
import random

import pytest

from fpga.forms import FORMS
from fpga.microcode import assembler, bounds, linear, products, transfers, x448
from fpga.microcode.blocks import Register
from fpga.microcode.fields import Call, Number
from fpga.microcode.model import Datapath
from fpga.microcode.program import Place, Program
from fpga.microcode.scheduler import schedule
from fpga.sizes import LARGE, MEDIUM, SIZES, SMALL
from gen import formulas
from support.cores import limbs, microcode

P = 2**448 - 2**224 - 1
D, A, B = map(Register, range(3))
each_size = pytest.mark.parametrize("size", SIZES, ids=lambda size: size.name)
each_form = pytest.mark.parametrize("form", FORMS, ids=lambda form: form.module)


def with_operands(size, seed, changed=False):
    generator, datapath = random.Random(seed), Datapath(size, [changed])
    edges = [0, 1, -1, 1 << size.radix - 1, -1 << size.radix - 1, (1 << size.radix) - 1]
    for register in range(size.registers):
        limbs.put(
            datapath,
            register,
            lambda *_: generator.choice([*edges, generator.getrandbits(size.radix)]),
        )
    return datapath


@each_size
@pytest.mark.parametrize(
    ("routine", "operands", "meaning"),
    [
        (products.multiply, (A, B), operator.mul),
        (products.square, (A,), lambda a: a * a),
        (linear.add, (A, B), operator.add),
        (linear.subtract, (A, B), operator.sub),
        (linear.choose, (A, B), lambda a, _: a),
        (linear.add_number(Number.A24), (A,), lambda a: a + 39081),
    ],
)
def test_a_routine_gives_its_result(size, routine, operands, meaning):
    microwords = schedule(routine(size, D, *operands))
    for seed in range(3):
        datapath = with_operands(size, seed)
        expected = meaning(*(limbs.value(datapath, each.number) for each in operands))
        datapath.run(microwords, Call(0))
        assert (limbs.value(datapath, D.number) - expected) % P == 0


@each_size
@pytest.mark.parametrize("routine", [products.scale, products.scale_unsigned])
def test_scaling_may_replace_its_operand(size, routine):
    datapath = with_operands(size, 2)
    limbs.put(datapath, B.number, lambda *_: 39081)
    expected = limbs.value(datapath, A.number) * 39081
    datapath.run(schedule(routine(size, A, A, B)), Call(0))
    assert (limbs.value(datapath, A.number) - expected) % P == 0


@pytest.mark.parametrize("size", [MEDIUM, LARGE], ids=lambda size: size.name)
@pytest.mark.parametrize("seed", range(3))
def test_overlapping_keeps_the_meaning_of_any_program(size, seed):
    """With so few registers, most operations must wait for a read or a write."""
    generator = random.Random(seed)
    routines = [products.multiply, linear.add, linear.subtract, linear.choose]
    operations = [
        generator.choice(routines)(size, *map(Register, generator.sample(range(5), 3)))
        for _ in range(12)
    ]
    apart, together = with_operands(size, seed, True), with_operands(size, seed, True)
    routines = [schedule(blocks) for blocks in operations]
    for microwords in routines:
        apart.run(microwords, Call(0))
    packed = schedule([block for blocks in operations for block in blocks], tries=100)
    together.run(packed, Call(0))
    assert together.memory == apart.memory
    assert len(packed) < sum(map(len, routines))


def canonical_failures(size):
    """Among limbs that are as near to a carry or a borrow as they can be, all the way round."""
    program = Program(448)
    program.do(transfers.store, None, x448.canonical(program, program.number(Number.BYTE)))
    image = assembler.assemble(size, program)
    first, *calls, last = image.calls
    top = (1 << size.radix) - 1
    # A half's lowest limb, and its others.
    halves = [(low, 0) for low in range(-2, 3)] + [(top + low, top) for low in range(-1, 3)]
    halves += [(-low, -rest) for low, rest in halves[5:]]
    if not size.serial:
        halves += itertools.product([-1, 0, 1, -top, -top - 1], [-1, 1, -top, -top - 1])
    for pattern in itertools.product(halves, repeat=2):
        datapath = Datapath(size, [False])
        limbs.put(datapath, first.d, lambda half, column, of=pattern: of[half][column > 0])
        expected = limbs.value(datapath, first.d) % P
        bounds.run(datapath, image, calls)
        in_range = all(0 <= limb <= top for limb in limbs.limbs(datapath, last.a).values())
        if not in_range or limbs.value(datapath, last.a) != expected:
            yield pattern


@pytest.mark.slow
@each_size
def test_the_result_is_canonical_after_the_longest_carries(size):
    assert list(canonical_failures(size)) == []


@each_size
def test_too_few_passes_are_noticed(size, monkeypatch):
    monkeypatch.setattr(x448, "SETTLING_PASSES", 1)
    assert next(canonical_failures(size), None)


def test_the_ladder_is_the_formula_of_the_assembly(monkeypatch):
    before = assembler.assemble(SMALL, x448.plain())
    monkeypatch.setattr(formulas, "_cross_products", lambda field, state: None)
    assert len(assembler.assemble(SMALL, x448.plain()).calls) < len(before.calls)


def test_a_loop_may_not_overwrite_what_it_still_reads():
    program = Program(448)
    a = program.number(Number.ONE)
    with pytest.raises(AssertionError, match="still needed"), program.loop(3):
        program.sqr(a, a)


def test_too_many_values_are_refused():
    program, total = Program(448), Place()
    values = [program.number(Number.ONE) for _ in range(SMALL.registers)]
    program.set(total, 0)
    for each in values:
        program.add(total, total, each)
    program.do(transfers.store, None, total)
    with pytest.raises(ValueError, match="more than 16 registers"):
        assembler.assemble(SMALL, program)


@each_form
def test_cycles_are_within_the_aims(form):
    plain, protected = {
        SMALL: (2_300_000, 3_900_000),
        MEDIUM: (200_000, 350_000),
        LARGE: (40_000, 77_000),
    }[form.size]
    cycles = microcode.cycles(assembler.roms(form.size, form.protected))
    assert cycles < (protected if form.protected else plain)
