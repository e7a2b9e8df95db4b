"""Copies of the sources with leaks in them, to show that checkers see it."""

import buildsys
from support.montgomery import CURVES
from support.patching import copied_tree, patch

_LEAKS = {
    "branch": "if (secret[9] & 1) gold448_wipe(public_key, 32);",
    "index": "static const volatile uint8_t row[16] = {1}; public_key[0] = row[secret[9] & 15];",
    "division": "public_key[0] = (uint8_t)(1000003u / (secret[9] + 1u));",
    # On AVR and MSP430 only: both ways take the same cycles.
    "even branch": r"""
#ifdef __AVR__
    __asm__ volatile("sbrc %0, 0\n nop" : : "r"(secret[9]));
#else
    __asm__ volatile("bit #1, %0\n jz 1f\n jmp 2f\n1: jmp 2f\n2:" : : "r"((unsigned)secret[9]));
#endif
""",
    "copy": "volatile uint8_t copy = secret[9]; (void)copy;",
}
# In device/kernels/lanes: the file, a pattern and its replacement.
_CALL = r"\g<0> if (%s) { void gold448_wipe(void *, size_t); gold448_wipe(0, 0); }"
IN_LANES = {
    "branch in the ladder": ("ladder.h", r"previous = bit;", _CALL % "bit"),
    "branch in a batch": ("x448_many.c", r"previous = bit;", _CALL % "bit[1]"),
    "index in the comb": ("comb.c", r"(\(\*from\)\[coordinate\]\[i\]\[)group", r"\1index[0] >> 2"),
}
_WRAPPER = """
#include "../gold448.h"
#define gold448_{curve}_public honest_{curve}_public
{source}
#undef gold448_{curve}_public
void gold448_{curve}_public(uint8_t public_key[{curve.size}], const uint8_t secret[{curve.size}])
{{
    {leak}
    honest_{curve}_public(public_key, secret);
}}
"""


def variant(leak, root):
    """The shipped build of a copy in `root`, with the leak in each curve's `_public`.

    Its results are still right.
    """
    copied_tree(root)
    for curve in CURVES:
        path = root / f"device/core/xdh/{curve}.c"
        path.write_text(_WRAPPER.format(curve=curve, source=path.read_text(), leak=_LEAKS[leak]))
    return buildsys.Variant(root=root)


def in_lanes(leaks, root):
    """A copy in `root` with these leaks in the vector kernels' shared code."""
    copied_tree(root)
    for path, *change in map(IN_LANES.get, leaks):
        patch(root, f"kernels/lanes/{path}", *change)
    return root
