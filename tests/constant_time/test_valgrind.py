"""On the host, Valgrind finds no branch or address that depends on a secret."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import buildsys
from buildsys import Variant
from buildsys.modules import shipped_variant
from support import kernels, needs, planted

pytestmark = pytest.mark.slow

SOURCES = [Path(__file__).with_name("undefined_secrets.c"), buildsys.ROOT / "pylib/native/memcpy.c"]
BUILDS = {
    f"{compiler}-{kernel}": Variant(compiler).with_kernel(kernel)
    for compiler in ("zig", "gcc", "clang")
    for kernel in kernels.PORTABLE
}
AVX2 = shipped_variant(kernels.VECTOR["avx2"])  # Valgrind cannot run AVX-512: see test_msan.py.
FOUND_A_LEAK = 99

with_avx2 = pytest.mark.skipif(not kernels.runs_here("avx2"), reason="this processor lacks AVX2")


def memcheck(variant):
    valgrind = Path(needs.program("valgrind"))
    if variant.compiler != "zig":
        needs.program(variant.compiler)
    header = f'MEMCHECK_H="{valgrind.resolve().parents[1]}/include/valgrind/memcheck.h"'
    flags = (*variant.flags, "-fvisibility=hidden")  # so that the objects are the modules' own
    variant = replace(variant, defines=(*variant.defines, header), flags=flags)
    program = buildsys.host_program(SOURCES, variant)
    command = [valgrind, "--quiet", f"--error-exitcode={FOUND_A_LEAK}", program]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=300)


@pytest.mark.parametrize("build", BUILDS)
def test_nothing_depends_on_a_secret(build):
    done = memcheck(BUILDS[build])
    assert done.returncode == 0, done.stderr


@with_avx2
def test_nothing_depends_on_a_secret_with_avx2():
    done = memcheck(AVX2)
    assert done.returncode == 0, done.stderr


@with_avx2
def test_leaks_planted_in_the_lanes_are_caught(tmp_path):
    done = memcheck(replace(AVX2, root=planted.in_lanes(planted.IN_LANES, tmp_path)))
    assert done.returncode == FOUND_A_LEAK, done.stderr
    report = r"== (Conditional jump|Use of uninitialised).*\n.* at \w+: (\w+)"
    assert set(re.findall(report, done.stderr)) == {
        ("Conditional jump", "gold448_ladder"),
        ("Conditional jump", "gold448_x25519_ladder"),
        ("Conditional jump", "agree_in_lanes"),
        ("Use of uninitialised", "lookup"),
    }


@pytest.mark.parametrize(
    ("leak", "complaint"),
    [("branch", "Conditional jump or move depends on"), ("index", "Use of uninitialised value")],
)
def test_a_planted_leak_is_caught(leak, complaint, tmp_path):
    done = memcheck(planted.variant(leak, tmp_path))
    assert done.returncode == FOUND_A_LEAK, done.stderr
    assert complaint in done.stderr
    assert "gold448_x448_public" in done.stderr
    assert "gold448_x25519_public" in done.stderr
