"""The portable kernel on other processors, and one wheel for every x86-64."""

import platform
import re
import subprocess
import sys

import pytest

import buildsys
from cross.qemu_library import CPUS, QemuLibrary
from support import needs
from support.campaigns import sampled

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 Python")
USE_EVERYTHING = r"""
import re, sys, gold448
from gold448.backends import kernel, selftest
print(selftest.single_calls(kernel.ffi, kernel.lib), selftest.batches(kernel.ffi, kernel.lib))
print(kernel.NAME, *filter(re.compile(r"gold448._native_\w+").fullmatch, sys.modules))
"""


@pytest.mark.slow
@pytest.mark.parametrize("machine", sampled(CPUS, "aarch64"))
def test_the_portable_kernel(machine):
    """On x86-64 these tests run anyway, and test_bochs.py shows that the code needs no more."""
    needs.program(f"qemu-{machine}")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "cross.qemu_library"]
    command += [f"--machine={machine}", "-k", "portable64", "tests/device/kernels/test_field.py"]
    command += ["tests/device/core/test_library.py", "tests/device/core/test_scalar.py"]
    command += ["tests/device/core/test_agreement.py"]
    done = subprocess.run(command, cwd=buildsys.ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.campaign
def test_the_emulated_x86_refuses_avx():
    library = QemuLibrary("x86_64", buildsys.Variant(flags=("-mcpu=haswell",)))
    with pytest.raises(AssertionError, match="status -4"):  # SIGILL
        library.call("gold448_x448_public", bytes(56), bytes(56))
    library.close()


@on_x86
@pytest.mark.slow
@pytest.mark.parametrize(
    ("cpu", "chosen"),
    [
        ("Nehalem", "portable"),  # which has no AVX
        ("Haswell", "avx2 gold448._native_avx2"),
        ("Haswell,-xsave", "portable"),
    ],
)
def test_python_loads_only_what_the_processor_runs(cpu, chosen, monkeypatch):
    monkeypatch.delenv("GOLD448_KERNEL", raising=False)
    command = [needs.program("qemu-x86_64"), "-cpu", cpu, sys.executable, "-c", USE_EVERYTHING]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == f"None None\n{chosen}\n", done.stderr


@on_x86
def test_only_the_vector_modules_leave_the_baseline():
    def mnemonics(module):
        path = buildsys.ROOT / f"pylib/gold448/{module}.abi3.so"
        command = [needs.program("objdump"), "-d", "--no-show-raw-insn", path]
        return set(re.findall(r":\t(\w+)", subprocess.check_output(command, text=True)))

    # Every AVX instruction starts with v, and every mask instruction with k.
    newer = re.compile(r"[vk].*|mulx|ad[co]x|andn|rorx|s[ah][lr]x|bzhi|pdep|pext|popcnt|pshufb")
    assert list(filter(newer.fullmatch, mnemonics("_native"))) == []
    assert "vpmuldq" in filter(newer.fullmatch, mnemonics("_native_avx2"))
    assert "vpmadd52luq" in filter(newer.fullmatch, mnemonics("_native_ifma"))
