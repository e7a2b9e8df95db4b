"""Builds the ULX3S's bitstream as a user of the export does, and reads nextpnr's report."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

from buildsys.common import run


class Routed(NamedTuple):
    reached_mhz: float
    pll_mhz: float
    used: dict[str, int]


def route(export: Path, size: str) -> Routed:
    """Raises BuildError if the design misses the PLL's clock."""
    folder = export / "ulx3s"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # With no MAKEFLAGS, so that the settings of our own make do not reach it.
    run(["env", f"PATH={path}", "MAKEFLAGS=", "make", f"SIZE={size}"], folder)
    (bitstream,) = folder.glob(f"{size}-*.bit")
    report = json.loads(bitstream.with_suffix(".report").read_bytes())
    (clock,) = report["fmax"].values()
    used = {cell: count["used"] for cell, count in report["utilization"].items()}
    return Routed(clock["achieved"], clock["constraint"], used)
