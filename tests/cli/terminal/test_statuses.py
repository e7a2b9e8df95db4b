"""Status 1 means an invalid signature or a failed case, and hints fit the cause."""

import errno
import json
import os
import struct
import termios
from pathlib import Path

import pytest

from gold448.firmware.shipped import firmware_path
from gold448.sim.protocol_gold448sim import Serial
from gold448_cli.files import inputs
from support.patched_elf import patched_elf


@pytest.mark.parametrize("encoding", ["latin-1", "ascii:surrogateescape"])
def test_a_name_that_stdout_cannot_encode(run, shell, encoding):
    Path("日").write_text("x")
    run("sign -k ed 日")
    assert shell(f"PYTHONIOENCODING={encoding} gold448 verify -k ed.pub 日").stdout.endswith("OK\n")


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("sign -k ed m 2>/dev/full", 0),
        ("sign -k ed m 2>&-", 0),
        ("verify -k ed alice -s m.sig 2>/dev/full", 1),
        ("verify -k missing m 2>/dev/full", 2),
        ("verify --mistyped 2>/dev/full", 2),
        ("mistyped 2>/dev/full", 2),
        ("pubkey ed --device ./no-port 2>/dev/full", 3),
        ("verify -k ed m >/dev/full 2>&1", 2),
        ("--version >/dev/full", 2),
        ("sign --help >/dev/full", 2),
    ],
)
def test_a_full_stream(run, shell, line, status):
    run("sign -k ed m")
    shell(f"gold448 {line}", status)


def test_a_full_stdout_is_named(run, shell):
    run("sign -k ed m")
    assert shell("gold448 verify -k ed m >/dev/full", 2).stderr.count("cannot write stdout") == 1


@pytest.mark.parametrize(
    ("trouble", "status", "text"),
    [
        (MemoryError(), 2, "out of memory"),
        (ImportError("no module"), 3, "reinstall"),
        (KeyError("a secret"), 3, "internal error: KeyError at test_statuses.py"),
        (EOFError("a secret"), 3, "internal error"),
    ],
)
def test_an_exception_that_nobody_expected(run, monkeypatch, trouble, status, text):
    def fail(_path):
        raise trouble

    monkeypatch.setattr(inputs, "open_input", fail)
    stderr = run("verify -k ed m", status).stderr
    assert text in stderr and "a secret" not in stderr


READERS = ["device info --device sim:elf={}", "device flash --board stm32f407 --elf {}"]


@pytest.mark.parametrize("line", [*READERS, "conform --vectors {}"])
@pytest.mark.parametrize("name", ["huge", "/dev/zero"])
def test_a_huge_file_is_not_read(shell, line, name):
    Path("huge").write_bytes(firmware_path().read_bytes())
    os.truncate("huge", 8 << 30)
    assert "too large" in shell(f"ulimit -v 2000000; gold448 {line.format(name)}", 2).stderr


@pytest.mark.parametrize("line", READERS)
def test_a_truncated_or_damaged_image_is_named(run, line):
    whole = firmware_path().read_bytes()
    # With no section table, only the segments' sizes show the cut.
    bare = whole[:32] + bytes(4) + whole[36:48] + bytes(4) + whole[52:]
    huge_segment = whole[:100] + struct.pack("<I", 0xFFFF_FFF0) + whole[104:]
    for data in whole[:60], whole[:100_000], whole[:-1], bare[:100_000], huge_segment:
        Path("cut").write_bytes(data)
        stderr = run(line.format("cut"), 2).stderr
        assert "truncated or damaged" in stderr and "cable" not in stderr


def test_an_image_that_crashes_gets_no_hint_about_cables(run):
    patched_elf(Path("crashing"), {0x0800_0004: bytes(4)})  # the reset vector
    stderr = run("device info --device sim:elf=crashing", 3).stderr
    assert "built for this board" in stderr and "cable" not in stderr


@pytest.mark.parametrize("exists", [False, True])
def test_a_store_that_cannot_be_written_is_named(run, shell, folder, exists):
    store = "--device sim:store=flash"
    if exists:
        run(f"convert ed -o slot:0 {store}")
    before = folder()
    stderr = shell(f"ulimit -f 1; gold448 convert bob -o slot:1 {store}", 3).stderr
    assert "cannot write the store flash" in stderr and "free space" in stderr
    assert "cable" not in stderr
    assert folder().keys() == before.keys()
    slots = [key["slot"] for key in json.loads(run(f"device keys --json {store}").stdout)]
    assert slots in ([[0], [0, 1]] if exists else [[]])  # As after a power cut, old or new.


def refuse(*_):
    raise termios.error(errno.EINVAL, "Invalid argument")


def test_a_port_that_refuses_its_settings(run, monkeypatch):
    ours, theirs = os.openpty()
    monkeypatch.setattr(termios, "tcsetattr", refuse)
    with open(ours, "rb"), open(theirs, "rb"):
        stderr = run(f"device info --device {os.ttyname(theirs)}", 3).stderr
    assert "cannot open" in stderr and "Invalid argument" in stderr


def test_a_port_that_fails_later(run, monkeypatch):
    monkeypatch.setattr(Serial, "write", refuse)
    assert "lost the link to sim: Invalid argument" in run("device info --device sim", 3).stderr


def test_a_rate_that_cannot_be_had_is_mentioned(run, monkeypatch):
    assert run("pubkey ed --device sim@921600").stderr == ""
    warning = "warning: sim cannot use {} baud, and stays at 115200"
    assert warning.format(12_000_000) in run("pubkey ed --device sim@12000000").stderr
    monkeypatch.setattr(Serial, "_reconfigure_port", lambda p: p.baudrate == 115200 or refuse())
    assert warning.format(921600) in run("pubkey ed --device sim@921600").stderr
