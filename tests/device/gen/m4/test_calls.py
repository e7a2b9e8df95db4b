"""A formula is generated only if every call meets its routine's contract."""

import itertools
from dataclasses import replace

import pytest

from gen import formulas
from gen.expressions import two_to, variables
from gen.fields import Option
from gen.instructions import Instruction
from gen.m4.calls import Calls, Kernel, Placement
from gen.m4.p448 import routines
from gen.m4.p448.routines import COMPACT, FAST, LADDER, POINT_DOUBLE, SMALL_CACHE
from gen.m4.thumb import BL, STM_ADVANCE
from gen.values import GenerationError

KERNELS = pytest.mark.parametrize(
    "kernel", [FAST, SMALL_CACHE, COMPACT], ids=["fast", "small-cache", "compact"]
)


def started(kernel=FAST):
    calls = Calls(kernel, POINT_DOUBLE)
    return calls, calls.arguments[0]


def ladder(kernel, contract=LADDER):
    calls = Calls(kernel, contract)
    [x], [z], [u] = calls.arguments
    formulas.ladder(calls, x, z, u, 4, formulas.steps_choosing_sums)
    return calls.finish("")


@KERNELS
def test_a_chain_that_outgrows_its_bounds_is_refused(kernel):
    calls, (x, y, z, t) = started(kernel)
    calls.sub(y, x, y)
    with pytest.raises(GenerationError, match=r"x = x \+ 64\*p - y: sub needs b <= 64\*p"):
        calls.sub(x, x, y)
    with pytest.raises(GenerationError, match="y can exceed"):
        calls.finish("")
    calls.pair(y, t, y, z)
    calls.mul(z, z, z)
    calls.doubling_factors(y, z, scratch=t)
    with pytest.raises(GenerationError, match=r"needs a\*[ab] < 2\^926"):
        calls.sqr(x, y)


def test_the_bounds_come_from_the_contracts():
    [r] = variables("r")
    looser = replace(routines.MUL, reduces=(r < two_to(453),))
    with pytest.raises(GenerationError, match=r"pairs_and_choose needs b < 6\*2\^448"):
        ladder(FAST._replace(routines=(*FAST.routines, looser)))


def test_an_element_that_grows_with_every_pass_is_refused():
    calls, (x, y, _, _) = started()
    with pytest.raises(GenerationError, match="grows with every pass"):
        for _ in calls.bit_changes(lowest=0):
            calls.add(x, x, y)


def test_a_pass_is_checked_on_what_the_one_before_leaves():
    calls, (x, y, z, _) = started()
    with pytest.raises(GenerationError, match=r"sub needs b <= 64\*p"):
        for _ in calls.bit_changes(lowest=0):
            calls.sub(z, x, y)
            calls.sub(y, x, x)


def test_a_product_that_can_be_small_is_not_lifted():
    calls, (x, y, _, _) = started()
    with pytest.raises(GenerationError, match=r"mul_lifted needs a\*b >= 2\^899"):
        calls.mul_lifted(x, x, y)


def test_only_a_lifted_minuend_goes_without_a_bias():
    calls, (x, y, z, t) = started()
    calls.sqr(t, t)
    calls.pair(x, y, x, t)
    calls.mul_lifted(x, x, y)
    calls.pair(x, y, x, t)
    for element in x, y:
        calls.mul(element, element, z)
    called = [line.operands[0] for line in calls.finish("").lines if line.opcode is BL]
    assert [name for name in called if "pair" in name] == [
        "gold448_m4_pair",
        "gold448_m4_ordered_pair",
    ]


def test_both_sides_of_a_branch_count():
    calls, (x, y, _, _) = started()
    [a] = calls.local("a")
    calls.unless(Option.SKIP_T, lambda: calls.sqr(a, x))
    with pytest.raises(GenerationError, match="a is read before it has a value"):
        calls.sqr(x, a)
    calls.when(Option.SKIP_T, lambda: calls.add(y, x, x), lambda: calls.sqr(y, x))
    with pytest.raises(GenerationError, match="y can exceed"):
        calls.finish("")


def test_elements_behind_one_pointer_must_be_adjacent():
    calls, point = started()
    with pytest.raises(GenerationError, match="adjacent"):
        calls.pairs_and_choose([*point, *calls.local("e", "f")], mask=[])


def test_elements_that_sp_points_to_must_be_in_their_place():
    calls, _ = started(SMALL_CACHE)
    calls.local("in the way")
    places = calls.local(*"abcdef")
    for place in places:
        calls.set(place, 1)
    with pytest.raises(GenerationError, match=r"needs its elements at sp \+ 128"):
        calls.pairs_and_choose(places, mask=[])


def test_only_an_operand_without_a_top_word_gets_the_short_product():
    calls, (x, y, z, t) = started()
    calls.set(z, 5)
    calls.mul(t, z, x)
    calls.mul(t, x, y)
    code = [line for line in calls.finish("").lines if line.opcode is BL]
    assert [(line.operands[0], line.note) for line in code] == [
        ("gold448_m4_mul_short", "t = z*x"),
        ("gold448_m4_mul", "t = x*y"),
    ]


@pytest.mark.parametrize("words", [9, 10])
def test_another_prime_needs_only_its_own_contracts(words):
    r, u = variables("r u")
    contracts = [
        replace(each, prime=2**255 - 19, reduces=(r < two_to(256),) if each.reduces else ())
        for each in COMPACT.routines
    ]
    kernel = Kernel("other_", contracts, words, scalar_bits=255)
    function = ladder(kernel, replace(LADDER, needs=(u < two_to(255),)))
    code = [line for line in function.lines if isinstance(line, Instruction)]
    called = [each.operands[0] for each in code if each.opcode is BL]
    # A pass has five products and four squares. Two clamped bits add a doubling each.
    assert called.count("other_mul") == 9 + 2 * 4
    # One element is set before the loop.
    assert sum(len(each.operands[1]) for each in code if each.opcode is STM_ADVANCE) == words


@pytest.mark.parametrize("offset", [0, 6, 30])
def test_the_loop_starts_at_its_offset_in_a_cache_entry(offset):
    lines = ladder(
        COMPACT._replace(alignment=32, placements=[Placement(LADDER.name, "loop", offset)])
    ).lines
    before = itertools.takewhile(lambda line: isinstance(line, Instruction), lines)
    assert sum(line.size for line in before) % 32 == offset
