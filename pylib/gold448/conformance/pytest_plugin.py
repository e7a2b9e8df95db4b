"""The `gold448_device` fixture. pytest loads this on every run, so it imports almost nothing."""

from __future__ import annotations

import os
from collections.abc import Iterator

import pytest

import gold448


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("gold448").addoption(
        "--gold448-device",
        metavar="SPEC",
        default=os.environ.get("GOLD448_DEVICE"),
        help="device for the gold448_device fixture: sim, a port, a USB serial number or a URL "
        "(default: $GOLD448_DEVICE)",
    )


@pytest.fixture(scope="session")
def gold448_device(pytestconfig: pytest.Config) -> Iterator[gold448.Device]:
    """The device that --gold448-device names, cross-checked. Pass it as a key's `backend`."""
    spec = pytestconfig.getoption("gold448_device")
    if not spec:
        pytest.skip("no device: give --gold448-device=sim, or a port")
    try:
        device = gold448.connect(spec)
    except (gold448.DeviceError, gold448.InputError) as error:
        problem = "\n".join([str(error), *(f"hint: {hint}" for hint in error.hints)])
    else:
        with device:
            yield device
        return
    pytest.fail(problem, pytrace=False)
