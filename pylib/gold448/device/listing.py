"""The serial ports that may have a device behind them. None is opened: that can reset a board."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Candidate:
    """What the operating system knows of a port. Its text comes from the device, unchecked."""

    port: str
    usb_id: str | None  # vendor:product, in hex
    serial_number: str | None
    description: str | None


def candidates() -> list[Candidate]:
    """Return every serial port, USB ones first."""
    from serial.tools import list_ports  # On Windows this loads DLLs, which only a listing needs.

    return [
        Candidate(
            port.device,
            None if port.vid is None or port.pid is None else f"{port.vid:04x}:{port.pid:04x}",
            port.serial_number or None,
            None if port.description == "n/a" else port.description,
        )
        for port in sorted(list_ports.comports(), key=lambda port: (port.vid is None, port))
    ]
