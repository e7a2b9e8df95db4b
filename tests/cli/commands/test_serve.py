import contextlib
import os
import signal
import socket
import subprocess
import sys

import pytest
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey
from serial.urlhandler import protocol_socket

import gold448
from gold448.firmware.shipped import firmware_path
from gold448.link import channel, frames, messages

SERVE = [sys.executable, "-m", "gold448_cli", "firmware", "serve"]
SEED = bytes(range(57))


@contextlib.contextmanager
def serving(*options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*SERVE, *options], text=True, **pipes) as server:
        try:
            name = server.stdout.readline().strip()
            assert name, server.stderr.read()
            yield server, name
        finally:
            server.kill()


def dial(name):
    host, port = name.removeprefix("socket://").split(":")
    assert host == "127.0.0.1"
    return socket.create_connection((host, int(port)), timeout=60)


def send(client, **fields):
    client.sendall(frames.encode(messages.encode_request(**fields)))


def first_reply(client):
    reader = frames.Reader()
    while data := client.recv(1):
        for payload in reader.feed(data):
            return messages.decode_reply(payload)
    pytest.fail("the server hung up")


@pytest.mark.parametrize(
    ("options", "stop"),
    [((), signal.SIGINT), (("--port", "0"), signal.SIGTERM)],
    ids=["pty", "tcp"],
)
def test_clients_in_turn_then_a_clean_end(options, stop):
    with serving(*options, "--device", f"sim:elf={firmware_path('stm32f407')}") as (server, name):
        for message in b"first", bytes(range(256)) * 9:
            with gold448.connect(name) as device:
                key = gold448.Ed448PrivateKey.from_private_bytes(SEED, backend=device)
                assert key.sign(message) == Ed448PrivateKey.from_private_bytes(SEED).sign(message)
        server.send_signal(stop)
        output, errors = server.communicate(timeout=60)
    assert (server.returncode, output, len(errors.splitlines())) == (0, "", 2)
    assert "keys stored on it are lost" in errors


@pytest.mark.windows
def test_a_client_inherits_no_key_and_no_reply():
    with serving("--port", "0") as (server, name):
        with dial(name) as client:
            send(client, id=1, load_signer={"secret": SEED})
            client.sendall(b"\x09half")
        with dial(name) as client:
            send(client, id=2, sign={"operation": 1, "content": {"message": b"m"}})
            reply = first_reply(client)
            assert (reply.id, messages.enum_name("Error", reply.error)) == (2, "STATE")
            send(client, id=3, count_cycles=True, ed448_public={"secret": SEED})
            server.terminate()  # in mid-work; on Windows, that is a kill
            assert server.wait(60) == (sys.platform == "win32")


@pytest.mark.windows
def test_a_second_client_gets_its_turn(monkeypatch):
    with serving("--port", "0") as (_, name), dial(name) as first:
        write = protocol_socket.Serial.write
        # The first leaves only once the second has asked.
        monkeypatch.setattr(protocol_socket.Serial, "write", lambda *a: (write(*a), first.close()))
        with gold448.connect(name) as device:
            key = gold448.Ed448PrivateKey.from_private_bytes(SEED, backend=device)
            assert key.sign(b"\n") == Ed448PrivateKey.from_private_bytes(SEED).sign(b"\n")


def test_a_second_client_is_told_that_the_server_may_be_busy(monkeypatch):
    with serving("--port", "0") as (_, name), gold448.connect(name):
        monkeypatch.setattr(channel, "HELLO_SECONDS", 0.01)
        with pytest.raises(gold448.DeviceError, match="does not answer") as caught:
            gold448.connect(name)
    hints = " ".join(caught.value.hints)
    assert "one client at a time" in hints and "wire" not in hints


def refusal(*options):
    done = subprocess.run([*SERVE, *options], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (2, "") and "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.windows
def test_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another port" in refusal("--port", str(taken.getsockname()[1]))


def test_bad_devices(tmp_path):
    missing = os.fspath(tmp_path / "missing")
    assert "only the sim" in refusal("--device", missing)
    assert missing in refusal("--device", f"sim:elf={missing}")
