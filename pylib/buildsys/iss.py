"""Builds the simulators of the AVR and the MSP430, as a cffi module of their own."""

import re
from pathlib import Path

from .common import ROOT, ordered
from .modules import cffi_module
from .toolchain import SHIPPED

SOURCES = ROOT / "pylib/native/iss"


def extension() -> Path:
    """`gold448.sim.iss._cores`."""
    header = SOURCES / "iss.h"
    text = re.sub(r"^#(?!define ISS_).*", "", header.read_text(encoding="utf-8"), flags=re.M)
    declarations = re.sub(r"^(?=\w+ iss_peripheral_)", 'extern "Python+C" ', text, flags=re.M)
    sources = ordered(SOURCES.glob("*.c"))
    return cffi_module(
        "sim.iss._cores", [header], SHIPPED, lambda tools: tools.compile(sources, []), declarations
    )
