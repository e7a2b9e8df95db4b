"""Opens the serial port behind a device name, and explains why when it cannot."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Mapping
from typing import Protocol

import serial

from gold448.errors import DeviceError, InputError
from gold448.link.busy import BusyError, when_free
from gold448.link.failures import SUSPECTS, describe, other_program
from gold448.system import EXAMPLE_PORT, PORT_ERRORS, port_errno

BAUD_RATE = 115200
_POLL_SECONDS = 0.05
_WRITE_SECONDS = 5.0
_TRY_SIM = "to try without a board, use the device named sim"


class Port(Protocol):
    """The part of a pyserial port that the link uses. A read waits only briefly."""

    baudrate: int

    @property
    def in_waiting(self) -> int: ...

    def read(self, size: int, /) -> bytes: ...

    def write(self, data: bytes, /) -> int | None: ...

    def close(self) -> None: ...


def open_url(url: str, baud: int, name: str, lines: Mapping[str, bool]) -> Port:
    """Open a path or a pyserial URL for this process alone. Errors call it `name`.

    `lines` has the states of "dtr" and "rts". One that is left out is on.
    """
    return when_free(lambda: _open(url, baud, name, lines))


def _open(url: str, baud: int, name: str, lines: Mapping[str, bool]) -> Port:
    # pyserial's RFC 2217 client refuses a write timeout.
    write_timeout = None if url.lower().startswith("rfc2217://") else _WRITE_SECONDS
    try:
        port = serial.serial_for_url(
            url,
            baud,
            timeout=_POLL_SECONDS,
            write_timeout=write_timeout,
            exclusive=True,
            do_not_open=True,
        )
        _set_lines(port, lines)  # Beforehand, or opening turns them on.
        port.open()
    except InputError:
        raise
    except (ValueError, re.error) as error:
        raise InputError(
            f"cannot use {name}: {error}", "a URL looks like socket://localhost:4448"
        ) from error
    except (*PORT_ERRORS, NotImplementedError) as error:
        raise _explain(name, url, error) from error
    try:
        _set_lines(port, lines)  # Again, since opening keeps quiet about a port without them.
    except (*PORT_ERRORS, AttributeError) as error:  # Some URL handlers lack the methods.
        port.close()
        raise no_lines(name, "it has no such lines, as a pty has none") from error
    return port


def no_lines(name: str, reason: str) -> InputError:
    return InputError(
        f"cannot set DTR or RTS on {name}: {reason}",
        "leave dtr= and rts= out; they need a serial adapter, or an rfc2217:// server",
    )


def _set_lines(port: Port, lines: Mapping[str, bool]) -> None:
    for line, is_on in lines.items():
        setattr(port, line, is_on)


def locate(name: str) -> str:
    """Turn a USB serial number into its port, and leave any other name as it is."""
    if "/" in name or "\\" in name or re.fullmatch(r"(?i)COM\d+", name):
        return name
    from serial.tools import list_ports  # Wine cannot import it.

    found = [str(port.device) for port in list_ports.comports() if port.serial_number == name]
    if len(found) > 1:
        raise DeviceError(
            f"several ports have the USB serial number {name}",
            f"name one of them: {', '.join(sorted(found))}",
        )
    if not found and not os.path.lexists(name):
        raise DeviceError(
            f"no port has the name or USB serial number {name!r}",
            f"check the cable, or give the port's name, such as {EXAMPLE_PORT}",
            _TRY_SIM,
        )
    return found[0] if found else name


def _explain(name: str, path: str, error: Exception) -> DeviceError:
    number = port_errno(error)
    if number == errno.ENOENT:
        return DeviceError(f"there is no port {name}", "check the cable and the name", _TRY_SIM)
    if number in (errno.EACCES, errno.EPERM):
        return DeviceError(
            f"no permission to open {name}",
            "join the group that owns the port (often dialout), then log in again",
        )
    if number in (errno.EBUSY, errno.EAGAIN):
        hint = other_program(path) or f"close the other program that has it open, {SUSPECTS}"
        return BusyError(f"{name} is in use", hint)
    return DeviceError(
        f"cannot open {name}: {describe(error)}",
        "check that it is a serial port, or a running server",
    )
