"""On the host, Valgrind finds no branch or address that depends on a secret."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import buildsys
from buildsys import Variant
from support import kernels, needs, planted

pytestmark = pytest.mark.slow

DRIVER = Path(__file__).with_name("undefined_secrets.c")
BUILDS = {
    f"{compiler}-{kernel}": Variant(compiler).with_kernel(kernel)
    for compiler in ("zig", "gcc", "clang")
    for kernel in kernels.ON_THE_HOST
    if kernel not in kernels.VECTOR  # which test_msan.py checks
}
FOUND_A_LEAK = 99


def memcheck(variant):
    valgrind = Path(needs.program("valgrind"))
    if variant.compiler != "zig":
        needs.program(variant.compiler)
    # The extension's own flag, and Valgrind's headers, since Zig looks at none of the system's.
    flags = ("-fvisibility=hidden", f"-idirafter{valgrind.resolve().parents[1] / 'include'}")
    program = buildsys.host_program([DRIVER], replace(variant, flags=(*variant.flags, *flags)))
    command = [valgrind, "--quiet", f"--error-exitcode={FOUND_A_LEAK}", program]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=300)


@pytest.mark.parametrize("build", BUILDS)
def test_nothing_depends_on_a_secret(build):
    done = memcheck(BUILDS[build])
    assert done.returncode == 0, done.stderr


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
