import contextlib
import fcntl
import os
import struct
import termios
from pathlib import Path
from types import SimpleNamespace

import pytest

from gold448.device.spec import SimOptions, open_port, parse
from gold448.errors import DeviceError, InputError


@pytest.mark.parametrize(
    ("text", "is_sim", "is_network"),
    [
        ("sim", True, False),
        ("sim:elf=a://b", True, False),
        ("simple", False, False),
        ("/dev/ttyACM0", False, False),
        ("loop://", False, False),
        ("socket://localhost:1", False, False),
        ("socket://127.0.0.2:1", False, False),
        ("rfc2217://[::1]:1", False, False),
        ("SOCKET://192.0.2.1:1", False, True),
        ("socket://localhost.example:1", False, True),
        ("socket://localhost:1@board.example:1", False, True),
        ("other://localhost:1", False, True),
    ],
)
def test_kinds(text, is_sim, is_network):
    assert (parse(text).is_sim, parse(text).is_network) == (is_sim, is_network)


def test_sim_options():
    assert parse("sim:elf=a=b.elf,board=x").sim == SimOptions("x", Path("a=b.elf"))


@pytest.mark.parametrize(
    "text", ["", "sim:x=1", "sim:elf", "sim:elf=a,elf=b", "socket://host", "socket://host:x"]
)
def test_bad_specs(text):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert caught.value.hints


def test_an_unknown_scheme():
    with pytest.raises(InputError, match="nonesuch"):
        open_port(parse("nonesuch://x"))


def test_a_missing_port_and_a_plain_file(tmp_path):
    with pytest.raises(DeviceError, match="there is no port"):
        open_port(parse(str(tmp_path / "tty")))
    (tmp_path / "tty").write_text("kept")
    with pytest.raises(DeviceError, match="cannot open"):
        open_port(parse(str(tmp_path / "tty")))
    assert (tmp_path / "tty").read_text() == "kept"


def test_a_port_is_found_by_serial_number_and_held_alone(monkeypatch, impatient):
    ends = os.openpty()
    listed = [SimpleNamespace(device=os.ttyname(ends[1]), serial_number="066DFF")]
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: listed)
    port = open_port(parse("066DFF"))
    with pytest.raises(DeviceError, match="in use"):
        open_port(parse("066DFF"))
    with pytest.raises(DeviceError, match="no port has"):
        open_port(parse("066DF0"))
    listed *= 2
    with pytest.raises(DeviceError, match="several ports"):
        open_port(parse("066DFF"))
    port.close()
    for end in ends:
        os.close(end)


@pytest.mark.parametrize(
    ("text", "name", "baud", "lines"),
    [
        ("/dev/ttyUSB0@921600,dtr=0,rts=1", "/dev/ttyUSB0", 921600, {"dtr": False, "rts": True}),
        ("066DFF@9600:fixed,RTS=Off", "066DFF", 9600, {"rts": False}),
        ("rfc2217://localhost:1,dtr=on", "rfc2217://localhost:1", 115200, {"dtr": True}),
        ("/dev/a,dtr=0/tty", "/dev/a,dtr=0/tty", 115200, {}),
    ],
)
def test_dtr_and_rts(text, name, baud, lines):
    spec = parse(text)
    assert (spec.text, spec.baud, dict(spec.lines)) == (name, baud, lines)


@pytest.mark.parametrize("end", [",dtr", ",dtr=", ",rts=2", ",dtr=0,dtr=0", ",dtr=0@921600"])
def test_a_bad_state(end):
    with pytest.raises(InputError, match="exactly one state") as caught:
        parse(f"/dev/ttyUSB0{end}")
    assert "PORT@921600,dtr=0" in caught.value.hints[0]


def test_a_file_with_such_a_name_is_that_file(tmp_path):
    (path := tmp_path / "tty,dtr=0").touch()
    for end, lines in ("", ()), ("@921600", ()), (",rts=0", (("rts", False),)):
        spec = parse(f"{path}{end}")
        assert (spec.text, spec.lines) == (str(path), lines)


@pytest.fixture
def pty():
    ends = os.openpty()
    yield os.ttyname(ends[1])
    for end in ends:
        os.close(end)


@pytest.mark.parametrize("name", ["sim", "sim:board=stm32f407", "socket://localhost:1", None])
def test_a_port_without_the_lines_refuses_them(name, pty):
    with pytest.raises(InputError, match="cannot set DTR or RTS") as caught:
        open_port(parse(f"{name or pty},rts=1"))
    assert "leave dtr= and rts= out" in caught.value.hints[0]
    open_port(parse(pty)).close()  # It was released.


@pytest.mark.parametrize(
    ("end", "dtr", "rts"),
    [("", True, True), (",dtr=0", False, True), (",rts=0,dtr=1", True, False)],
)
def test_a_line_is_never_set_to_the_other_state(pty, monkeypatch, end, dtr, rts):
    changes, ioctl = set(), fcntl.ioctl

    def adapter(descriptor, request, *arguments):
        if request not in (termios.TIOCMBIS, termios.TIOCMBIC):
            return ioctl(descriptor, request, *arguments)
        return changes.add((*struct.unpack("I", arguments[0]), request == termios.TIOCMBIS))

    monkeypatch.setattr(fcntl, "ioctl", adapter)
    with contextlib.closing(open_port(parse(pty + end))):
        assert changes == {(termios.TIOCM_DTR, dtr), (termios.TIOCM_RTS, rts)}


def test_the_lines_reach_a_url_s_port():
    with contextlib.closing(open_port(parse("loop://,dtr=0,rts=1"))) as port:
        assert (port.dsr, port.cts) == (False, True)


def test_a_suggested_command_keeps_what_it_takes_to_reach_the_device():
    option = parse("/dev/my port@9600:fixed,rts=on,dtr=off").option
    assert option == "--device '/dev/my port@9600:fixed,dtr=0,rts=1'"
