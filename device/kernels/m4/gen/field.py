"""field.S: the field routines, and the C functions of field.h around them.

The routines take pointers in r0-r3 and preserve no register. Formulas call them directly.
"""

from __future__ import annotations

from . import linear, multiply
from .backend import RESTORE, SAVE, assemble, file, function

PREFIX = "gold448_m4_"

ROUTINES = {
    "mul": ("r = a b (mod p), below 6 * 2^448. Needs a b < 2^926.", multiply.multiply),
    "sqr": ("r = a^2 (mod p), below 6 * 2^448. Needs a^2 < 2^926.", multiply.square),
    "add": ("r = a + b", linear.add),
    "sub": ("r = a + 64 p - b. Needs b <= 64 p.", linear.subtract),
    "twice_sub": ("r = 2 a + 64 p - b. Needs b <= 64 p.", lambda: linear.subtract(times=2)),
    "pair": ("(s, d) = a + 32 p +- b. Needs b <= 32 p.", linear.pair),
    "pair_and_choose": (
        "On a..f at r0: (c, d) = c + 32 p +- d, then (e, f) = r1 ? (c, d) : (a, b).",
        linear.pair_and_choose,
    ),
    "doubling_factors": (
        "(a, b) = (a + 39081 (a - b), a - b) (mod p). Needs b <= 32 p.",
        linear.doubling_factors,
    ),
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


def source() -> str:
    """The text of field.S."""
    functions = [
        function(PREFIX + name, f"{comment}\nPreserves no register.", assemble(build()))
        for name, (comment, build) in ROUTINES.items()
    ]
    functions += [
        function(f"gold448_fe_{name}", "See field.h.", [SAVE, f"bl {PREFIX}{name}", RESTORE])
        for name in ("mul", "sqr", "add", "sub")
    ]
    return file([*functions, function("gold448_fe_sqr_times", "See field.h.", _SQUARE_TIMES)])
