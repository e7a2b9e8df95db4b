"""Valgrind cannot run AVX-512, so MemorySanitizer checks the IFMA kernel: with its real
instructions where the processor has them, and otherwise with the plain C version of those."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import buildsys
from support import kernels, needs
from support.campaigns import sampled
from support.planted import IN_LANES, in_lanes

pytestmark = pytest.mark.slow

DRIVER = Path(__file__).with_name("undefined_secrets.c")
# Passing a secret to a function is no leak, so newer compilers' eager checks stay off.
FLAGS = ("-fsanitize=memory", "-mllvm", "-msan-eager-checks=0", "-Wno-unused-command-line-argument")


def sanitize(root=buildsys.ROOT):
    needs.program("clang")
    variant = kernels.variant("ifma", "GOLD448_MSAN", root=root)
    flags = (*FLAGS, *["-march=native"] * kernels.runs_here("ifma"))
    variant = replace(variant, compiler="clang", optimize="-O2", flags=flags)
    # Older runtimes clash with a kernel that randomises many address bits.
    command = [needs.program("setarch"), "-R", buildsys.host_program([DRIVER], variant)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_nothing_depends_on_a_secret():
    done = sanitize()
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("leak", sampled(IN_LANES, "branch in a batch", "index in the comb"))
def test_a_planted_leak_is_caught(leak, tmp_path):
    done = sanitize(in_lanes([leak], tmp_path))
    assert done.returncode != 0
    assert "use-of-uninitialized-value" in done.stderr
