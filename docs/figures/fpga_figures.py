"""Measures the exported cores, and rewrites the tables of fpga.md.

`fpga_figures.py cycles`, `area` or `ecp5` rewrites only that one.
"""

from __future__ import annotations

import functools
import sys
import tempfile
import textwrap
from pathlib import Path

from fpga import cells, ecp5
from fpga.forms import FORMS
from gold448.bench import device
from gold448.bench.published import DESIGNS, Design
from gold448.firmware.export import export_fpga
from pages import DOCS, README, Table, replace, rewrite

MODULES = {(form.size.name, form.protected): form.module for form in FORMS}
ROUTED = "small", "medium"


def title(size: str, protected: bool) -> str:
    return size.title() + ", protected" * protected


def paper_ms(design: Design) -> float:
    return design.cycles / design.mhz / 1000


@functools.cache
def cycles(size: str, protected: bool) -> int:
    """What the core's own counter says in the sim. `bench` checks the answer."""
    row = device.run(f"sim:board=fpga-{size}", hardened=protected).operations["x448"]
    assert isinstance(row, device.CoreRow) and row.core_cycles
    return row.core_cycles


def cycles_table(_: Path) -> Table:
    rows = [["Core", "Cycles", "Paper's cycles", "Ratio", "Paper's time", "Clock that ties it"]]
    for form, design in DESIGNS.items():
        ours = cycles(*form)
        counts = f"{ours:,}", f"{design.cycles:,} ({design.name})", f"{design.cycles / ours:.2f}"
        time = f"{paper_ms(design):.2f} ms at {design.mhz} MHz"
        rows.append([title(*form), *counts, time, f"{design.mhz * ours / design.cycles:.1f} MHz"])
    return rows


def headline() -> str:
    plain = [form for form in DESIGNS if not form[1]]
    counts = "{:,}, {:,} and {:,}".format(*(cycles(*form) for form in plain))
    ratios = "{:.1f}, {:.1f} and {:.1f}".format(*(DESIGNS[f].cycles / cycles(*f) for f in plain))
    text = (
        f"In simulation, the small, medium and large [FPGA cores](docs/fpga.md) take {counts} "
        f"cycles for X448. Those of Bisheh-Niasar et al. take {ratios} times as many, "
        "at higher clocks than ours have reached."
    )
    return textwrap.fill(text, 110) + "\n"


def area_table(export: Path) -> Table:
    rows = [["Core", "DSPs", "LUTs", "Flip-flops", "Block RAMs"]]
    for (size, protected), design in DESIGNS.items():
        verilog = export / f"verilog/{MODULES[size, protected]}.v"
        paper = design.dsps, design.luts, design.flip_flops, design.brams
        pairs = zip(cells.area(cells.cells(verilog)), paper, strict=True)
        rows.append([title(size, protected), *(f"{a:,g} / {b:,}" for a, b in pairs)])
    return rows


def ecp5_table(export: Path) -> Table:
    resources = {"Multipliers": "MULT18X18D", "LUT4s": "TRELLIS_COMB", "Block RAMs": "DP16KD"}
    rows = [["Size", "Clock reached", "PLL", "X448", "Protected", *resources]]
    for size in ROUTED:
        routed = ecp5.route(export, size)
        plain, protected = (cycles(size, form) / routed.pll_mhz / 1000 for form in (False, True))
        if size == "small" and plain >= (limit := paper_ms(DESIGNS[size, False])):
            raise SystemExit(f"the small core takes {plain:.2f} ms, and the paper's {limit:.2f}")
        clocks = f"{routed.reached_mhz:.1f} MHz", f"{routed.pll_mhz:.0f} MHz"
        used = (f"{routed.used[cell]:,}" for cell in resources.values())
        rows.append([size.title(), *clocks, f"{plain:.2f} ms", f"{protected:.2f} ms", *used])
    return rows


TABLES = {"cycles": cycles_table, "area": area_table, "ecp5": ecp5_table}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        export_fpga(Path(scratch))
        for part in sys.argv[1:] or TABLES:
            table = TABLES[part](Path(scratch))
            rewrite(DOCS / "fpga.md", part, table)
            print(*(" | ".join(row) for row in table), sep="\n", end="\n\n", flush=True)
            if part == "cycles":
                replace(README, "fpga-headline", headline())
