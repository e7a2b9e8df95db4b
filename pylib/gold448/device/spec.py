"""What `--device SPEC` names, and the port behind it. Parsing opens nothing."""

from __future__ import annotations

import ipaddress
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import serial

from gold448.errors import DeviceError, InputError
from gold448.firmware.shipped import DEFAULT_BOARD, boards, firmware_path
from gold448.link.failures import Endpoint, Kind
from gold448.link.ports import BAUD_RATE, Port, locate, no_lines, open_url
from gold448.system import command_line

_SIM_PACKAGE = "gold448.sim"  # has pyserial's handler for the URLs of SimOptions
_FORMS = "a device is sim, a serial port, a USB serial number or a pyserial URL"
_SIM_FORM = (
    "the sim's options are written sim:board=NAME,elf=FILE,store=FILE,profile=NAME,verilog=DIR,"
    "button=press"
)
_BAUD_SUFFIX = re.compile(r"(.+)@([0-9]{1,20})(:fixed)?")
_BAUD_FORM = "PORT@921600 asks for a faster rate; PORT@9600:fixed is for a device with only one"
_LINE_SUFFIX = re.compile(r"(.+),(dtr|rts)(?:=([^,/]*))?", re.IGNORECASE)
_LINE_FORM = "DTR and RTS come last, each once, as 0, 1, off or on: PORT@921600,dtr=0,rts=1"
_LINE_STATES = {"0": False, "off": False, "1": True, "on": True}
_FIXED_RATES, _FASTER_RATES = range(300, 12_000_001), range(115_200, 12_000_001)
_LOCAL_SCHEMES = {"alt", "cp2110", "hwgrep", "loop", "spy"}
_TCP_SCHEMES = {"rfc2217", "socket"}


@dataclass(frozen=True)
class SimOptions:
    """The emulated board, an image in place of the shipped one, and a file that keeps its keys."""

    board: str = DEFAULT_BOARD
    elf: Path | None = None
    store: Path | None = None
    profile: str | None = None  # None is the board's default
    verilog: Path | None = None  # a folder with an FPGA core, in place of the shipped one
    button: str | None = None  # what is done to the user's button

    def image(self) -> Path:
        """Return the ELF to run. Raises InputError for an unknown board or profile."""
        shipped = firmware_path(self.board, self.profile)
        return self.elf or shipped

    def url(self) -> str:
        query = {"board": self.board, "elf": os.fspath(self.image())}
        if self.store:
            query["store"] = os.fspath(self.store)
        if self.verilog:
            query["verilog"] = os.fspath(self.verilog)
        if self.button:
            query["button"] = self.button
        return f"gold448sim://?{urlencode(query, errors='surrogateescape')}"


@dataclass(frozen=True)
class Spec:
    """A parsed device name. `is_network` means that its bytes may leave this machine."""

    text: str
    kind: Kind = Kind.BOARD
    sim: SimOptions | None = None
    is_network: bool = False
    faster_baud: int | None = None  # to negotiate
    fixed_baud: int | None = None  # to open the port at
    lines: tuple[tuple[str, bool], ...] = ()  # "dtr" or "rts", and whether it is on

    @property
    def is_sim(self) -> bool:
        """Whether this is the emulated board inside this process."""
        return self.sim is not None

    @property
    def is_forgetful(self) -> bool:
        """Whether this is a sim whose flash lasts only as long as it runs."""
        return self.sim is not None and self.sim.store is None

    @property
    def baud(self) -> int:
        """The rate that the line has if all goes well."""
        return self.faster_baud or self.fixed_baud or BAUD_RATE

    @property
    def option(self) -> str:
        """What reaches this device in a suggested command."""
        rate = f"@{self.fixed_baud}:fixed" if self.fixed_baud else ""
        lines = "".join(f",{line}={on:d}" for line, on in self.lines)
        return command_line(["--device", self.text + rate + lines])

    @property
    def files(self) -> list[Path]:
        """Those that the device reads or writes on this computer."""
        if self.sim is None:
            return []
        cores = sorted(self.sim.verilog.glob("*.v")) if self.sim.verilog else []
        return [*filter(None, (self.sim.elf, self.sim.store)), *cores]

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint(self.text, self.kind, self.text)


def open_port(spec: Spec) -> Port:
    """Open a device's port for this process alone."""
    if spec.text == "host":
        raise InputError(
            "host means this computer, and is no device to connect to",
            "name sim or a port; in Python, a key that is given no backend computes on the host",
        )
    if spec.sim and _SIM_PACKAGE not in serial.protocol_handler_packages:
        serial.protocol_handler_packages.append(_SIM_PACKAGE)
    url = spec.sim.url() if spec.sim else _located(spec.text)
    return open_url(url, spec.fixed_baud or BAUD_RATE, spec.text, dict(spec.lines))


def _located(name: str) -> str:
    """A name that no port has may have been meant for the sim."""
    try:
        return locate(name)
    except DeviceError as error:
        if name in boards():
            hint = f"name that board's port, or emulate it with sim:board={name}"
        elif re.match(r"sim\W", name):
            hint = _SIM_FORM
        else:
            raise
        raise DeviceError(str(error), hint) from None


def parse(spec: str) -> Spec:
    """Parse a device name. Raises InputError if it cannot be one."""
    lines: dict[str, bool] = {}
    # A file that has such a name is that file.
    while (suffixed := _LINE_SUFFIX.fullmatch(spec)) and not _names_a_file(spec):
        spec, line, state = suffixed[1], suffixed[2].lower(), (suffixed[3] or "").lower()
        if line in lines or state not in _LINE_STATES:
            raise InputError(f"{suffixed[0]} does not give {line} exactly one state", _LINE_FORM)
        lines[line] = _LINE_STATES[state]
    parsed = _parse_rate(spec)
    if lines and parsed.is_sim:
        raise no_lines(parsed.text, "the emulated board has no such lines")
    if lines and parsed.text.lower().startswith("socket://"):
        raise no_lines(parsed.text, "a socket carries only data")
    return replace(parsed, lines=tuple(sorted(lines.items())))


def _names_a_file(spec: str) -> bool:
    suffixed = _BAUD_SUFFIX.fullmatch(spec)
    return os.path.lexists(suffixed[1] if suffixed else spec)


def _parse_rate(spec: str) -> Spec:
    suffixed = _BAUD_SUFFIX.fullmatch(spec)
    if suffixed is None:
        return _parse_name(spec)
    named, baud, fixed = _parse_name(suffixed[1]), int(suffixed[2]), suffixed[3]
    rates = _FIXED_RATES if fixed else _FASTER_RATES
    if baud not in rates:
        raise InputError(f"the baud rate {baud} is not from {rates[0]} to {rates[-1]}", _BAUD_FORM)
    return replace(named, fixed_baud=baud) if fixed else replace(named, faster_baud=baud)


def _parse_name(spec: str) -> Spec:
    if not spec.strip() or "\0" in spec:
        raise InputError(f"{spec!r} does not name a device", _FORMS)
    if spec == "sim" or spec.startswith("sim:"):
        return Spec(spec, Kind.EMULATOR, sim=_sim_options(spec[len("sim:") :]))
    scheme, is_url, _ = spec.lower().partition("://")
    if is_url and scheme in _TCP_SCHEMES:
        return Spec(spec, Kind.SERVER, is_network=not _is_loopback(spec, scheme))
    # Someone else's handler could go anywhere.
    return Spec(spec, is_network=bool(is_url) and scheme not in _LOCAL_SCHEMES)


def _sim_options(text: str) -> SimOptions:
    options: dict[str, str] = {}
    for item in text.split(",") if text else ():
        name, _, value = item.partition("=")
        if name not in ("board", "elf", "store", "profile", "verilog", "button"):
            raise InputError(f"the sim has no option {name!r}", _SIM_FORM)
        if not value or name in options:
            raise InputError(f"the sim's option {name!r} needs exactly one value", _SIM_FORM)
        options[name] = value
    if "elf" in options and "profile" in options:
        raise InputError("the sim's elf and profile both choose an image", "give only one of them")
    # A shell leaves a ~ alone in the middle of a word.
    files = {name: Path(os.path.expanduser(value)) for name, value in options.items()}
    board, profile = options.get("board", DEFAULT_BOARD), options.get("profile")
    elf, store, verilog = map(files.get, ("elf", "store", "verilog"))
    return SimOptions(board, elf, store, profile, verilog, options.get("button"))


def _is_loopback(url: str, scheme: str) -> bool:
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"{url} lacks a valid host and port", f"write {scheme}://HOST:PORT")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
