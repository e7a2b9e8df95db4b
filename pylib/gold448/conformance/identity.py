"""What a report says of the backend that it judged."""

from __future__ import annotations

import os

from gold448.backends import Backend
from gold448.device import listing
from gold448.device.conversation import Conversation, printable
from gold448.link.failures import Kind


def identify(backend: Backend) -> dict[str, str]:
    if not isinstance(backend, Conversation):
        return {"name": backend.name}
    info = backend.info
    identity = {
        "name": backend.name,
        "board": info.board,
        "build": info.build,
        "protocol": str(info.protocol_version),
        "capabilities": ", ".join(sorted(info.capabilities)),
    }
    where_known = {
        "serial_number": info.serial_number,
        "usb_serial_number": _usb_serial_number(backend),
        "max_signed_message": info.max_signed_message,
        "max_verified_message": info.max_verified_message,
        "mode": backend.hardened and "hardened",
        "cycles": backend.spec.is_sim and "from a model, not from silicon",
    }
    return identity | {name: str(value) for name, value in where_known.items() if value}


def _usb_serial_number(device: Conversation) -> str:
    if device.spec.kind is not Kind.BOARD:
        return ""
    # pyserial has the path even where the user gave a serial number or a hwgrep:// URL.
    name = getattr(device.channel.port, "port", None) or device.spec.text
    # Only our own name is resolved: on Windows that opens a port, which can reset its board.
    names = {_comparable(name), _comparable(os.path.realpath(name))}
    ports = (each for each in listing.candidates() if _comparable(each.port) in names)
    return printable(next((each.serial_number or "" for each in ports), ""))


def _comparable(port: str) -> str:
    r"""To Windows, com10 and \\.\COM10 are one port."""
    return os.path.normcase(port).removeprefix("\\\\.\\")
