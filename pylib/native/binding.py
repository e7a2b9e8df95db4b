"""Derives the cffi module's C source from gold448.h, so that the two cannot drift apart."""

import contextlib
import io
import re
from pathlib import Path

import cffi


def emit(header: Path, output: Path) -> None:
    """Write the source of `gold448._native`, which exposes everything in `header`."""
    ffi = cffi.FFI()
    ffi.cdef(_declarations(header.read_text(encoding="utf-8")))
    ffi.set_source("gold448._native", f'#include "{header.name}"')
    with contextlib.redirect_stdout(io.StringIO()):
        ffi.emit_c_code(str(output))


def _declarations(header: str) -> str:
    """The header as cffi reads it: the compiler fills in constants, and structs stay opaque."""
    text = re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.DOTALL)
    constants = re.findall(r"^#define (\w+) +\S", text, flags=re.MULTILINE)
    text = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
    text = re.sub(r"struct \{.*?\}", "struct { ...; }", text, flags=re.DOTALL)
    return "".join(f"#define {name} ...\n" for name in constants) + text
