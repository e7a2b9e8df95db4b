"""A COM port with a sim behind it, which the harness provides, and what Windows cannot serve."""

import os
from pathlib import Path

import pytest

import gold448

pytestmark = pytest.mark.windows


@pytest.fixture
def port():
    return os.environ["GOLD448_TEST_COM_PORT"]


def test_signing_on_a_com_port(run, port):
    Path("m").write_bytes(bytes(range(256)) * 9)
    run(f"sign -k ed m --device {port}")
    run("verify -k ed.pub m")


def test_a_port_in_use_and_one_that_is_not_there(run, port, impatient):
    with gold448.connect(port):
        errors = run(f"device info --device {port}", 3).stderr
    assert f"{port} is in use" in errors and "PuTTY" in errors
    assert "there is no port COM200" in run("device info --device COM200", 3).stderr


def test_what_is_missing_is_named_with_a_way(run):
    assert "--port" in run("firmware serve", 2).stderr
    assert "WSL" in run("device info --device sim:board=fpga-small", 2).stderr
