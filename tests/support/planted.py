"""Copies of the sources with a leak in each curve's `_public`, to show that checkers see it."""

import buildsys
from support.montgomery import CURVES
from support.patching import copied_tree

_LEAKS = {
    "branch": "if (secret[9] & 1) gold448_wipe(public_key, 32);",
    "index": "static const volatile uint8_t table[256] = {1}; public_key[0] = table[secret[9]];",
    "division": "public_key[0] = (uint8_t)(1000003u / (secret[9] + 1u));",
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
    """The shipped build of a copy in `root`. Its results are still right."""
    copied_tree(root)
    for curve in CURVES:
        path = root / f"device/core/xdh/{curve}.c"
        path.write_text(_WRAPPER.format(curve=curve, source=path.read_text(), leak=_LEAKS[leak]))
    return buildsys.Variant(root=root)
