"""The generator refuses straight-line code that would be wrong."""

import pytest

from gen.instructions import Claim
from gen.m4.builder import Builder
from gen.m4.schedule import schedule
from gen.m4.thumb import SP, UMULL, C
from gen.values import Assumption, GenerationError, Range


def loaded(count, bound=2**32 - 1):
    asm = Builder()
    return asm, [asm.load(SP, 4 * i, f"w{i}", Range(0, bound)) for i in range(count)]


def test_a_carry_may_be_dropped_only_if_it_is_provably_zero():
    def product(bound):
        asm, (a, b) = loaded(2, bound)
        asm.store(asm.umull(a, b, "product")[0], SP, 8)
        return schedule(asm)

    assert any(each.opcode is UMULL for each in product(2**16 - 1))
    with pytest.raises(GenerationError, match="carry of product"):
        product(2**16)


def test_a_lost_carry_flag_is_refused():
    asm, (a, b) = loaded(2)
    first, flag = asm.adcs(a, b, None, "first")
    asm.adcs(first, b, None, "second")
    with pytest.raises(GenerationError, match="no longer in the carry flag"):
        asm.add_carry(a, flag, "third")
    with pytest.raises(GenerationError, match="carry of first"):
        schedule(asm)


def test_an_overflowing_sum_is_refused():
    asm, (a, b) = loaded(2, 2**31)
    with pytest.raises(GenerationError, match="overflow"):
        asm.add(a, b, "sum")


def test_reading_a_consumed_register_is_refused():
    asm, (x, y, a) = loaded(3)
    for word in (*asm.umaal(x, y, a, a, "t"), x):
        asm.store(word, SP, 16)
    with pytest.raises(GenerationError, match="after it is consumed"):
        schedule(asm)


def test_running_out_of_registers_is_refused():
    asm, words = loaded(15)
    for word in words:
        asm.store(word, SP, 64)
    with pytest.raises(GenerationError, match="no register"):
        schedule(asm)


def test_a_borrow_may_be_dropped_only_by_an_assumption_that_stays_on_record():
    asm, (a, b) = loaded(2)
    difference, carry = asm.sbcs(a, b, None, "difference")
    asm.store(difference, SP, 8)
    with pytest.raises(GenerationError, match="carry of difference"):
        schedule(asm)
    ordered = Assumption("ordered", "The caller has sorted them.")
    asm.assume(carry, Range.of(1), ordered)
    claims = [claim for each in schedule(asm) for claim in each.claims]
    assert claims == [Claim(ordered, C, Range.of(1))]
