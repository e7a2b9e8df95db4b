"""On targets that no test runs, wipe_vectors.h's assembly is read instead."""

import re

import pytest

import buildsys
from support.building import quietly

SOURCE = """
#include "common/wipe_vectors.h"
void wipe(void)
{
#ifdef KERNEL_WIPES_HARDWARE
    wipe_hardware();
#endif
}
"""
X86_64, AARCH64 = "--target=x86_64-linux", "--target=aarch64-linux"
# For each target, how many registers are cleared, and how many of those the caller gets back.
TARGETS = {
    f"{X86_64} -masm=intel": (16, 0),
    f"{X86_64} -mavx512f": (32 + 8, 0),
    f"{X86_64} -mgeneral-regs-only": (0, 0),
    f"{X86_64} -U__GNUC__": (0, 0),
    "--target=x86_64-windows-gnu -mavx2": (16, 10),
    "--target=i686-linux -march=skylake-avx512": (8 + 8, 0),
    AARCH64: (32, 8),
    f"{AARCH64} -mgeneral-regs-only": (0, 0),
    "--target=armv7a-linux-gnueabihf -mfpu=neon": (0, 0),
}


@pytest.mark.parametrize("target", TARGETS)
def test_every_register_is_cleared_and_the_abi_is_kept(target, tmp_path):
    (tmp_path / "wipe.c").write_text(SOURCE)
    options = ["-O2", "-Wall", "-Wpedantic", f"-I{buildsys.ROOT}/device/core", "-S", "-o-"]
    code = quietly("clang", *target.split(), *options, tmp_path / "wipe.c")
    cleared = set(re.findall(r"\t(?:\w*xor\w+|movi)\t%?(\w+)", code))
    reloads = "".join(re.findall(r"\t(?:vmovaps.*\(%rsp\),|ldp).*", code))
    assert (len(cleared), len(re.findall(r"\b(?:xmm|d)\d+", reloads))) == TARGETS[target]
