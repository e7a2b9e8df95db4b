"""Compilers and their flags, for the host and for each processor."""

import functools
import os
import platform
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from gold448.firmware import profiles

from . import windows
from .common import ROOT, BuildError, cached, digest, run, zig
from .object_key import object_key

_COMMON = ("-std=c11", "-g0", "-ffunction-sections", "-fdata-sections")
_WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Wvla", "-Werror")
_BARE = ("-ffreestanding", "-fomit-frame-pointer", "-fno-stack-protector", "-fno-unwind-tables")
# For each CPU: Zig's name for it with its features, and the others' name for its FPU.
_CPUS = {
    "cortex-m0": ("cortex_m0", None),
    "cortex-m4": ("cortex_m4+vfp4d16sp", "fpv4-sp-d16"),
    "cortex-m33": ("cortex_m33+dsp+fp_armv8d16sp", "fpv5-sp-d16"),
}


@dataclass(frozen=True)
class Variant:
    """How to build. The defaults give what ships for the host, and the fast profile."""

    compiler: Literal["zig", "gcc", "clang"] = "zig"
    optimize: str | None = None  # -O3 on the host, -O2 on Cortex-M, -Os on AVR and MSP430
    defines: tuple[str, ...] = ()  # NAME or NAME=VALUE
    flags: tuple[str, ...] = ()  # for the compiler; on the host, for the linker too
    root: Path = ROOT  # holds device/ and, for firmware, proto/

    def with_kernel(self, folder: str) -> "Variant":
        """This variant with a kernel of device/kernels, whatever the compiler's macros select."""
        header = f'GOLD448_KERNEL_HEADER="../kernels/{folder}/kernel.h"'
        return replace(self, defines=(*self.defines, header))

    def with_profile(self, name: str) -> "Variant":
        """This variant in one of the device's profiles, at its own level if it has one."""
        profile = profiles.PROFILES[name]
        if profile.macro is None:  # The default one, whose level is the processor's.
            return self
        defines = (*self.defines, profile.macro)
        return replace(self, optimize=self.optimize or profile.optimize, defines=defines)

    @property
    def profile(self) -> str:
        """The name of the profile that its macros select."""
        selected = (each for each in profiles.PROFILES.values() if each.macro in self.defines)
        return next(selected, profiles.FAST).name


SHIPPED = Variant()
SMALL_CACHE = SHIPPED.with_profile(profiles.SMALL_CACHE.name)
COMPACT = SHIPPED.with_profile(profiles.COMPACT.name)


@dataclass(frozen=True)
class Toolchain:
    """A variant's commands for one target. Each starts with the program."""

    variant: Variant
    compiler: tuple[str, ...]
    linker: tuple[str, ...]

    def compile(
        self, sources: Sequence[Path], includes: Sequence[Path], defines: Sequence[str] = ()
    ) -> list[Path]:
        """One object for each source, compiled in parallel."""
        preprocessor = [f"-I{path}" for path in includes]
        preprocessor += [f"-D{name}" for name in (*self.variant.defines, *defines)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(lambda source: self._object(source, preprocessor), sources))

    def expand(self, header: Path) -> str:
        """A header's preprocessed text, with its macros and the paths of what it includes."""
        defines = (f"-D{name}" for name in self.variant.defines)
        text = os.fsdecode(run([*self.compiler, *defines, "-E", "-dD", header]))
        return text.replace("\\\\", "/")  # Windows' separator, as a C string has it.

    def link(self, name: str, inputs: Sequence[str | Path]) -> Path:
        """Link files (as paths) and flags (as strings)."""
        key = digest(name, *_identity(self.linker), *inputs)
        return cached(name, key, lambda output: run([*self.linker, *inputs, "-o", output]))

    def for_size(self) -> "Toolchain":
        """For code whose speed hardly matters. Zig's is optimised as a whole when it is linked."""
        if self.variant.compiler != "zig":
            return self
        return replace(self, compiler=(*self.compiler, "-Xclang", "-Oz", "-flto"))

    def _object(self, source: Path, preprocessor: list[str]) -> Path:
        command = [*self.compiler, *preprocessor, str(source)]
        key = object_key(source, command, _identity(self.compiler), self.variant.root / "device")
        return cached(f"{source.stem}.o", key, lambda output: run([*command, "-c", "-o", output]))


def host(variant: Variant) -> Toolchain:
    """For the wheel's architecture, with no instruction beyond its baseline."""
    target = host_target()[0]
    driver: tuple[str, ...] = (variant.compiler,)
    if variant.compiler == "zig":
        driver = (zig(), "cc", "-target", target)
    flags = (*_wheel_flags(variant, target.partition("-")[0]), *variant.flags)
    return Toolchain(variant, (*driver, *flags), (*driver, "-O2", *variant.flags))


def bare_linux(variant: Variant, machine: str) -> Toolchain:
    """Compiles as a wheel for `machine` is compiled, but links no C library."""
    driver = (zig(), "cc", "-target", f"{machine}-linux-gnu.2.17")
    flags = (*_wheel_flags(variant, machine), "-fno-stack-protector", *variant.flags)
    return Toolchain(variant, (*driver, *flags), (zig(), "ld.lld", "-static"))


def cortex_m(variant: Variant, cpu: str) -> Toolchain:
    """For bare metal: no C library and no compiler runtime, so neither can hide a branch."""
    if cpu not in _CPUS:
        raise BuildError(f"unknown cpu {cpu!r}; the build knows {', '.join(_CPUS)}")
    zig_cpu, fpu = _CPUS[cpu]
    floats = ("-mfloat-abi=hard", f"-mfpu={fpu}") if fpu else ("-mfloat-abi=soft",)
    machine = (f"-mcpu={cpu}", "-mthumb", *floats)
    driver: tuple[str, ...]
    linker: tuple[str, ...]
    if variant.compiler == "zig":
        abi = "eabihf" if fpu else "eabi"
        driver = (zig(), "cc", "-target", f"thumb-freestanding-{abi}", f"-mcpu={zig_cpu}")
        linker = (zig(), "ld.lld")
    elif variant.compiler == "clang":
        driver = ("clang", "--target=arm-none-eabi", *machine)
        linker = (zig(), "ld.lld")
    else:
        driver = ("arm-none-eabi-gcc", *machine)
        linker = ("arm-none-eabi-ld",)
    return _bare_metal("cortex-m", variant, driver, linker)


def avr(variant: Variant, cpu: str = "atmega2560") -> Toolchain:
    """For an AVR with a multiplier, by the name that -mmcu takes. As bare as `cortex_m`."""
    machine = f"-mmcu={cpu}"
    linker = (zig(), "ld.lld", f"--plugin-opt=mcpu={cpu}")
    if variant.compiler == "gcc":  # It has __flash only in GNU C.
        gnu = replace(variant, flags=("-std=gnu11", *variant.flags))
        return _bare_metal("avr", gnu, ("avr-gcc", machine), linker)
    driver = (zig(), "cc", "-target", "avr-freestanding", f"-mcpu={cpu}", machine)
    # Debian's clang would otherwise warn that it links no library, even when it only compiles.
    system = ("clang", "--target=avr", machine, "-Wno-avr-rtlib-linking-quirks")
    return _bare_metal("avr", variant, driver if variant.compiler == "zig" else system, linker)


def msp430(variant: Variant, cpu: str = "msp430f1611") -> Toolchain:
    """For the original MSP430 instruction set, which every `cpu` runs. As bare as `cortex_m`."""
    if variant.compiler == "gcc":
        raise BuildError(f"the build has no gcc for the {cpu}; choose zig or clang")
    chip = f"-D__{cpu.upper()}__"  # What -mmcu defines, and Zig does not.
    driver = (zig(), "cc", "-target", "msp430-freestanding", "-mcpu=msp430", chip)
    system = ("clang", "--target=msp430", chip)
    linker = (zig(), "ld.lld")
    return _bare_metal("msp430", variant, driver if variant.compiler == "zig" else system, linker)


# By the name of the processor's folder in device/boards.
PROCESSORS: dict[str, Callable[..., Toolchain]] = {
    "avr": avr,
    "cortex-m": cortex_m,
    "msp430": msp430,
}


def host_target() -> tuple[str, str]:
    """Zig's target for the wheel, and the platform tag that it earns."""
    if windows.python():
        return windows.TARGET
    machine = platform.machine()
    if sys.platform == "linux" and machine in ("x86_64", "aarch64"):
        if platform.libc_ver()[0] == "glibc":
            return f"{machine}-linux-gnu.2.17", f"manylinux_2_17_{machine}"
        return f"{machine}-linux-musl", f"musllinux_1_2_{machine}"
    if platform.system() == "Darwin":
        return f"{machine.replace('arm64', 'aarch64')}-macos.11.0", f"macosx_11_0_{machine}"
    raise BuildError(
        f"cannot build on {sys.platform} {machine}: use Linux or macOS on x86-64 or AArch64, "
        "or Windows"
    )


def _bare_metal(
    processor: str, variant: Variant, driver: Sequence[str], linker: Sequence[str]
) -> Toolchain:
    flags = _flags(variant, "-O2" if processor == "cortex-m" else "-Os")
    compiler = (*driver, *flags, *_BARE, *variant.flags)
    return Toolchain(variant, compiler, (*linker, "--gc-sections"))


def _wheel_flags(variant: Variant, machine: str) -> tuple[str, ...]:
    # Unlike gcc and clang, Zig keeps a frame pointer, and x86-64's products need the register.
    registers = ["-fomit-frame-pointer"] if machine == "x86_64" else []
    return (*_flags(variant, "-O3"), "-fPIC", *registers)


def _flags(variant: Variant, default_level: str) -> tuple[str, ...]:
    level = variant.optimize or default_level
    flags = (level, *_COMMON, *_WARNINGS)
    if variant.compiler != "zig":
        return flags
    # Left alone, Zig turns -O1 and -O3 into -O2, defines NDEBUG, and adds a sanitizer at -O0.
    return (*flags, "-Xclang", level, "-UNDEBUG", "-fno-sanitize=undefined")


def _identity(command: tuple[str, ...]) -> tuple[str, ...]:
    """The command with the program's version for its path, which differs between environments."""
    return (_version(command[0]), *command[1:])


@functools.cache
def _version(program: str) -> str:
    return run([program, "version" if Path(program).stem == "zig" else "--version"]).decode()
