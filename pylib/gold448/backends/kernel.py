"""Chooses the build of the C library for this CPU, once, at import."""

from __future__ import annotations

import functools
import os
import warnings
from importlib import import_module
from typing import Any

import gold448._native as _native
from gold448.backends import selftest
from gold448.errors import InputError


def _choose() -> Any:
    wanted = os.environ.get("GOLD448_KERNEL") or "auto"
    if wanted not in ("auto", "portable"):
        raise InputError(
            f"GOLD448_KERNEL is {wanted!r}, which is neither 'auto' nor 'portable'",
            "unset it to get the fastest kernel that this processor can run",
        )
    # Even loading the other module may run instructions that this CPU lacks.
    if wanted == "portable" or not _native.lib.gold448_cpu_has_ifma():
        return _native
    try:
        module = import_module("gold448._native_ifma")
    except ImportError as error:
        _refuse(f"cannot be loaded ({error})", "the portable one")
        return _native
    if wrong := selftest.single_calls(module.ffi, module.lib):
        _refuse(f"failed its self-test of {wrong}", "the portable one")
        return _native
    return module


def _refuse(reason: str, instead: str) -> None:
    warnings.warn(
        f"gold448's IFMA kernel {reason}, so gold448 uses {instead}. Please report this; "
        "GOLD448_KERNEL=portable avoids the warning",
        RuntimeWarning,
        stacklevel=2,
    )


_module = _choose()
ffi, lib = _module.ffi, _module.lib
NAME: str = ffi.string(lib.gold448_kernel_name()).decode()


@functools.cache
def batches_are_sound() -> bool:
    """Test the batch code on its first use, so that other programs do not pay for that."""
    wrong = None if _module is _native else selftest.batches(ffi, lib)
    if wrong:
        _refuse(f"failed its self-test of {wrong}", "single calls")
    return not wrong
