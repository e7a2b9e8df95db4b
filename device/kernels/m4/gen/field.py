"""field.S: the field routines, and the C functions of field.h around them.

The routines take pointers in r0-r3 and preserve no register. Formulas call them directly.
"""

from __future__ import annotations

from . import compact, linear, multiply
from .backend import RESTORE, SAVE, assemble, by_profile, file, function

PREFIX = "gold448_m4_"

CONTRACTS = {
    "mul": "r = a b (mod p), below 6 * 2^448. Needs a b < 2^926.",
    "sqr": "r = a^2 (mod p), below 6 * 2^448. Needs a^2 < 2^926.",
    "add": "r = a + b",
    "sub": "r = a + 64 p - b. Needs b <= 64 p.",
    "twice_sub": "r = 2 a + 64 p - b. Needs b <= 64 p.",
    "pair": "(s, d) = a + 32 p +- b. Needs b <= 32 p.",
    "pair_and_choose": "On a..f at r0: (c, d) = c + 32 p +- d, then (e, f) = r1 ? (c, d) : (a, b).",
    "choose": "On a..f at r0: (e, f) = r1 ? (c, d) : (a, b).",
    "doubling_factors": "(a, b) = (a + 39081 (a - b), a - b) (mod p). Needs b <= 32 p.",
    "add_scaled": "a += 39081 b",
}

_SQUARE_TIMES = [
    "push.w {r0, r2, r4-r11, lr}",
    "1:",
    f"bl {PREFIX}sqr",
    "ldr r0, [sp]",
    "ldr r2, [sp, #4]",
    "mov r1, r0",
    "subs r2, #1",
    "str r2, [sp, #4]",
    "bne 1b",
    "pop.w {r0, r2, r4-r11, pc}",
]


def _routines(**bodies: list[str]) -> list[str]:
    return [
        function(PREFIX + name, f"{CONTRACTS[name]}\nPreserves no register.", lines)
        for name, lines in bodies.items()
    ]


def source() -> str:
    """The text of field.S."""
    fast = _routines(
        mul=assemble(multiply.multiply()),
        sqr=assemble(multiply.square()),
        twice_sub=assemble(linear.subtract(times=2)),
        pair_and_choose=assemble(linear.pair_and_choose()),
        doubling_factors=assemble(linear.doubling_factors()),
    )
    small = _routines(
        mul=compact.multiply(),
        sqr=["mov r2, r1", f"b.w {PREFIX}mul"],
        choose=compact.choose(),
        add_scaled=compact.add_scaled(),
    )
    common = _routines(
        add=assemble(linear.add()), sub=assemble(linear.subtract()), pair=assemble(linear.pair())
    )
    entries = [
        function(f"gold448_fe_{name}", "See field.h.", [SAVE, f"bl {PREFIX}{name}", RESTORE])
        for name in ("mul", "sqr", "add", "sub")
    ]
    entries.append(function("gold448_fe_sqr_times", "See field.h.", _SQUARE_TIMES))
    return file([by_profile(small, fast), *common, *entries])
