"""The plugin, as a user's own test suite meets it."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import gold448
from release.installation import TODAY
from support.campaigns import sampled

USER_TESTS = """
import sys

def test_nothing_heavy_is_loaded():
    assert "gold448.conformance.pytest_plugin" in sys.modules
    heavy = {"serial", "unicorn", "google.protobuf", "cryptography", "gold448._native"}
    assert not heavy & set(sys.modules)

def test_signing(gold448_device):
    import gold448
    key = gold448.Ed448PrivateKey.generate(backend=gold448_device)
    key.public_key().verify(key.sign(b"hello"), b"hello")
    assert "stm32f407" in gold448_device.name
"""
FAULTY_HOST = """
from gold448.backends.native import NativeExchanger
NativeExchanger.public = lambda self: bytes(56)
"""
UNPLUGGED = """
import serial

def unplugged(*_):
    raise OSError("unplugged")

def pytest_runtest_setup(item):
    if item.nodeid.startswith("gold448::"):
        serial.Serial.write = unplugged
"""


def run_pytest(folder, *options):
    (folder / "test_user.py").write_text(USER_TESTS)
    environment = {name: value for name, value in os.environ.items() if name != "GOLD448_DEVICE"}
    command = [sys.executable, "-m", "pytest", "-q", "-rs", *options]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return f"{done.stdout}{done.stderr}exit status {done.returncode}"


def test_with_a_device(tmp_path):
    assert "2 passed" in run_pytest(tmp_path, "--gold448-device=sim")


def test_without_one_the_skip_says_why(tmp_path):
    output = run_pytest(tmp_path)
    assert "1 passed, 1 skipped" in output
    assert "give --gold448-device" in output


def test_a_missing_device_is_an_error_and_not_a_skip(tmp_path):
    output = run_pytest(tmp_path, f"--gold448-device={tmp_path}/absent")
    assert "1 passed, 1 error" in output
    assert "hint:" in output
    assert "Traceback" not in output


def test_a_run_of_only_skipped_cases_fails(tmp_path):
    output = run_pytest(tmp_path, "--gold448-conform", "--gold448-suite=timing", "-k", "timing")
    assert "FAIL: nothing could be checked" in output and output.endswith("exit status 1")


def test_each_case_is_a_test(tmp_path):
    (tmp_path / "conftest.py").write_text(FAULTY_HOST)
    (tmp_path / "known").write_text("rfc: x448 public: X448 Alice\nrfc: x448: X448 Alice")
    options = "--gold448-suite=rfc --gold448-suite=timing --gold448-known-failures=known"
    options += " --gold448-conform --gold448-seed=7 --gold448-require=baud --junitxml=xml"
    output = run_pytest(tmp_path, *options.split(), "-k", "Alice or Bob or timing or required")
    assert "5 failed, 3 passed, 1 skipped" in output and "1 xfailed" in output
    assert "remove line 2 of known" in output and "the host does not offer baud" in output
    assert f"got       {'00' * 56}" in output
    assert "conform --seed 7 --level default --suite rfc --case 'x448 public: X448 Bob'" in output
    report = ElementTree.parse(tmp_path / "xml")
    assert report.find(".//property[@name='seed']").get("value") == "7"
    assert report.find(".//testcase[@classname='gold448.rfc'][@name='x448: X448 Bob']") is not None


@pytest.mark.slow
def test_the_cases_share_a_port_with_the_fixture_and_stop_when_it_is_lost(tmp_path):
    options = ["--gold448-conform", "--gold448-suite=store", "--gold448-scratch-slot=1"]
    with TODAY.serving("sim") as port:
        options += [f"--gold448-device={port}", "-k", "signing or slot or deletion"]
        assert "3 passed" in run_pytest(tmp_path, *options)
        (tmp_path / "conftest.py").write_text(UNPLUGGED)
        output = run_pytest(tmp_path, *options)
    assert "the device is lost" in output and "1 failed, 1 passed" in output


@pytest.mark.slow
def test_the_slot_of_a_store_with_a_pin_needs_it(tmp_path, monkeypatch):
    device = f"sim:store={tmp_path}/flash"
    with gold448.connect(device) as opened:
        opened.set_pin("the user's")
    monkeypatch.setenv("PIN", "the user's")
    options = ["--gold448-conform", "--gold448-suite=store", "--gold448-scratch-slot=1"]
    options += [f"--gold448-device={device}", "-k", "deletion or lockout"]
    assert "give it with --gold448-pin-env" in run_pytest(tmp_path, *options)
    assert "1 passed, 1 skipped" in run_pytest(tmp_path, *options, "--gold448-pin-env=PIN")


MISUSES = {
    "--gold448-seed=0": "no effect without --gold448-conform",
    "--gold448-conform --gold448-scratch-slot=0": "--gold448-scratch-slot needs a key store",
    "--gold448-conform --gold448-device=./absent": "there is no port",
    "--gold448-conform --gold448-pin-env=UNSET": "--gold448-pin-env is not set",
    "--gold448-conform --gold448-pin-env=PATH": "so it needs --gold448-scratch-slot",
    "--gold448-conform -n2": "add -n 0",
}


@pytest.mark.slow
@pytest.mark.parametrize("options", sampled(MISUSES, *list(MISUSES)[:2]))
def test_what_cannot_take_effect_is_a_usage_error(tmp_path, options):
    output = run_pytest(tmp_path, *options.split())
    assert "ERROR: " in output and MISUSES[options] in output
    assert "Traceback" not in output and "passed" not in output
