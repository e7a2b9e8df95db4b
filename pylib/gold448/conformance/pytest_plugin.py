"""Our options and the `gold448_device` fixture. pytest always loads this, so it imports little."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import pytest

import gold448
from gold448.conformance.choices import LEVEL_NAMES, SUITE_NAMES
from gold448.errors import Gold448Error

_SUITES_PLUGIN = "gold448-conform"
# Each is --gold448-NAME, and means what --NAME does for the conform command.
_CONFORM_OPTIONS: dict[str, dict[str, Any]] = {
    "suite": {"action": "append", "choices": SUITE_NAMES, "help": "run only this suite"},
    "level": {"choices": LEVEL_NAMES, "help": "how much to test"},
    "seed": {"type": int, "metavar": "N", "help": "repeat an earlier run"},
    "vectors": {"action": "append", "metavar": "PATH", "help": "an ACVP file, or a folder of them"},
    "known-failures": {"action": "append", "metavar": "FILE", "help": "cases that must xfail"},
    "require": {"action": "append", "metavar": "CAPABILITY", "help": "fail if it is missing"},
    "scratch-slot": {"type": int, "metavar": "N", "help": "test the key store in this empty slot"},
    "pin-env": {"metavar": "NAME", "help": "take the PIN for that slot from this variable"},
    "hardened": {"action": "store_const", "const": True, "help": "use the device's hardened mode"},
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("gold448")
    group.addoption(
        "--gold448-device",
        metavar="SPEC",
        type=lambda spec: None if spec == "host" else spec,
        default=os.environ.get("GOLD448_DEVICE") or None,
        help="device for the gold448_device fixture and --gold448-conform: sim, a port, a USB "
        "serial number or a URL (default: $GOLD448_DEVICE)",
    )
    group.addoption(
        "--gold448-conform",
        action="store_true",
        help="add a test for each case of `gold448 conform`, on that device or else on the host",
    )
    for name, settings in _CONFORM_OPTIONS.items():
        group.addoption(f"--gold448-{name}", **settings)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("--gold448-conform"):
        from gold448.conformance.pytest_suites import Conformance

        config.pluginmanager.register(Conformance(), _SUITES_PLUGIN)
        return
    for name in _CONFORM_OPTIONS:
        if config.getoption(f"--gold448-{name}") is not None:
            raise pytest.UsageError(f"--gold448-{name} has no effect without --gold448-conform")


def explained(error: Gold448Error) -> str:
    return "\n".join([str(error), *(f"hint: {hint}" for hint in error.hints)])


@pytest.fixture(scope="session")
def gold448_device(pytestconfig: pytest.Config) -> Iterator[gold448.Device]:
    """The device that --gold448-device names, cross-checked. Pass it as a key's `backend`."""
    spec = pytestconfig.getoption("gold448_device")
    if not spec:
        pytest.skip("no device: give --gold448-device=sim, or a port")
    if suites := pytestconfig.pluginmanager.get_plugin(_SUITES_PLUGIN):
        yield suites.device()  # A port opens only once.
        return
    try:
        device = gold448.connect(spec)
    except (gold448.DeviceError, gold448.InputError) as error:
        problem = explained(error)
    else:
        with device:
            yield device
        return
    pytest.fail(problem, pytrace=False)
