"""The choice of kernel at import, its self-test, and each kernel through Python."""

import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from buildsys import ROOT
from buildsys.toolchain import zig
from gold448.backends import kernel, selftest
from gold448.backends.host_kernels import FEATURES, HOST_KERNELS
from support import kernels
from support.emulated import vector_environment

KERNELS = {kernel.setting(each): each for each in HOST_KERNELS}
NAME = "from gold448.backends import kernel; print(kernel.NAME)"
COMMAND = "from gold448_cli.main import main; main(['keygen', '--help'])"
# Replaces one C function of a kernel's module by one that does nothing, and reports success.
PLANT = """
import types, gold448._native_{} as module
module.lib = types.SimpleNamespace(**{{n: getattr(module.lib, n) for n in dir(module.lib)}})
module.lib.gold448_{} = lambda *arguments: 0
"""
# Makes a feature one that no processor has.
WITHOUT = "from gold448.backends.host_kernels import FEATURES; FEATURES['{}'] = 1 << 96\n"
# Puts two more records before the baseline: one that this processor lacks, and one that it has.
TWO_MORE = """
import sys, gold448._native as module
from gold448.backends import host_kernels as known
sys.modules["gold448._native_new"] = module
known.FEATURES["absent"] = 1 << 96
known.HOST_KERNELS = (
    known.HostKernel("far", "_native_far", "far", features=("absent",)),
    known.HostKernel("lost", "_native_lost", "lost"),
    known.HostKernel("new", "_native_new", "new"),
    known.BASELINE,
)
from gold448.backends import kernel
print(kernel._chosen.folder)
"""


def python(environment, *arguments, status=0):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def choosing(setting, environment=os.environ):
    return {**environment, "GOLD448_KERNEL": setting}


def name_of(setting):
    """What a kernel calls itself in `everywhere`."""
    emulated = setting in kernels.VECTOR and not kernels.runs_here(setting)
    return f"{setting}-emulated" if emulated else setting


def run_batch_tests(environment, setting, *arguments, before=""):
    """The kernel is imported before pytest puts the checkout first on the path."""
    options = ["-q", "tests/pylib/keys/test_batches.py", *arguments]
    code = f"{before}\n{NAME}\nimport pytest; raise SystemExit(pytest.main({options}))"
    done = python(choosing(setting, environment), "-c", code)
    assert done.stdout.startswith(f"{name_of(setting)}\n")
    return done


@pytest.fixture(scope="module")
def everywhere(tmp_path_factory):
    return vector_environment(tmp_path_factory.mktemp("kernels"))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc/cpuinfo")
def test_the_choice_agrees_with_the_system():
    flags = Path("/proc/cpuinfo").read_text().split()
    expected = "ifma" if "avx512ifma" in flags else "avx2" if "avx2" in flags else "portable"
    done = python(choosing(""), "-c", NAME)
    assert (done.stdout, done.stderr) == (f"{expected}\n", "")


@pytest.mark.parametrize(
    ("setting", "chosen", "warnings"),
    [
        ("auto", "new", [("lost", "cannot be loaded", "new")]),
        ("new", "new", []),
        ("portable", "portable64", []),
    ],
)
def test_a_kernel_is_one_more_record(setting, chosen, warnings):
    done = python(choosing(setting), "-c", TWO_MORE)
    assert done.stdout == f"{chosen}\n"
    pattern = r"gold448's (\w+) kernel ([\w ]+) \(.*so gold448 uses the (\w+) one"
    assert re.findall(pattern, done.stderr) == warnings


def test_each_feature_has_the_bit_that_the_compiler_gives_it():
    command = [zig(), "cc", "-target", "x86_64-linux", "-E", "-dM", "-xc", "-"]
    macros = subprocess.check_output(command, input="#include <cpuid.h>", text=True)
    for name, bits in FEATURES.items():
        [bit] = re.findall(rf"#define bit_{name.upper().replace('_', '')} (0x\w+)", macros)
        assert bits % 2**64 in (int(bit, 16), int(bit, 16) << 32), name


@pytest.mark.parametrize(
    ("name", "leaf_1_ecx", "leaf_7_ebx", "xcr0"),
    [("ifma", 0x3098_1201, 0xC02B_0128, 0xE6), ("avx2", 0x1098_0201, 0x0000_0128, 0x06)],
)
def test_a_kernel_needs_exactly_these_bits(name, leaf_1_ecx, leaf_7_ebx, xcr0):
    """As Intel's manual places them."""
    runs_on, needed = KERNELS[name].runs_on, leaf_1_ecx | leaf_7_ebx << 32 | xcr0 << 64
    assert runs_on(needed)
    assert [bit for bit in range(96) if needed >> bit & 1 and runs_on(needed ^ 1 << bit)] == []


@pytest.mark.parametrize("argument", ["bench", "--help"])
def test_a_bad_setting_is_explained(argument):
    done = python(choosing("fast"), "-m", "gold448_cli", argument, status=2)
    assert "is 'fast', but it must be 'auto', 'ifma', 'avx2' or 'portable'\n" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("name", kernels.VECTOR)
def test_a_kernel_that_the_processor_lacks_is_an_error(name):
    done = python(choosing(name), "-c", WITHOUT.format("avx2") + COMMAND, status=2)
    error, hint = done.stderr.splitlines()
    assert re.search(rf"is '{name}', but this processor .* lacks .*\bavx2\b", error)
    assert "unset it" in hint and hint.endswith("or set it to 'portable'")


@pytest.mark.parametrize(
    ("answer", "single", "batch"),
    [
        ("SHARED", "X448", "exchange_many"),
        ("PUBLIC_448", "X448 public keys", None),
        ("SHARED_25519", "X25519", None),
        ("PUBLIC_25519", "X25519 public keys", None),
        ("SIGNATURE", "signing", "verify_many"),
        ("PUBLIC", "verification", "verify_many"),
    ],
)
def test_the_self_test_notices_each_wrong_answer(monkeypatch, answer, single, batch):
    tests = selftest.single_calls, selftest.batches
    assert [test(kernel.ffi, kernel.lib) for test in tests] == [None, None]
    monkeypatch.setattr(selftest, answer, getattr(selftest, answer)[::-1])
    assert [test(kernel.ffi, kernel.lib) for test in tests] == [single, batch]


@pytest.mark.parametrize("function", ["glue_first_verify", "glue_verify"])
@pytest.mark.parametrize("status", ["GOLD448_OK", "GOLD448_ERR_MISMATCH"])
def test_the_self_test_notices_a_fixed_verdict(function, status):
    lib = SimpleNamespace(**{name: getattr(kernel.lib, name) for name in dir(kernel.lib)})
    setattr(lib, f"gold448_{function}", lambda *_: getattr(lib, status))
    assert selftest.single_calls(kernel.ffi, lib) == "verification"


@pytest.mark.slow
class TestEveryKernel:
    """With its own instructions where this processor has them, and otherwise emulated."""

    @pytest.mark.parametrize(
        ("setting", "chosen"), [("auto", "ifma"), *zip(KERNELS, KERNELS, strict=True)]
    )
    def test_it_alone_is_loaded_beside_the_baseline(self, everywhere, setting, chosen):
        code = f"""{NAME}; import sys; print(kernel.batches_are_sound())
print(*sorted(name for name in vars(sys.modules["gold448"]) if name.startswith("_native")))"""
        done = python(choosing(setting, everywhere), "-c", code)
        modules = sorted({"_native", KERNELS[chosen].module})
        assert (done.stdout.split(), done.stderr) == ([name_of(chosen), "True", *modules], "")

    @pytest.mark.parametrize("setting", KERNELS)
    def test_it_conforms(self, everywhere, setting):
        python(choosing(setting, everywhere), "-m", "gold448_cli", "conform", "--seed", "1")

    @pytest.mark.parametrize("setting", [name for name in KERNELS if name != kernel.NAME])
    def test_its_batches_match_single_calls(self, everywhere, setting):
        """The kernel in use runs that whole file, so the others skip what no kernel affects."""
        chosen = "not (devices or one_share or 3-70 or context_and_prehash)"
        run_batch_tests(everywhere, setting, "-Werror::RuntimeWarning", "-k", chosen)

    @pytest.mark.parametrize(
        ("wrong", "chosen"), [(["ifma"], "avx2"), (["ifma", "avx2"], "portable")]
    )
    def test_a_wrong_kernel_gives_way_to_the_next(self, everywhere, wrong, chosen):
        plants = "".join(PLANT.format(name, "x448") for name in wrong)
        done = python(everywhere, "-c", plants + NAME)
        assert done.stdout == f"{name_of(chosen)}\n"
        pattern = r"(\w+) kernel failed its self-test of X448.*GOLD448_KERNEL=(\w+) avoids"
        assert re.findall(pattern, done.stderr) == [(name.upper(), chosen) for name in wrong]

    def test_a_wrong_kernel_that_was_asked_for_is_an_error(self, everywhere):
        code = PLANT.format("avx2", "ed448_sign") + COMMAND
        done = python(choosing("avx2", everywhere), "-c", code, status=3)
        assert "is 'avx2', but that kernel failed its self-test of signing" in done.stderr

    def test_wrong_batch_code_gives_way_to_single_calls(self, everywhere):
        before = PLANT.format("avx2", "glue_verify_many")
        done = run_batch_tests(everywhere, "avx2", "-k", "1-17 or prehash", before=before)
        assert "failed its self-test of verify_many" in done.stdout
