"""The quick version of `make leakage`, and that it can fail. Every input is seeded."""

import re

import numpy as np
import pytest
from unicorn import arm_const

import buildsys
from gold448.firmware.shipped import firmware_path
from hardening.leakage_probe import BOARD, sampled_registers
from hardening.leakage_ttest import measure, moments, threshold, welch
from support.patching import patched_tree

_TRACES = 100
_SOURCE = "core/hardened/x448.c"
# Each removes one countermeasure, and leaves the results right.
_BLINDING = r"factor = gold448_masks_word\(m\)", r"\g<0> & 0"
_FIRST_COORDINATES = r"gold448_masks_element\(&m, (&s\.\w+)\)", r"gold448_fe_set(\1, 1)"
_RERANDOMISATION = r"masks_factor\(&m\)", "1"

each_profile = pytest.mark.parametrize("profile", ["fast", "small-cache"])


@pytest.mark.parametrize(
    ("code", "registers"),
    [
        pytest.param("e2fb6301", "R0 R1", id="umaal r0, r1, r2, r3"),
        pytest.param("0860", "R0", id="str r0, [r1]"),
        pytest.param("90e80600", "R1 R2", id="ldm r0, {r1, r2}"),
        pytest.param("06c0", "R0 R1 R2", id="stm r0!, {r1, r2}"),
        pytest.param("00ee100a", "S0", id="vmov s0, r0"),
        pytest.param("8842", "", id="cmp r0, r1"),
    ],
)
def test_an_instruction_leaks_what_it_writes_or_stores(code, registers):
    expected = [getattr(arm_const, f"UC_ARM_REG_{name}") for name in registers.split()]
    assert sampled_registers(bytes.fromhex(code)) == expected


def test_the_statistic_matches_one_worked_by_hand():
    one = moments(np.array([[1, 5, 5], [2, 5, 5], [3, 5, 5]], np.uint8))
    other = moments(np.array([[28, 5, 6], [30, 5, 6], [32, 5, 6]], np.uint8))
    assert list(welch(one, other, 3)) == pytest.approx([28 / (5 / 3) ** 0.5, 0, np.inf])


def test_the_threshold_grows_with_the_trace():
    assert threshold(1, 10**6) == pytest.approx(4.417, abs=0.001)
    assert threshold(10**5, 10**6) == pytest.approx(6.467, abs=0.001)
    assert threshold(10**5, 100) > threshold(10**5, 1000) > threshold(10**5, 10**6)


@pytest.mark.slow
@each_profile
def test_the_plain_ladder_leaks(profile):
    leaks = measure(firmware_path(BOARD, profile), hardened=False, traces=_TRACES).leaks
    _, *others = leaks.values()  # clamping sets the first bit of every secret
    assert min(others) > 1000


@pytest.mark.slow
@each_profile
def test_the_hardened_ladder_does_not(profile):
    result = measure(firmware_path(BOARD, profile), hardened=True, traces=_TRACES)
    assert not any(result.leaks.values()), result.leaks
    assert np.mean(result.t > 0) > 0.5, "most samples should vary"


def leaks_without(folder, first, *others):
    """How many samples of one middle step leak, once these countermeasures are removed."""
    source = patched_tree(folder, _SOURCE, *first) / "device" / _SOURCE
    for pattern, replacement in others:
        text, count = re.subn(pattern, replacement, source.read_text())
        assert count, f"{_SOURCE} no longer has {pattern!r}"
        source.write_text(text)
    elf = buildsys.firmware(BOARD, buildsys.Variant(root=folder))
    return sum(measure(elf, hardened=True, traces=_TRACES, steps=[282]).leaks.values())


@pytest.mark.slow
def test_a_build_without_blinding_is_caught(tmp_path):
    assert leaks_without(tmp_path, _BLINDING) > 20


@pytest.mark.slow
def test_a_build_without_rerandomisation_is_caught_once_nothing_else_hides_it(tmp_path):
    """Any one countermeasure hides the coordinates from a first-order test."""
    others = _BLINDING, _FIRST_COORDINATES
    assert leaks_without(tmp_path / "with", *others) < 300
    assert leaks_without(tmp_path / "without", *others, _RERANDOMISATION) > 2000
