"""The vector field against Python integers. Without IFMA, its intrinsics run as plain C."""

import functools
import struct
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import buildsys
from support import kernels
from support.curve import P
from support.patching import patched_tree

UNIT = 2**45 + 2**30
# The magnitude of the second operand, and the result.
OPERATIONS = [
    (15, lambda a, b: a * b),
    (15, lambda a, b: a * a),
    (15, lambda a, b: a * (2**18 - 1)),
    (3, lambda a, b: -b),
    (15, lambda a, b: pow(a, (P - 3) // 4, P)),
]


@functools.cache
def library():
    variant = kernels.variant("ifma", "GOLD448_CHECK_BOUNDS")
    exports = Path(__file__).with_name("ifma_exports.c")
    return kernels.HostLibrary(buildsys.host_library(variant, extra=[exports]))


def value(limbs):
    return sum(limb << i // 5 * 224 + i % 5 * 45 for i, limb in enumerate(limbs))


def element(choices, magnitude):
    most = magnitude * UNIT
    extremes = [0, most, 2**44 - 1, 2**45 - 2, 2**45 - 1, most, most - 1, 1]
    return [extremes[choice] if choice < 8 else choice % most for choice in choices]


LIMBS = st.lists(st.integers(0, 7) | st.integers(0, 2**52), min_size=10, max_size=10)


@pytest.mark.parametrize("operation", range(len(OPERATIONS)))
@settings(max_examples=40)
@given(LIMBS, LIMBS)
@example([1] * 10, [1] * 10)
@example([1] * 5 + [0] * 5, [1] * 5 + [0] * 5)  # the most that a column can lose
@example([4, 4, 4, 4, 2, 3, 4, 4, 4, 2], [7] + [0] * 9)  # p
def test_operation(operation, first, second):
    magnitude, expected = OPERATIONS[operation]
    a = [element(first[lane:] + first[:lane], 15) for lane in range(8)]
    b = [element(second[lane:] + second[:lane], magnitude) for lane in range(8)]
    x, y = (struct.pack("<80Q", *(each[i] for i in range(10) for each in e)) for e in (a, b))
    limbs, canonical = library().call("test_fe8", bytes(640), bytes(448), x, y, operation)[1][:2]
    for lane in range(8):
        right = expected(value(a[lane]), value(b[lane])) % P
        result = struct.unpack("<80Q", limbs)[lane::8]
        assert value(result) % P == right
        assert max(result) <= UNIT
        assert int.from_bytes(canonical[56 * lane :][:56], "little") == right


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kernel", "path", "pattern", "replacement"),
    [
        (
            "ifma",
            "kernels/ifma/ladder.c",
            r"fe4_sums_and_differences\(m\)",
            "fe4_sums_and_differences(v)",
        ),
        ("portable64", "core/xdh/ladder.h", r"fe_sqr\(&b, &b\);", ""),
    ],
)
def test_the_debug_build_traps_on_a_broken_bound(kernel, path, pattern, replacement, tmp_path):
    root = patched_tree(tmp_path, path, pattern, replacement)
    call = kernels.library(kernel, "GOLD448_CHECK_BOUNDS", root=root).call
    assert kernels.traps(lambda: call("gold448_x448", bytes(56), bytes(56), bytes(56)))
    if path.startswith("core/"):  # the ladder of both curves
        assert kernels.traps(lambda: call("gold448_x25519", bytes(32), bytes(32), bytes(32)))
