"""What a build for Windows does differently, whether it runs there or on another system."""

import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path

from .common import BuildError, cached, digest, run, zig

TARGET = ("x86_64-windows-gnu", "win_amd64")
# Python's headers define it only for Microsoft's compiler, and else take pointers to be 4 bytes.
PYTHON_DEFINES = ("MS_WIN64",)

# `zig cc -shared` would first spend minutes on compiling MinGW's runtime, of which the modules need
# nothing. So the linker is called directly, with these few functions of the system.
_IMPORTS = {"ucrtbase": ("_assert", "calloc", "free", "memset"), "ntdll": ("__chkstk",)}
_LINKER_FLAGS = (
    "-dll",
    "-noentry",
    "-nodefaultlib",
    "-lldmingw",  # or it drops the unwind tables, without which Windows cannot walk the stack
    "-alternatename:___chkstk_ms=__chkstk",  # MinGW's name for the probe of a large frame
    "-Brepro",  # no time stamp
)


def python() -> Path | None:
    """The folder of the Windows Python to build for, or None in a build for another system."""
    if chosen := os.environ.get("GOLD448_WINDOWS_PYTHON"):
        folder = Path(chosen).resolve()
    elif sys.platform != "win32":
        return None
    elif (kind := sysconfig.get_platform()) != "win-amd64":  # The Python's, not the processor's.
        raise BuildError(
            f"cannot build for a {kind} Python: install Python for x64, which Windows 11 on Arm "
            "runs too"
        )
    else:
        folder = Path(sys.base_prefix)
    for name in "include/Python.h", "libs/python3.lib":
        if not (folder / name).is_file():
            raise BuildError(f"{folder} lacks {name}; it must hold a full Python for Windows")
    return folder


def link(
    name: str, inputs: Sequence[Path], imports: Mapping[str, Sequence[str]] = _IMPORTS
) -> Path:
    """A DLL of objects and libraries, which may call `imports`: functions, by their DLL's name."""
    libraries = [_import_library(dll, functions) for dll, functions in imports.items()]
    arguments: list[str | Path] = ["lld-link", *_LINKER_FLAGS, *inputs, *libraries]
    key = digest(name, *arguments)
    return cached(name, key, lambda output: run([zig(), *arguments, f"-out:{output}"]))


def _import_library(dll: str, functions: Sequence[str]) -> Path:
    text = "\n".join([f"LIBRARY {dll}.dll", "EXPORTS", *functions, ""])

    def make(output: Path) -> None:
        definition = output.with_suffix(".def")
        definition.write_text(text, encoding="ascii")
        run([zig(), "dlltool", "-m", "i386:x86-64", "-d", definition, "-l", output])

    return cached(f"{dll}.lib", digest(text), make)
