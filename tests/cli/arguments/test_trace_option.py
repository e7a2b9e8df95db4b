"""--trace, with real keys on the sim."""

import logging
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from gold448.link import frames, messages, redaction
from gold448.sim.protocol_gold448sim import Serial
from support.commands import every_command
from support.leaks import shows

SIM = "--device sim:store=flash --trace"


def byte_fields(message):
    for field, value in message.ListFields():
        if field.message_type:
            yield from byte_fields(value)
        elif isinstance(value, bytes) and len(set(value)) > 8:
            yield field.name, value


@pytest.fixture
def crossed(monkeypatch):
    """Returns the name and value of each field of bytes that has been on the sim's line."""
    seen, read, write = {"Request": bytearray(), "Reply": bytearray()}, Serial.read, Serial.write

    def noted(name, data):
        seen[name] += data
        return data

    monkeypatch.setattr(Serial, "read", lambda port, size: noted("Reply", read(port, size)))
    monkeypatch.setattr(Serial, "write", lambda port, data: write(port, noted("Request", data)))
    return lambda: {
        each
        for name, data in seen.items()
        for payload in frames.Reader().feed(bytes(data))
        for each in byte_fields(messages.decode(name, payload))
    }


def test_no_secret_is_shown(run, crossed):
    Path("short").write_bytes(random.Random(1).randbytes(100))
    Path("long").write_bytes(random.Random(2).randbytes(1100))
    lines = [
        "sign -k ed short long --context 9fQ2xLw7Zk0pRb4T",
        "sign -k ed m --prehash",
        "derive -k alice --peer bob.pub",
        "keygen --type x25519 -o new",
        "convert bob -o slot:0",
        "keygen --type x448 -o slot:1",
    ]
    stderr = "".join(run(f"{line} {SIM}").stderr for line in lines)
    fields = crossed()
    secrets = "secret", "entropy", "shared_secret", "signature", "message", "data", "digest"
    assert {name for name, _ in fields} >= {*secrets, "context"}
    for name, value in fields:
        assert f"{name}=<{len(value)} bytes>" in stderr
        assert not shows(stderr, value), name


@pytest.mark.parametrize("leak", [bytes.hex, repr, lambda value: value[9:17].hex(" ")])
def test_a_planted_leak_is_seen(run, crossed, monkeypatch, leak):
    monkeypatch.setattr(redaction, "_hidden", leak)
    stderr = run(f"pubkey alice {SIM}").stderr
    assert shows(stderr, dict(crossed())["secret"])


@pytest.mark.parametrize("line", ["--trace device info", "device info --trace"])
def test_each_frame_is_on_stderr_once(run, line):
    traced, plain = run(f"{line} --device sim --trace"), run("device info --device sim")
    assert (traced.stdout, plain.stderr) == (plain.stdout, "")
    found = re.findall(r"^gold448: trace: +\d+\.\d{3} (\S+) id=(\w+) (\w+)", traced.stderr, re.M)
    hello, pin = [("->", "hello"), ("<-", "info")], [("->", "describe_pin"), ("<-", "pin")]
    assert [(way, body) for way, _, body in found] == hello + pin + hello
    assert found[0][1] == found[1][1] != found[2][1]
    assert not logging.getLogger("gold448.link").handlers


def test_every_command_that_connects_has_it():
    for line, command in every_command():
        names = {each.name for each in command.params}
        if line not in ("", " firmware serve"):  # which is the device, and not its host
            assert ("trace" in names) == ("device" in names), line


@pytest.mark.parametrize(
    "line", ["pubkey ed --trace", "--trace firmware path", "pubkey ed.pub --device sim --trace"]
)
def test_without_a_device_it_is_mentioned(run, line):
    assert "warning: --trace has no effect, since" in run(line).stderr


def test_it_loads_no_device_code_by_itself(run):
    script = (
        "import sys; from gold448_cli.main import main; "
        "main(['pubkey', 'ed', '--trace'], standalone_mode=False); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "gold448_cli.terminal.logs" in modules
    assert not {"gold448.link", "gold448.device", "serial"} & {*modules}


@pytest.mark.slow
def test_the_protocol_suite_s_raw_frames_are_shown(run):
    stderr = run("conform --suite protocol --device sim --trace").stderr
    for text in "(the CRC does not match)", "(the frame is not valid COBS)", "error=DAMAGED_FRAME":
        assert text in stderr
