"""The proof of the bounds can fail, and its model agrees with the hardware at those bounds."""

import random
from dataclasses import asdict, replace

import pytest
from amaranth.lib.data import StructLayout
from amaranth.sim import Simulator

from fpga.forms import Form
from fpga.hardware import datapath as hardware
from fpga.hardware.logic import layout
from fpga.microcode import assembler, bounds, model, products, x448
from fpga.microcode.intervals import Interval, exactly
from fpga.sizes import LARGE, MEDIUM, SIZES, SMALL

each_size = pytest.mark.parametrize("size", SIZES, ids=lambda size: size.name)


def narrowed(size, width, bits=1):
    return replace(size, widths=replace(size.widths, **{width: asdict(size.widths)[width] - bits}))


@pytest.mark.parametrize("balanced", [False, True])
def test_a_split_holds_for_every_value_of_its_interval(balanced):
    for least in range(-20, 20):
        for most in range(least, least + 12):
            limbs, carries = Interval(least, most).split(3, balanced)
            for value in range(least, most + 1):
                limb = (value + 4 * balanced) % 8 - 4 * balanced
                assert limbs | exactly(limb) == limbs
                assert carries | exactly((value - limb) // 8) == carries


def test_bits_are_those_of_twos_complement():
    ranges = [(-128, 127), (-129, 0), (0, 128), (-1, 0)]
    assert [Interval(*each).bits for each in ranges] == [8, 9, 9, 1]


@pytest.mark.slow
@each_size
def test_each_width_is_what_the_proof_needs(size):
    assert bounds.needed(size, assembler.roms(size, True)) == size.widths


@pytest.mark.parametrize("width", asdict(LARGE.widths))
def test_there_is_no_verilog_for_a_register_that_is_a_bit_short(width):
    with pytest.raises(OverflowError, match=width):
        Form(narrowed(LARGE, width), protected=False).verilog()


def test_limbs_that_are_not_balanced_are_refused():
    program = x448.protected(SMALL.random_bits)
    (step,) = (each for each in program.stretches if each.overlapped)
    for each in step.operations:
        if each.routine is products.scale:
            each.routine = products.scale_unsigned
    with pytest.raises(OverflowError, match="has 18 bits of 19"):
        bounds.prove(SMALL, assembler.assemble(SMALL, program))


def test_operands_that_the_hardware_cannot_add_are_refused():
    image = assembler.roms(LARGE, False)
    microwords = [u._replace(keep=1) if u.wrapped else u for u in image.microwords]
    with pytest.raises(ValueError, match="two operands"):
        bounds.prove(LARGE, replace(image, microwords=microwords))


def test_a_read_before_its_write_is_refused():
    image = assembler.roms(MEDIUM, False)
    with pytest.raises(ValueError, match="has not set"):
        bounds.prove(MEDIUM, replace(image, calls=image.calls[1:]))


@pytest.mark.slow
@each_size
@pytest.mark.parametrize("protected", [False, True])
def test_no_limb_is_positive_where_borrows_are_to_settle(size, protected):
    """The argument of `x448._settle` needs this, and the proved ranges give it for every input."""
    image, ranges, done = assembler.roms(size, protected), model.Datapath(size), 0
    passes = x448.SETTLING_PASSES - 1
    loops = [i for i, call in enumerate(image.calls) if call.closes and call.start == passes]
    assert len(loops) == 2 + 2 * protected
    for index in loops:
        bounds.run(ranges, image, image.calls[done:index])
        done, register = index, image.calls[index].a
        words = [ranges.memory[register, word] for word in range(size.words)]
        assert all(limb.most <= 0 for word in words for limb in word)


def corners(size):
    """Each call of the ladder's step, with every limb at one end of its proved range."""
    image, generator = assembler.roms(size, False), random.Random(1)
    head = max(range(len(image.calls)), key=lambda index: image.calls[index].start)
    tail = next(index for index in range(head, len(image.calls)) if image.calls[index].closes)
    ranges = model.Datapath(size)
    bounds.run(ranges, image, image.calls[: tail + 1])
    for call in image.calls[head : tail + 1]:
        for end in max, min, generator.choice:
            memory = {
                at: tuple(exactly(end((limb.least, limb.most))) for limb in word)
                for at, word in ranges.memory.items()
            }
            yield call, image.routine(call), memory, generator.random() < 0.5
        ranges.run(image.routine(call), call)


def disagreements(size, built_as):
    arguments = StructLayout(dict.fromkeys("dab", range(size.registers)))
    microword = layout(assembler.roms(size, False).microwords)
    datapath = hardware.Datapath(built_as, microword, arguments)
    bits, found = size.widths.limb, []

    def packed(word):
        return sum(limb.least % (1 << bits) << bits * index for index, limb in enumerate(word))

    def row(at):
        return datapath.contents[at[0] * size.stride + at[1]]

    async def bench(context):
        for call, microwords, memory, changed in corners(size):
            for at, word in memory.items():
                context.set(row(at), packed(word))
            context.set(datapath.arguments, {"d": call.d, "a": call.a, "b": call.b})
            context.set(datapath.changed, changed)
            for u in microwords:
                context.set(datapath.u, {name: each for name, each in u._asdict().items() if each})
                await context.tick()
            exact = model.Datapath(size, [changed])
            exact.memory = memory
            exact.run(microwords, call)
            found.extend(at for at, word in memory.items() if context.get(row(at)) != packed(word))

    simulator = Simulator(datapath)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()
    return found


@pytest.mark.slow
@each_size
def test_the_hardware_agrees_with_the_model_at_the_bounds(size):
    assert disagreements(size, size) == []


@pytest.mark.parametrize("width", ["x", "y", "accumulator", "adder"])
def test_narrower_hardware_does_not(width):
    assert disagreements(MEDIUM, narrowed(MEDIUM, width, 2))
