"""The suites and levels that a run can choose. It imports no suite, so that --help is quick."""

from __future__ import annotations

from typing import NamedTuple

# Modules of `suites`, in the order that they run. Kernels come first: a fault there would also
# fail later suites, which cannot say where it is.
SUITE_NAMES = (
    *("kernels", "rfc", "acvp", "edges", "rare", "hardened"),
    *("protocol", "random", "timing", "store"),
)


class Level(NamedTuple):
    """How much of each open-ended kind of test to do."""

    examples: int  # for each Hypothesis property, and of each kind of patterned input
    operands: int  # for the field square; each other routine has a share of that
    secrets: int  # for each timed operation
    rounds: int  # of RFC 7748's iterated key agreement
    idle_seconds: float = 1  # the longest idle timeout that is waited for


LEVELS = {
    "quick": Level(examples=4, operands=100, secrets=2, rounds=1),
    "default": Level(examples=20, operands=1500, secrets=8, rounds=1),
    "long": Level(examples=200, operands=15000, secrets=32, rounds=1000, idle_seconds=120),
}
LEVEL_NAMES = tuple(LEVELS)
