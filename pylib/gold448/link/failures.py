"""Words a link's failure, with a next step that fits what is at its other end."""

from __future__ import annotations

import contextlib
import enum
import sys
from collections.abc import Iterator
from typing import NamedTuple

from gold448.errors import DeviceError
from gold448.link.checks import Flaw
from gold448.system import PORT_ERRORS, PORT_READERS

SUSPECTS = f"such as {PORT_READERS}"
_SHARED = f"another program may be reading the port, {SUSPECTS}; close it"
_CHECK_IMAGE = "check that the image is gold448 firmware, built for this board"
_CHECK_WIRING = "check the wiring, and the ground wire above all"
_LOSSES = (None, Flaw.DAMAGE, Flaw.NOISE, Flaw.TEXT, Flaw.UNCLOSED, Flaw.COBS)
_EMPTY_READ = "readiness to read but returned no data"  # pyserial has no class for it.


class Kind(enum.Enum):
    BOARD = enum.auto()
    SERVER = enum.auto()  # of a serial port, over TCP
    EMULATOR = enum.auto()  # in this process


class Endpoint(NamedTuple):
    """The link's other end."""

    name: str
    kind: Kind = Kind.BOARD
    path: str | None = None  # of its port, which other programs could have open


@contextlib.contextmanager
def link_errors(endpoint: Endpoint) -> Iterator[None]:
    try:
        yield
    except PORT_ERRORS as error:
        if isinstance(error, TimeoutError) and error.errno is None:
            raise  # Not the system's: it comes from the program's own alarm handler.
        is_server = endpoint.kind is Kind.SERVER
        check = "that its server still runs" if is_server else "its cable and power"
        hints = [f"check {check}, then try again"]
        if _EMPTY_READ in describe(error):  # Unplugged, or someone else was quicker to read.
            named = other_program(endpoint.path)
            hints = [named, *hints] if named else [*hints, _SHARED]
        raise DeviceError(f"lost the link to {endpoint.name}: {describe(error)}", *hints) from error


def describe(error: Exception) -> str:
    # termios's error is no OSError, and prints as the pair of its number and text.
    is_pair = isinstance(error, PORT_ERRORS) and not isinstance(error, OSError) and error.args
    return str(error.args[-1] if is_pair else error)


def other_program(path: str | None) -> str | None:
    """Return a hint that names whoever else reads the port, if the system tells."""
    if sys.platform == "linux":
        from gold448.link.holders import readers_of

        if names := readers_of(path):
            return f"close the other program that has the port open: {', '.join(names)}"
    return None


def slowed(endpoint: Endpoint, *, unclosed: bool) -> str | None:
    """Word the reason why a reply came only after a retry, if one is known."""
    hint = Flaw.UNCLOSED.fix if unclosed else other_program(endpoint.path)
    cause = f", since {Flaw.UNCLOSED.check}" if unclosed else ""
    return hint and f"{endpoint.name} answers only after a retry{cause}; {hint}"


def no_answer(
    endpoint: Endpoint, baud: int, flaw: Flaw | None, answered: bool, *last_hints: str
) -> DeviceError:
    """`flaw` is that of the last request's answers, if any, and `answered` about all before it."""
    if flaw is Flaw.ECHO:
        what = "only echoes what it is sent"
    elif flaw:
        what = f"gives no valid reply: {flaw.check}"
    else:
        what = "stopped answering" if answered else "does not answer"
    hints = _next_steps(endpoint.kind, baud, flaw, answered)
    if endpoint.kind is Kind.BOARD:
        if named := other_program(endpoint.path):
            # What reads the port takes bytes away, which explains only some flaws.
            hints.insert(0 if flaw in _LOSSES else len(hints), named)
        elif flaw in (None, Flaw.DAMAGE, Flaw.NOISE):
            hints.insert(1, _SHARED)
    return DeviceError(f"{endpoint.name} {what}", *hints, *last_hints)


def _next_steps(kind: Kind, baud: int, flaw: Flaw | None, answered: bool) -> list[str]:
    match flaw, kind:
        case None | Flaw.NOISE | Flaw.DAMAGE, Kind.EMULATOR:
            return [_CHECK_IMAGE]
        case None, _ if answered:
            return ["reset it, then try again"]
        case None, Kind.SERVER:
            return [
                "its server may be busy: gold448 firmware serve takes one client at a time",
                "otherwise check that a device that speaks gold448's protocol is behind it",
            ]
        case None, _:
            return [
                "check that the board is powered, and that its firmware answers a hello at "
                f"{baud} baud",
                "check that each side's TX goes to the other's RX; if DTR or RTS holds the board "
                "in reset, add ,dtr=0 or ,rts=0 to its name",
                "gold448's image for the STM32F407 sends on PA2 and receives on PA3",
            ]
        case Flaw.NOISE | Flaw.DAMAGE, Kind.SERVER:
            return [
                "check that its server passes bytes unchanged, at the device's baud rate",
                f"check that no other program reads the port on that computer, {SUSPECTS}",
            ]
        case Flaw.NOISE, _ if not answered:
            return [
                f"check that it runs at {baud} baud; for another rate, add it to the name, as in "
                "@9600:fixed",
                _CHECK_WIRING,
            ]
        case Flaw.NOISE | Flaw.DAMAGE, _:
            return [_CHECK_WIRING]
        case Flaw.ECHO, Kind.BOARD:
            return ["check that TX is not wired to RX, and that this is not a console's port"]
        case Flaw.REFUSED, _ if answered:
            return [
                "it took earlier frames, so check that it can hold max_chunk + 512 bytes, "
                "and that neither it nor the line loses bytes of a long frame"
            ]
    return [flaw.fix] if flaw else []
