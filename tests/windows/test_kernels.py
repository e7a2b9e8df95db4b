"""The host's machine code under Windows' ABI, in each kernel that this processor runs."""

import ctypes
import importlib.util
import os
import subprocess
import sys
from importlib import import_module

import pytest

from device.core.leftovers import leaking, leaks, left_behind
from gold448.backends import kernel, selftest
from windows.recorder import Recorder

pytestmark = pytest.mark.windows


@pytest.fixture(params=kernel.runnable(), ids=kernel.setting)
def each(request):
    return request.param


@pytest.fixture
def module(each):
    return import_module(f"gold448.{each.module}")


def test_the_choice_is_that_of_linux():
    assert os.environ["GOLD448_TEST_KERNEL"] == kernel.NAME


def test_it_conforms(each):
    code = """from gold448.backends import kernel; print(kernel.NAME)
from gold448_cli.main import main; main(["conform", "--level", "quick", "--seed", "1"])"""
    chosen = os.environ | {"GOLD448_KERNEL": kernel.setting(each)}
    done = subprocess.run([sys.executable, "-c", code], env=chosen, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.startswith(f"{kernel.setting(each)}\n")


def test_its_batches_give_the_known_answers(module):
    assert selftest.batches(module.ffi, module.lib) is None


@pytest.mark.parametrize("skew", [0, 16, 32, 48])
def test_no_secret_stays_on_the_stack_or_in_a_vector_register(module, skew):
    assert leaks(Recorder(module, skew)) == {}


def test_a_shallow_wipe_that_clears_no_register_is_caught():
    path = os.environ["GOLD448_TEST_SHALLOW"]
    spec = importlib.util.spec_from_file_location("gold448._shallow", path)
    recorder = Recorder(importlib.util.module_from_spec(spec))
    found = leaks(recorder)
    assert leaking(found, "stack") == {name for name, *_ in left_behind(recorder, bytes(57))}
    assert {"x448", "ed448_sign"} <= leaking(found, "xmm0-15")


def test_windows_can_walk_its_stack(each, module):
    """A fault, a debugger and a profiler all need the unwind tables."""
    look_up = ctypes.WinDLL("ntdll").RtlLookupFunctionEntry
    look_up.restype = ctypes.c_void_p
    function = ctypes.CDLL(module.__file__)[f"PyInit_{each.module}"]
    assert look_up(function, ctypes.byref(ctypes.c_uint64()), None)
