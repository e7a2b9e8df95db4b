"""x25519.S: the field routines, their entries for C, and the ladder."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, partial

from ... import formulas
from ...assembly import Assembly, Function, Profile
from ..calls import Calls, Kernel
from ..functions import entry, routine
from ..thumb import PREAMBLE
from . import linear, packed, routines, unrolled
from .routines import PREFIX

_routine, _entry = partial(routine, PREFIX), partial(entry, "gold448_p25519_", PREFIX)


def _ladder(kernel: Kernel) -> Function:
    calls = Calls(kernel, routines.LADDER)
    [x], [z], [u] = calls.arguments
    formulas.ladder(calls, x, z, u, cofactor=8, steps=formulas.steps_squaring_a_choice)
    return calls.finish("See x25519.h.")


def _in_one_section(functions: list[Function], kernel: Kernel) -> list[Function]:
    first, *others = functions
    return [
        replace(first, alignment=kernel.alignment),
        *(replace(function, section=first.name) for function in others),
    ]


@cache  # packing takes seconds
def _routines() -> tuple[list[Function], list[Function]]:
    """The unrolled ones, and the packed ones."""
    pair = _routine(routines.PAIR, linear.pair())
    return [
        _routine(routines.MUL, unrolled.mul()),
        _routine(routines.SQR, unrolled.sqr()),
        _routine(routines.SQR_CHOICE, unrolled.sqr_choice()),
        _routine(routines.DOUBLING_FACTORS, linear.doubling_factors()),
        pair,
    ], [
        _routine(routines.MUL, packed.mul()),
        _routine(routines.SQR, packed.sqr()),
        _routine(routines.SQR_CHOICE, packed.sqr_choice()),
        _routine(routines.ADD_SCALED, packed.add_scaled()),
        pair,
    ]


def source() -> Assembly:
    fast, small = _routines()
    kernels = {Profile.SMALL_CACHE: routines.SMALL_CACHE, Profile.COMPACT: routines.COMPACT}
    return Assembly(
        "GOLD448_KERNEL_M4",
        PREAMBLE,
        common=[_entry(routines.MUL), _entry(routines.SQR)],
        profiles={
            Profile.FAST: [*fast, _ladder(routines.FAST)],
            **{
                profile: [*_in_one_section(small, kernel), _ladder(kernel)]
                for profile, kernel in kernels.items()
            },
        },
    )
