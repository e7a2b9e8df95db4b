"""The table of the vector kernels' combs; kernels/lanes/comb.c explains them."""

from __future__ import annotations

from collections.abc import Sequence

from . import tables

_LANES, _WORDS = 4, 7
# A sixth tooth doubles the scan and the table, and saves four additions of 23.
COMBS = tables.Combs(rows=19, teeth=6, spacing=_LANES)


def header() -> str:
    """The text of comb_table.h."""
    return f"""\
#ifndef GOLD448_LANES_COMB_TABLE_H
#define GOLD448_LANES_COMB_TABLE_H

#include "../../core/edwards/scalar.h"
#include "vector.h"

#define LANE_COMBS {COMBS.rows}
#define LANE_COMB_TEETH {COMBS.teeth}
#define LANE_COMB_GROUPS {COMBS.entries // _LANES}

/* By coordinate of a table_entry, by its 64-bit word, and then by entry, in groups of four. */
typedef vec lane_comb_row[3][{_WORDS}][LANE_COMB_GROUPS];

extern const scalar gold448_lane_comb_offset;
extern const lane_comb_row gold448_lane_comb_table[LANE_COMBS];

#endif
"""


def _word(numbers: Sequence[int], i: int) -> str:
    words = [f"{number >> 64 * i & (1 << 64) - 1:#018x}" for number in numbers]
    groups = (",".join(words[at : at + _LANES]) for at in range(0, len(words), _LANES))
    return "{" + ",\n ".join(f"{{{group}}}" for group in groups) + "},\n"


def _row(entries: Sequence[tables.Entry]) -> str:
    by_coordinate = zip(*entries, strict=True)
    texts = ("".join(_word(numbers, i) for i in range(_WORDS)) for numbers in by_coordinate)
    return "{" + "".join(f"{{\n{text}}}," for text in texts) + "},\n"


def table() -> str:
    """The text of comb_table.c."""
    return f"""\
#include "../../core/config.h"

#ifdef GOLD448_KERNEL_LANES

#include "comb_table.h"

const scalar gold448_lane_comb_offset = {tables.comb_offset(COMBS)};

const lane_comb_row gold448_lane_comb_table[LANE_COMBS] = {{
{"".join(map(_row, tables.comb_entries(COMBS)))}}};

#endif
"""
