"""field.S: the field routines, and the C functions of field.h around them.

The routines take their arguments in r0-r3 and preserve no register. Formulas call them directly.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...assembly import Assembly, Function, Label, Line, Profile
from ...contracts import Contract
from .. import thumb as op
from ..calls import CACHE_ENTRY
from ..functions import entry, routine, with_workspace
from ..thumb import LR, PC, PREAMBLE, SP, R
from . import compact, halves, linear, multiply, pairs, routines, rows
from .routines import PREFIX

_routine, _entry = partial(routine, PREFIX), partial(entry, "gold448_fe_", PREFIX)


def _product_entries(mul: Contract, sqr: Contract) -> list[Function]:
    routines.check_against_c(mul, sqr, routines.ADD, routines.SUB)
    result, times = sqr.workspace.size, sqr.workspace.size + 4
    loop: list[Line] = [
        Label("1"),
        op.BL(PREFIX + sqr.name),
        op.LDR(R[0], SP, result),
        op.LDR(R[2], SP, times),
        op.MOV(R[1], R[0]),
        op.SUBS(R[2], 1),
        op.STR(R[2], SP, times),
        op.BNE("1b"),
    ]
    saved = R[0], R[2], *R[4:12]
    lines = [op.PUSH.w((*saved, LR)), *with_workspace(sqr, loop), op.POP.w((*saved, PC))]
    return [_entry(mul), _entry(sqr), Function("gold448_fe_sqr_times", lines, "See field.h.")]


def _fast() -> list[Function]:
    products = routines.MUL, routines.MUL_SHORT, routines.MUL_LIFTED
    return [
        *(_routine(each, multiply.multiply(each)) for each in products),
        *(_routine(each, multiply.square(each)) for each in (routines.SQR, routines.SQR_LIFTED)),
        _routine(routines.SUB, linear.sub()),
        _routine(routines.PAIR, linear.pair()),
        _routine(routines.DOUBLING_SUMS, linear.doubling_sums()),
        _routine(routines.ORDERED_PAIR, linear.ordered_pair()),
        _routine(routines.ORDERED_PAIRS, pairs.unrolled(routines.ORDERED_PAIRS)),
        _routine(routines.ORDERED_FACTORS, linear.doubling_factors()),
        *_product_entries(routines.MUL, routines.SQR),
    ]


def _small_cache() -> list[Function]:
    """Each routine starts an entry of the cache, so it takes as many wherever it is linked."""
    mul, *others = (
        replace(function, alignment=CACHE_ENTRY)
        for function in (
            _routine(routines.ROLLED_MUL, rows.mul()),
            _routine(routines.SUB, halves.sub()),
            _routine(routines.PAIR, halves.pair()),
            _routine(routines.ADD_TWICE, linear.add_twice()),
            _routine(routines.BIASED_PAIRS, pairs.rolled(routines.BIASED_PAIRS)),
            _routine(routines.BIASED_FACTORS, halves.doubling_factors()),
        )
    )
    sqr = replace(_routine(routines.ROLLED_SQR, rows.sqr()), section=mul.name)
    return [mul, sqr, *others, *_product_entries(routines.ROLLED_MUL, routines.ROLLED_SQR)]


def _compact() -> list[Function]:
    return [
        _routine(routines.MUL, compact.mul()),
        _routine(routines.SQR, compact.sqr()),
        _routine(routines.SUB, linear.sub()),
        _routine(routines.PAIR, linear.pair()),
        _routine(routines.CHOOSE, compact.choose()),
        _routine(routines.ADD_SCALED, compact.add_scaled()),
        *_product_entries(routines.MUL, routines.SQR),
    ]


def source() -> Assembly:
    return Assembly(
        "GOLD448_KERNEL_M4",
        PREAMBLE,
        common=[_routine(routines.ADD, linear.add()), _entry(routines.ADD), _entry(routines.SUB)],
        profiles={
            Profile.FAST: _fast(),
            Profile.SMALL_CACHE: _small_cache(),
            Profile.COMPACT: _compact(),
        },
    )
