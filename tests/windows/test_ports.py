"""A COM port with a sim behind it, which the harness provides, and what Windows cannot serve."""

import ctypes
import os
from pathlib import Path

import pytest
from serial import win32

pytestmark = pytest.mark.windows

ERROR_ACCESS_DENIED, ERROR_TIMEOUT = 5, 1460


def test_signing_on_a_com_port(run, monkeypatch):
    # To Windows, a read that times out has succeeded. Wine 8 calls it a failure.
    finished = win32.GetOverlappedResult
    monkeypatch.setattr(
        win32,
        "GetOverlappedResult",
        lambda *arguments: finished(*arguments) or ctypes.GetLastError() == ERROR_TIMEOUT,
    )
    Path("m").write_bytes(bytes(range(256)) * 9)
    run(f"sign -k ed m --device {os.environ['GOLD448_TEST_COM_PORT']}")
    run("verify -k ed.pub m")


def test_a_port_that_is_not_there_and_one_in_use(run, monkeypatch, impatient):
    def refuse(*_):  # as Windows does. Wine lets programs share a port.
        ctypes.windll.kernel32.SetLastError(ERROR_ACCESS_DENIED)
        return win32.INVALID_HANDLE_VALUE

    assert "there is no port COM200" in run("device info --device COM200", 3).stderr
    monkeypatch.setattr(win32, "CreateFile", refuse)
    errors = run("device info --device COM200", 3).stderr
    assert "COM200 is in use" in errors and "PuTTY" in errors


def test_what_is_missing_is_named_with_a_way(run):
    assert "--port" in run("firmware serve", 2).stderr
    assert "WSL" in run("device info --device sim:board=fpga-small", 2).stderr
