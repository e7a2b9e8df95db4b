"""Computes tables.h and tables.c from the definitions of the curve and of Keccak."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gold448.algorithms import L448, P448

P, L = P448, L448
EDWARDS_D, TWIST_D = -39081, -39082
BASE_Y = int(
    "693f46716eb6bc248876203756c9c7624bea73736ca3984087789c1e"
    "05a0c2d73ad3ff1ce67c39c4fdbd132c4ed7c8ad9808795bf230fa14",
    16,
)


class Combs(NamedTuple):
    """See comb.c."""

    rows: int
    teeth: int
    spacing: int

    @property
    def entries(self) -> int:
        return 1 << (self.teeth - 1)


# Five teeth balance the cost of scanning a row against the number of additions. Twice the combs
# would double the table to save four doublings.
FAST, COMPACT = Combs(10, 5, 9), Combs(2, 3, 75)
NARROWEST_WINDOW, WIDEST_WINDOW = 3, 7

Point = tuple[int, int]
Entry = tuple[int, int, int]  # as table_entry in point.h


def _divide(a: int, b: int) -> int:
    return a * pow(b, -1, P) % P


def _add(p: Point, q: Point) -> Point:
    (x1, y1), (x2, y2) = p, q
    cross = TWIST_D * x1 * x2 * y1 * y2 % P
    return _divide(x1 * y2 + x2 * y1, 1 + cross), _divide(y1 * y2 + x1 * x2, 1 - cross)


def multiply(k: int, p: Point) -> Point:
    result = (0, 1)
    for bit in f"{k:b}":
        result = _add(result, result)
        if bit == "1":
            result = _add(result, p)
    return result


def twisted_base() -> Point:
    """Ed448's base point, whose x is even, through the 4-isogeny."""
    y = BASE_Y
    x = pow(_divide(1 - y * y, 1 - EDWARDS_D * y * y), (P + 1) // 4, P)
    x = P - x if x & 1 else x
    return _divide(2 * x * y, y * y - x * x), _divide(y * y + x * x, 2 - y * y - x * x)


def signed_sums(teeth: Sequence[Point]) -> list[Point]:
    """A comb's row. The bits of an index give the signs, and the top tooth is positive."""
    row = [teeth[-1]]
    for x, y in teeth[:-1]:
        row = [_add(entry, choice) for choice in ((-x % P, y), (x, y)) for entry in row]
    return row


def _comb_rows(combs: Combs) -> Iterator[list[Point]]:
    # A half for the signed digits, and a quarter for the way back to Ed448.
    teeth = [multiply(pow(8, -1, L), twisted_base())]
    while len(teeth) < combs.rows * combs.teeth:
        teeth.append(multiply(1 << combs.spacing, teeth[-1]))
    for at in range(0, len(teeth), combs.teeth):
        yield signed_sums(teeth[at : at + combs.teeth])


def base_multiples(count: int) -> Iterator[list[Entry]]:
    """The first odd multiples of B, and then those of [2^224] B."""
    for p in twisted_base(), multiply(1 << 224, twisted_base()):
        twice, row = _add(p, p), [p]
        while len(row) < count:
            row.append(_add(row[-1], twice))
        yield list(map(coordinates, row))


def keccak_rho() -> list[int]:
    """The rotation of lane x + 5*y (FIPS 202, algorithm 2)."""
    offsets, x, y = [0] * 25, 1, 0
    for t in range(24):
        offsets[x + 5 * y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def keccak_constants() -> list[int]:
    """The round constants (FIPS 202, algorithms 5 and 6)."""
    constants, register = [], 1
    for _ in range(24):
        constant = 0
        for j in range(7):
            constant |= (register & 1) << (2**j - 1)
            register = register << 1 ^ (0x171 if register & 0x80 else 0)
        constants.append(constant)
    return constants


def _words(value: int) -> str:
    return "{" + ",".join(f"{value >> 32 * i & 0xFFFFFFFF:#010x}" for i in range(14)) + "}"


def coordinates(p: Point) -> Entry:
    x, y = p
    return _divide(y + x, 2), _divide(y - x, 2), -TWIST_D * x * y % P


def comb_entries(combs: Combs) -> list[list[Entry]]:
    return [list(map(coordinates, row)) for row in _comb_rows(combs)]


def _entry(entry: Entry) -> str:
    return "  {" + ",\n   ".join(map(_words, entry)) + "},\n"


def comb_table(rows: Iterable[Iterable[Entry]]) -> str:
    """Its definition in C."""
    text = "".join(" {\n" + "".join(map(_entry, row)) + " },\n" for row in rows)
    return f"const table_entry gold448_comb_table[COMBS][COMB_ENTRIES] = {{\n{text}}};\n"


def by_profile(compact: str, fast: str) -> str:
    return f"#ifdef GOLD448_COMPACT\n{compact}#else\n{fast}#endif"


def _comb_shape(combs: Combs) -> str:
    names = "COMBS", "COMB_TEETH", "COMB_SPACING"
    return "".join(f"#define {name} {value}\n" for name, value in zip(names, combs, strict=True))


def comb_offset(combs: Combs) -> str:
    """The C initialiser of (2^n - 1) / 2 (mod L), where the combs cover n bits."""
    bits = combs.rows * combs.teeth * combs.spacing
    if not 449 <= bits <= 480:
        raise ValueError("the combs must cover a 448-bit scalar plus the offset, in 15 words")
    return f"{{{_words((2**bits - 1) * pow(2, -1, L) % L)}}}"


def _combs(combs: Combs) -> str:
    return (
        f"const scalar gold448_comb_offset = {comb_offset(combs)};\n"
        f"#ifndef KERNEL_HAS_SCAN\n{comb_table(comb_entries(combs))}#endif\n"
    )


def _multiples_row(row: Iterable[Entry]) -> str:
    """A narrower window takes the start of the row."""
    entries = list(map(_entry, row))
    text = "".join(entries[: 1 << (NARROWEST_WINDOW - 2)])
    for window in range(NARROWEST_WINDOW + 1, WIDEST_WINDOW + 1):
        more = "".join(entries[1 << (window - 3) : 1 << (window - 2)])
        text += f"#if BASE_WINDOW >= {window}\n{more}#endif\n"
    return f" {{\n{text} }},\n"


def header() -> str:
    """The text of tables.h."""
    return f"""\
#ifndef GOLD448_TABLES_H
#define GOLD448_TABLES_H

#include "point.h"

#ifndef KERNEL_HAS_TABLES

/* See comb.c. */
{by_profile(_comb_shape(COMPACT), _comb_shape(FAST))}
#define COMB_ENTRIES (1u << (COMB_TEETH - 1))
extern const scalar gold448_comb_offset;
extern const table_entry gold448_comb_table[COMBS][COMB_ENTRIES];

/* The odd multiples of B and of [2^224] B. */
#ifdef GOLD448_COMPACT
#define BASE_WINDOW {NARROWEST_WINDOW}
#else
#define BASE_WINDOW KERNEL_BASE_WINDOW
#endif
_Static_assert(BASE_WINDOW >= {NARROWEST_WINDOW} && BASE_WINDOW <= {WIDEST_WINDOW},
               "tables.c has no row for this window");
extern const table_entry gold448_base_multiples[2][1 << (BASE_WINDOW - 2)];

#define KECCAK_RHO {{{", ".join(map(str, keccak_rho()))}}}
extern const uint64_t gold448_keccak_constants[24];

#endif

#endif
"""


def source() -> str:
    """The text of tables.c."""
    multiples = "".join(map(_multiples_row, base_multiples(1 << (WIDEST_WINDOW - 2))))
    constants = "".join(f"  {constant:#018x},\n" for constant in keccak_constants())
    return f"""\
#include "tables.h"

#ifndef KERNEL_HAS_TABLES

{by_profile(_combs(COMPACT), _combs(FAST))}

const table_entry gold448_base_multiples[2][1 << (BASE_WINDOW - 2)] = {{
{multiples}}};

const uint64_t gold448_keccak_constants[24] = {{
{constants}}};

#endif
"""
