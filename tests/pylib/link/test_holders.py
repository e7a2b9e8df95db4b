"""A second process on the same pty."""

import contextlib
import os
import subprocess
import sys
import tty

import pytest
import serial

import gold448
from gold448.device.conversation import Conversation
from gold448.device.spec import open_port, parse
from gold448.link import bootloader, channel, holders
from support import relay
from support.scripted import Port, imposter

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /proc/PID/fd")


@pytest.fixture
def pty():
    """The two ends of a pty, and its path."""
    master, slave = os.openpty()
    tty.setraw(slave)
    yield master, slave, os.ttyname(slave)
    os.close(master)
    os.close(slave)


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_reader_that_takes_the_replies_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(channel, "HELLO_SECONDS", 0.01)
    # It is quicker than the host, which is made to wait until the reply has been taken.
    script = "import os\nwhile True: os.read(0, 4096) and os.write(1, b'.')"
    write = serial.Serial.write

    class Board:
        exchange = staticmethod(lambda data: data and imposter()(data))
        close = staticmethod(lambda: None)

    with (
        relay.on_pty(Board, tmp_path / "link") as socket,
        open(os.open(socket.path, os.O_RDONLY | os.O_NOCTTY)) as port,
        running(
            sys.executable, "-c", script, "hunter2", stdin=port, stdout=subprocess.PIPE
        ) as thief,
    ):
        monkeypatch.setattr(serial.Serial, "write", lambda *a: (write(*a), thief.stdout.read(1)))
        with pytest.raises(gold448.DeviceError, match="does not answer") as caught:
            gold448.connect(socket.path)
    name = os.path.basename(sys.executable)
    assert caught.value.hints[0].endswith(f"has the port open: {name} (pid {thief.pid})")
    assert "hunter2" not in str(caught.value.hints)


def test_the_holder_of_a_port_in_use_is_named(pty, impatient):
    with contextlib.closing(open_port(parse(pty[2]))) as first:
        with pytest.raises(gold448.DeviceError, match="is in use") as caught:
            gold448.connect(pty[2])
        assert "minicom" in caught.value.hints[0]
        with running("sleep", "60", stdin=first.fileno()) as holder:
            first.close()  # The lock stays with the other process.
            with pytest.raises(gold448.DeviceError, match="is in use") as caught:
                gold448.connect(pty[2])
    assert f"sleep (pid {holder.pid})" in caught.value.hints[0]


def test_a_read_that_loses_the_race_names_the_winner(pty, monkeypatch):
    def hints():
        with pytest.raises(gold448.DeviceError, match="returned no data") as caught:
            gold448.connect(pty[2])
        return caught.value.hints

    # The port is always ready, and yet has nothing.
    monkeypatch.setattr(
        "select.select", lambda read, write, *_: ([] if write else read[:1], write, [])
    )
    assert "another program" in hints()[1]
    with running("sleep", "60", stdin=pty[1]) as holder:
        assert f"sleep (pid {holder.pid})" in hints()[0]


@pytest.mark.usefixtures("short_waits")
def test_a_reader_that_only_costs_a_retry_gets_a_warning(pty):
    answers = iter([lambda _: b"", imposter()])
    port = Port(lambda frame: b"" if frame == bootloader.LEAVE else next(answers)(frame))
    port.name = pty[2]  # as pyserial has it, for a USB serial number
    with (
        running("sleep", "60", stdin=pty[1]) as holder,
        pytest.warns(RuntimeWarning, match=rf"after a retry.*sleep \(pid {holder.pid}\)"),
    ):
        Conversation(port, parse("066DFF"))


def test_neither_the_pty_s_other_end_nor_a_writer_is_blamed(pty):
    master, slave, path = pty
    with (
        open(os.open(path, os.O_WRONLY | os.O_NOCTTY), "wb") as output,
        running("sleep", "60", stdout=output),
        running("sleep", "60", pass_fds=(master, slave)),
    ):
        assert holders.readers_of(path) == []


def test_the_master_of_another_pty_is_blamed_and_its_name_made_printable(pty, tmp_path):
    (tmp_path / "scr\x1b[2Jeen").symlink_to(sys.executable)
    script = "import os, time; os.openpty(); print(flush=True); time.sleep(60)"
    command = tmp_path / "scr\x1b[2Jeen", "-c", script
    with running(*command, stdin=pty[1], stdout=subprocess.PIPE) as screen:
        screen.stdout.readline()
        assert holders.readers_of(pty[2]) == [f"scr?[2Jeen (pid {screen.pid})"]


def test_a_system_that_does_not_tell(pty, monkeypatch, tmp_path):
    monkeypatch.setattr(holders, "_PROCESSES", tmp_path / "missing")
    with running("sleep", "60", stdin=pty[1]):
        assert holders.readers_of(pty[2]) == []
