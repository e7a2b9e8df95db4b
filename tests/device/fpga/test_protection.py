"""The countermeasures leave the result alone, so only a look inside shows that they act."""

import random

import pytest
from amaranth.sim import Simulator

from fpga.hardware.generator import Generator
from fpga.microcode import assembler, bounds
from fpga.microcode.fields import Number
from fpga.microcode.intervals import exactly
from fpga.microcode.model import Datapath
from fpga.sizes import SIZES
from gold448.algorithms import X448
from gold448.conformance import curve, vectors
from support import montgomery
from support.cores import limbs, microcode
from support.cores.bus import Core
from support.cores.forms import Form

P = X448.prime
ON_CURVE, ON_TWIST = vectors.agreement(X448).exchanges[:2]
each_size = pytest.mark.parametrize("size", SIZES, ids=lambda size: size.name)


def test_the_generator_follows_triviums_equations():
    source = random.Random(1)
    seed = [source.getrandbits(1) for _ in range(256)] + [0] * 1200
    a, b, c = ([0] * 111 for _ in range(3))
    expected = 0
    for bit in seed:
        expected = expected << 1 | c[-66] ^ c[-111] ^ a[-66] ^ a[-93] ^ b[-69] ^ b[-84]
        a, b, c = (
            [*a, c[-66] ^ c[-111] ^ c[-110] & c[-109] ^ a[-69] ^ bit],
            [*b, a[-66] ^ a[-93] ^ a[-92] & a[-91] ^ b[-78]],
            [*c, b[-69] ^ b[-84] ^ b[-83] & b[-82] ^ c[-87]],
        )
    generator = Generator(64)

    async def bench(context):
        for bit in seed:
            context.set(generator.seed, bit)
            await context.tick()
        assert context.get(generator.output) == expected % 2**64 != 0

    simulator = Simulator(generator)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()


@each_size
def test_a_step_multiplies_both_points_by_its_32_random_bits(size):
    image = assembler.roms(size, True)
    head = max(range(len(image.calls)), key=lambda index: image.calls[index].start)
    tail = next(index for index in range(head, len(image.calls)) if image.calls[index].closes)
    step = [call._replace(opens=0, closes=0) for call in image.calls[head : tail + 1]]

    def after_a_step(factor):
        datapath, source = Datapath(size, [False]), random.Random(1)
        datapath.numbers[Number.RANDOM] = exactly(factor)
        for register in range(size.registers):
            limbs.put(datapath, register, lambda *_: source.getrandbits(size.radix - 1))
        bounds.run(datapath, image, step)
        return [limbs.value(datapath, register) % P for register in range(size.registers)]

    ratios = [a * pow(b, -1, P) % P for a, b in zip(after_a_step(3), after_a_step(1), strict=True)]
    factor = 3 ** (32 // size.random_bits)
    assert ratios.count(factor**2) >= 2  # the sum's coordinates
    assert ratios.count(factor**4) >= 2  # the double's


def in_the_ladder(size, case, masks, memory):
    core = Core(Form(size.name, protected=True))
    core.load(case.secret, case.peer, masks)
    core.start()
    core.idle(microcode.cycles(assembler.roms(size, True)) // 5)
    (contents,) = (data for name, data in core.state().items() if name.endswith(memory))
    return contents


@pytest.mark.slow
@each_size
@pytest.mark.parametrize("case", [ON_CURVE, ON_TWIST], ids=["curve", "twist"])
def test_the_scalar_gains_a_random_multiple_of_its_curves_order(size, case):
    k, _ = montgomery.X448.decode(case.secret, case.peer)
    points = 4 * curve.L if case is ON_CURVE else 2 * P + 2 - 4 * curve.L
    for masks in bytes(64), b"\xff" * 64, random.Random(1).randbytes(64):
        blinded = int.from_bytes(in_the_ladder(size, case, masks, "mailbox_ram")[:88], "little")
        r = int.from_bytes(masks[:32], "little") % 2**253 + 5 * 2**253
        assert blinded & ~3 == k + r * points
        assert blinded.bit_length() == 704


@pytest.mark.slow
@each_size
def test_both_ends_of_the_seed_reach_the_coordinates(size):
    masks = random.Random(1).randbytes(64)
    flipped = [(int.from_bytes(masks, "little") ^ 1 << bit) for bit in (256, 511)]
    others = [each.to_bytes(64, "little") for each in flipped]
    seen = {in_the_ladder(size, ON_CURVE, each, "registers") for each in (masks, masks, *others)}
    assert len(seen) == 3


@pytest.mark.slow
@each_size
@pytest.mark.parametrize("byte", [b"\x00", b"\xff"])
def test_the_result_is_right_even_with_no_randomness(size, byte):
    core = Core(Form(size.name, protected=True))
    for case in ON_CURVE, ON_TWIST:
        assert core.x448(case.secret, case.peer, byte * 64) == case.shared
