"""curve.S: the formulas as calls of the field routines, and the table lookup."""

from __future__ import annotations

from collections.abc import Sequence

from ... import formulas
from ...assembly import Assembly, Function, Profile
from ...contracts import Contract
from ..calls import Calls, Kernel
from ..thumb import PREAMBLE
from . import lookup, routines


def _formulas(kernel: Kernel, additions: Sequence[Contract]) -> list[Function]:
    ladder = Calls(kernel, routines.LADDER)
    [x], [z], [u] = ladder.arguments
    formulas.ladder(ladder, x, z, u, cofactor=4, steps=formulas.steps_choosing_sums)
    double = Calls(kernel, routines.POINT_DOUBLE)
    formulas.double(double, *double.arguments)
    functions = [ladder.finish("See ladder.h."), double.finish("See point.h.")]
    for contract in additions:
        add = Calls(kernel, contract)
        formulas.add(add, *add.arguments)
        functions.append(add.finish("See point.h."))
    return functions


def source() -> Assembly:
    """The compact profile has one addition, and looks up tables in C."""
    additions = routines.POINT_ADD, routines.POINT_ADD_AFFINE
    profiles = {
        Profile.FAST: [*_formulas(routines.FAST, additions), lookup.lookup()],
        Profile.SMALL_CACHE: [*_formulas(routines.SMALL_CACHE, additions), lookup.lookup()],
        Profile.COMPACT: _formulas(routines.COMPACT, additions[:1]),
    }
    return Assembly("GOLD448_KERNEL_M4", PREAMBLE, profiles=profiles)
