"""The inversion runs enough divsteps for its worst input, and keeps within its ranges.

Random elements need only about 905 steps of 1,033 modulo the larger prime, and 515 of 588
modulo the smaller.
"""

import functools
from pathlib import Path

import pytest
from hypothesis import example, given

import buildsys
from device.kernels import divsteps
from support import kernels, numbers
from support.montgomery import CURVES, X448, X25519
from support.patching import patched_tree

TOO_FEW = {X448: 960, X25519: 540}
EXPORTS = tuple(sorted(Path(__file__).parent.glob("invert_exports*.c")))
ELEMENT = bytes(128)  # room for any kernel's
# The compact profile inverts by exponentiation, not by divsteps.
every_kernel = pytest.mark.parametrize(
    "kernel", [name for name in kernels.WITH_OWN_FIELD if name != "m4-compact"]
)
checked_kernels = pytest.mark.parametrize(
    "build",
    [
        *((name,) for name in kernels.PORTABLE),
        ("portable32", "GOLD448_SMALL_CACHE"),
    ],
    ids="-".join,
)
every_curve = pytest.mark.parametrize("curve", CURVES, ids=str)


def bound(curve):
    """For delta starting at 1/2."""
    return (3787 * curve.bits + 2166) // 1644


def library(kernel, root=buildsys.ROOT):
    return kernels.library(kernel, root=root, exports=(*kernels.EXPORTS, *EXPORTS))


def steps_that_run(kernel, curve, root=buildsys.ROOT):
    return library(kernel, root).call(f"{curve.field}_test_count_divsteps")[0]


def inverse(call, curve, number):
    a = call(f"{curve.field}_test_from_bytes", ELEMENT, curve.pack(number))[1][0]
    r = call(f"{curve.field}_invert", ELEMENT, a)[1][0]
    return int.from_bytes(call(f"{curve.field}_to_bytes", bytes(curve.size), r)[1][0], "little")


def wrong_inverses(call, curve):
    slowest = divsteps.slow_elements(curve.p)[:16]
    return [a for a in slowest if a * inverse(call, curve, a) % curve.p != 1]


@every_curve
def test_the_search_finds_slow_elements(curve):
    slowest = divsteps.slow_elements(curve.p)[0]
    assert TOO_FEW[curve] < divsteps.steps_to_invert(slowest, curve.p) <= bound(curve)


@every_kernel
@every_curve
def test_slow_elements_are_inverted(kernel, curve):
    assert wrong_inverses(kernels.library(kernel).call, curve) == []


@every_kernel
@every_curve
def test_the_steps_that_run_reach_the_bound(kernel, curve):
    """No input is known that needs them all, so they are counted."""
    assert steps_that_run(kernel, curve) >= bound(curve)


@pytest.mark.slow
@every_kernel
def test_too_few_steps_are_noticed(kernel, tmp_path):
    steps = f"#define STEPS (FE_BITS == 448 ? {TOO_FEW[X448]} : {TOO_FEW[X25519]})"
    root = patched_tree(tmp_path, "core/field/divsteps.h", r"#define STEPS [^\n]+", steps)
    for curve in CURVES:
        assert TOO_FEW[curve] <= steps_that_run(kernel, curve, root) < bound(curve)
        if kernel != "portable64":  # whose batches of 62 make those 992 and 558 steps
            assert wrong_inverses(library(kernel, root).call, curve)


@checked_kernels
@every_curve
def test_slow_elements_keep_within_the_ranges(build, curve):
    assert wrong_inverses(kernels.library(*build, "GOLD448_CHECK_BOUNDS").call, curve) == []


@checked_kernels
@every_curve
def test_any_element_keeps_within_the_ranges(build, curve):
    call, p = kernels.library(*build, "GOLD448_CHECK_BOUNDS").call, curve.p

    @given(numbers.below(p, p))
    @example(0)
    @example(1)
    @example(p - 1)
    def inverts(a):
        assert inverse(call, curve, a) == pow(a, p - 2, p)

    inverts()


def invert_some(call, curve):
    """A wrong range shows in the batches after g reaches 0, so some of these must finish early."""
    for a in pow(3, 1000, curve.p), curve.p - 1, curve.p // 2, curve.p // 3, 1, 2:
        inverse(call, curve, a)


WRONG_LIFT = r"limb lift =(.*?);", r"limb lift = -(\1);"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kernel", "pattern", "replacement"),
    [
        ("portable32", *WRONG_LIFT),
        ("portable64", *WRONG_LIFT),
        ("portable32", r"\(unsigned_limb\)lift - low", "(unsigned_limb)lift + low"),
        ("portable64", r"#define STEPS [^\n]+", "#define STEPS (FE_BITS * 7 / 4)"),
    ],
    ids=["range-32", "range-64", "inexact division", "unfinished"],
)
def test_a_checked_build_traps_on_a_planted_bug(kernel, pattern, replacement, tmp_path):
    def traps(root):
        call = kernels.library(kernel, "GOLD448_CHECK_BOUNDS", root=root).call
        return [kernels.traps(functools.partial(invert_some, call, curve)) for curve in CURVES]

    assert all(traps(patched_tree(tmp_path, "core/field/divsteps.h", pattern, replacement)))
    assert not any(traps(buildsys.ROOT))
