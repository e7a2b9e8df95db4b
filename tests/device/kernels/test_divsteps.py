"""The inversion runs enough divsteps for its worst input, and keeps within its ranges.

Random elements need only about 905 steps.
"""

from pathlib import Path

import pytest
from hypothesis import example, given

import buildsys
from device.kernels import divsteps
from support import kernels, numbers
from support.curve import P
from support.patching import patched_tree

# For 448 bits and delta starting at 1/2, as core/p448/invert.c derives it.
BOUND = (3787 * 448 + 2166) // 1644
TOO_FEW = 960
ELEMENT = bytes(128)  # room for any kernel's
# The compact profile inverts by exponentiation, not by divsteps, and small-cache has fast's.
every_kernel = pytest.mark.parametrize(
    "kernel", [name for name in kernels.WITH_OWN_FIELD if not name.startswith("m4-")]
)
checked_kernels = pytest.mark.parametrize(
    "kernel", [name for name in kernels.WITH_OWN_FIELD if name in kernels.ON_THE_HOST]
)


def library(kernel, root=buildsys.ROOT):
    return kernels.library(kernel, root=root, exports=Path(__file__).with_name("invert_exports.c"))


def inverse(call, number):
    a = call("gold448_fe_from_bytes", ELEMENT, number.to_bytes(56, "little"))[1][0]
    r = call("gold448_fe_invert", ELEMENT, a)[1][0]
    return int.from_bytes(call("gold448_fe_to_bytes", bytes(56), r)[1][0], "little")


def wrong_inverses(call):
    return [a for a in divsteps.slow_elements()[:16] if a * inverse(call, a) % P != 1]


def test_the_search_finds_slow_elements():
    assert TOO_FEW < divsteps.steps_to_invert(divsteps.slow_elements()[0]) <= BOUND


@every_kernel
def test_slow_elements_are_inverted(kernel):
    assert wrong_inverses(library(kernel).call) == []


@every_kernel
def test_the_steps_that_run_reach_the_bound(kernel):
    """No input is known that needs them all, so they are counted."""
    assert library(kernel).call("test_count_divsteps")[0] >= BOUND


@pytest.mark.slow
@every_kernel
def test_too_few_steps_are_noticed(kernel, tmp_path):
    root = patched_tree(
        tmp_path, "core/field/divsteps.h", r"#define STEPS [^\n]+", f"#define STEPS {TOO_FEW}"
    )
    call = library(kernel, root).call
    assert TOO_FEW <= call("test_count_divsteps")[0] < BOUND
    if kernel != "portable64":  # whose batches of 62 make that 992 steps
        assert wrong_inverses(call)


@checked_kernels
def test_slow_elements_keep_within_the_ranges(kernel):
    assert wrong_inverses(kernels.library(kernel, "GOLD448_CHECK_BOUNDS").call) == []


@checked_kernels
@given(numbers.below(P))
@example(0)
@example(1)
@example(P - 1)
def test_any_element_keeps_within_the_ranges(kernel, a):
    call = kernels.library(kernel, "GOLD448_CHECK_BOUNDS").call
    assert inverse(call, a) == pow(a, P - 2, P)


WRONG_LIFT = r"limb lift =(.*?);", r"limb lift = -(\1);"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kernel", "pattern", "replacement"),
    [
        ("portable32", *WRONG_LIFT),
        ("portable64", *WRONG_LIFT),
        ("portable32", r"\(unsigned_limb\)lift - low", "(unsigned_limb)lift + low"),
        ("portable64", r"#define STEPS [^\n]+", "#define STEPS 800"),
    ],
    ids=["range-32", "range-64", "inexact division", "unfinished"],
)
def test_a_checked_build_traps_on_a_planted_bug(kernel, pattern, replacement, tmp_path):
    def traps(root):
        call = kernels.library(kernel, "GOLD448_CHECK_BOUNDS", root=root).call
        return kernels.traps(lambda: inverse(call, pow(3, 1000, P)))

    assert traps(patched_tree(tmp_path, "core/field/divsteps.h", pattern, replacement))
    assert not traps(buildsys.ROOT)
