"""Chooses the build of the C library for this CPU, once, at import."""

from __future__ import annotations

import functools
import os
import warnings
from importlib import import_module
from typing import Any

from gold448.algorithms import either
from gold448.backends.host_kernels import BASELINE, FEATURES, HOST_KERNELS, HostKernel
from gold448.errors import DeviceError, InputError

_UNSET = "unset it to get the fastest kernel that works on this processor"


def setting(kernel: HostKernel) -> str:
    """The kernel's name in GOLD448_KERNEL, and in `bench`."""
    return kernel.setting or kernel.folder


def _load(kernel: HostKernel) -> Any:
    return import_module(f"gold448.{kernel.module}")


def cpu_features() -> int:
    """This processor's bits, as `host_kernels.FEATURES` numbers them."""
    baseline = _load(BASELINE)
    registers = baseline.ffi.new("uint32_t[3]")
    baseline.lib.gold448_cpu_features(registers)
    return sum(register << 32 * i for i, register in enumerate(registers))


def runnable() -> list[HostKernel]:
    """The kernels for this processor. Even loading another may run instructions that it lacks."""
    cpu = cpu_features()
    return [kernel for kernel in HOST_KERNELS if kernel.runs_on(cpu)]


def _defect(kernel: HostKernel) -> str | None:
    """Why a kernel that this processor can run must not be used."""
    if kernel is BASELINE:
        return None
    from gold448.backends import selftest

    try:
        module = _load(kernel)
    except ImportError as error:
        return f"cannot be loaded ({error})"
    wrong = selftest.single_calls(module.ffi, module.lib)
    return wrong and f"failed its self-test of {wrong}"


def _fastest() -> HostKernel:
    refused = {}
    for kernel in runnable():
        if not (defect := _defect(kernel)):
            break
        refused[kernel] = defect
    for each, defect in refused.items():
        _warn(each, defect, f"the {kernel.title} one", kernel)
    return kernel


def _named(wanted: str) -> HostKernel:
    """Exactly the kernel that was asked for: another in its place would mislead."""
    given, known = f"GOLD448_KERNEL is {wanted!r}", {setting(each): each for each in HOST_KERNELS}
    if wanted not in known:
        raise InputError(f"{given}, but it must be {either(map(repr, ['auto', *known]))}", _UNSET)
    kernel, cpu = known[wanted], cpu_features()
    if lacking := [name for name in kernel.features if FEATURES[name] & ~cpu]:
        raise InputError(
            f"{given}, but this processor or its system lacks what that kernel needs: "
            + ", ".join(lacking),
            f"{_UNSET}, or set it to {either(repr(setting(each)) for each in runnable())}",
        )
    if defect := _defect(kernel):
        raise DeviceError(f"{given}, but that kernel {defect}", _UNSET, "please report this")
    return kernel


def _warn(kernel: HostKernel, defect: str, instead: str, sound: HostKernel) -> None:
    warnings.warn(
        f"gold448's {kernel.title} kernel {defect}, so gold448 uses {instead}. Please report this; "
        f"GOLD448_KERNEL={setting(sound)} avoids the warning",
        RuntimeWarning,
        stacklevel=2,
    )


_wanted = os.environ.get("GOLD448_KERNEL") or "auto"
_chosen = _fastest() if _wanted == "auto" else _named(_wanted)
ffi, lib = _load(_chosen).ffi, _load(_chosen).lib
NAME: str = ffi.string(lib.gold448_kernel_name()).decode()


@functools.cache
def batches_are_sound() -> bool:
    """Test the batch code on its first use, so that other programs do not pay for that."""
    if _chosen is BASELINE:
        return True
    from gold448.backends import selftest

    if wrong := selftest.batches(ffi, lib):
        _warn(_chosen, f"failed its self-test of {wrong}", "single calls", BASELINE)
    return not wrong
