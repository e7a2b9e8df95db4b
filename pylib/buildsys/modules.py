"""Builds the cffi modules."""

import sys
import sysconfig
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from gold448.backends.host_kernels import BASELINE, HOST_KERNELS, HostKernel
from native import binding

from . import toolchain, windows
from .common import BuildError, cached, digest, ordered
from .library import host_objects
from .toolchain import SHIPPED, Toolchain, Variant


def extensions() -> dict[str, Path]:
    """The modules that ship for this architecture, by their file names."""
    x86 = toolchain.host_target()[0].startswith("x86_64")
    kernels = [kernel for kernel in HOST_KERNELS if x86 or not kernel.features]
    built = [extension(shipped_variant(kernel), kernel.module) for kernel in kernels]
    return {path.name: path for path in built}


def shipped_variant(kernel: HostKernel) -> Variant:
    """How a host kernel is compiled: for exactly the features that are checked before it runs."""
    cpu = [f"-mcpu=x86_64+{'+'.join(kernel.features)}"] if kernel.features else []
    return Variant(flags=(*cpu, *kernel.flags)).with_kernel(kernel.folder)


def extension(variant: Variant = SHIPPED, module: str = BASELINE.module) -> Path:
    """`gold448.<module>`, for every CPython from 3.11 on."""
    device, native = variant.root / "device", Path(binding.__file__).parent
    headers = [device / "core/gold448.h", device / "host/prepared.h", native / "glue.h"]
    sources = ordered(native.glob("*.c"))
    return cffi_module(module, headers, variant, lambda tools: host_objects(tools, sources))


def cffi_module(
    module: str,
    headers: list[Path],
    variant: Variant,
    objects: Callable[[Toolchain], list[Path]],
    declarations: str | None = None,
) -> Path:
    """`gold448.<module>`, which exposes `declarations`, or else everything in `headers`."""
    for_windows = windows.python()
    python = for_windows / "include" if for_windows else Path(sysconfig.get_path("include"))
    if not (python / "Python.h").exists():
        raise BuildError(f"{python} lacks Python.h; install Python's headers (Debian: python3-dev)")
    key = digest(module, *headers, declarations or "", Path(binding.__file__), version("cffi"))
    name = module.rpartition(".")[2]
    source = cached(
        f"{name}.c", key, lambda output: binding.emit(module, headers, output, declarations)
    )

    hidden = (*variant.flags, "-fvisibility=hidden")
    tools = toolchain.host(replace(variant, flags=hidden))
    # Debian's pyconfig.h refers to a file in the folder above. cffi's warnings are not ours.
    glue_flags = (*hidden, "-w", "-idirafter", str(python.parent))
    defines = ["Py_LIMITED_API=0x030B0000", *(windows.PYTHON_DEFINES if for_windows else ())]
    glue = toolchain.host(replace(variant, flags=glue_flags)).compile(
        [source], [*(header.parent for header in headers), python], defines
    )
    if for_windows:
        inputs = [*glue, *objects(tools), for_windows / "libs/python3.lib"]
        return windows.link(f"{name}.pyd", inputs)
    unresolved = ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else []
    return tools.link(f"{name}.abi3.so", ["-shared", *unresolved, *glue, *objects(tools)])
