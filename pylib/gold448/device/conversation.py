"""The conversation with one device, from its hello to the wiping of its secrets."""

from __future__ import annotations

import contextlib
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from gold448.algorithms import ALGORITHMS, Purpose
from gold448.backends.device import DeviceBackend
from gold448.device.spec import Spec, open_port, parse
from gold448.errors import DeviceError
from gold448.link import messages
from gold448.link.channel import Channel, RefusedError
from gold448.link.ports import BAUD_RATE, Port

_BY_CAPABILITY = {each.capability: each for each in ALGORITHMS}


@dataclass(frozen=True)
class DeviceInfo:
    """What a device says about itself. Its text has only printable characters."""

    protocol_version: int
    board: str
    build: str
    max_chunk: int
    capabilities: frozenset[str]
    idle_timeout_ms: int = 0
    clock_hz: int = 0
    slots: int = 0
    max_signed_message: int = 0  # 0 is any length
    max_verified_message: int = 0
    serial_number: str = ""
    max_work_ms: int = 0  # for one request; 0 if it does not say


class Conversation(DeviceBackend):
    """A connected device. Its results are not checked here, beyond their form."""

    def __init__(self, port: Port, spec: Spec, *, hardened: bool = False) -> None:
        """Greet the device on an open port, which this object then owns."""
        self.spec = spec
        self.hardened = hardened
        self.channel = Channel(port, spec.endpoint, hardened=hardened)
        self.lock = threading.RLock()
        self._closed = False
        try:
            self.info = _read_info(spec.text, self.channel.hello())
            # A device that does not know the flag would ignore it, and compute in the plain mode.
            if hardened and "hardened" not in self.info.capabilities:
                raise DeviceError(
                    f"{self.name} does not offer the hardened mode; no key was used",
                    "it needs a random number generator, as on the stm32f407, and current firmware",
                )
            if spec.faster_baud and "baud" in self.info.capabilities:
                self.channel.speed_up(spec.faster_baud)
            if spec.faster_baud not in (None, BAUD_RATE, self.channel.wanted_baud):
                text = f"{spec.text} cannot use {spec.faster_baud} baud, and stays at {BAUD_RATE}"
                warnings.warn(text, RuntimeWarning, stacklevel=2)
        except BaseException:
            port.close()
            raise

    @classmethod
    def open(cls, spec: str, *, hardened: bool = False) -> Self:
        """Connect to `sim`, a port, a USB serial number or a pyserial URL."""
        parsed = parse(spec)
        return cls(open_port(parsed), parsed, hardened=hardened)

    @property
    def name(self) -> str:
        if self.spec.is_sim:
            return f"emulated {self.info.board}"
        return f"{self.info.board} on {self.spec.text}"

    @property
    def max_chunk(self) -> int:
        return self.info.max_chunk

    def message_limit(self, *, signing: bool) -> int:
        return self.info.max_signed_message if signing else self.info.max_verified_message

    def offers(self, capability: str) -> bool:
        """Whether the device has a capability, in this connection's mode."""
        algorithm = _BY_CAPABILITY.get(capability)
        if self.hardened and algorithm and not algorithm.hardened:
            return False
        return capability in self.info.capabilities

    def close(self) -> None:
        """Make the device forget this session's secrets, and release the port."""
        with self.lock:
            if not self._closed:
                self._closed = True
                with contextlib.closing(self.channel.port):
                    self._wipe()
                    with contextlib.suppress(DeviceError):
                        self.channel.slow_down()

    def request(self, expected: str, *capabilities: str, **fields: Any) -> Any:
        """Send one raw Request that needs `capabilities`, and return its Reply."""
        with self.operation(*capabilities) as channel:
            return channel.call(expected, **fields)

    def set_clock(self, hz: int) -> None:
        """Switch the device's processor clock, until it is reset or idle."""
        with self.operation("clock") as channel:
            channel.slow_down()
            channel.call("done", set_clock_hz=hz)
            self.info = _read_info(self.spec.text, channel.hello())

    def require(self, capability: str) -> None:
        """Raise an error unless the device has a capability, in this connection's mode."""
        algorithm = _BY_CAPABILITY.get(capability)
        if self.hardened and algorithm:
            algorithm.check_hardened()
        if capability not in self.info.capabilities:
            # Key agreement has one capability, which is then the whole algorithm.
            whole = algorithm and algorithm.purpose is Purpose.AGREEMENT
            raise DeviceError(
                f"{self.name} does not offer {algorithm if whole else capability}",
                "use other firmware, or compute on the host",
            )

    def _wipe(self) -> None:
        # If the device is out of reach, its idle timeout does the same.
        with contextlib.suppress(DeviceError):
            self.channel.hello(attempts=2)

    @contextlib.contextmanager
    def operation(self, *capabilities: str) -> Iterator[Channel]:
        with self.lock:
            if self._closed:
                raise DeviceError(f"the connection to {self.spec.text} is closed", "connect again")
            for capability in capabilities:
                self.require(capability)
            try:
                yield self.channel
            except RefusedError:  # The device has ended the operation itself.
                raise
            except BaseException:
                self._wipe()
                raise


def _read_info(name: str, info: Any) -> DeviceInfo:
    if info.protocol_version != messages.PROTOCOL_VERSION:
        raise DeviceError(
            f"{name} speaks protocol version {info.protocol_version}, "
            f"and this gold448 speaks version {messages.PROTOCOL_VERSION}",
            "update the older of the two",
        )
    if info.max_chunk == 0:
        raise DeviceError(f"{name} gives no largest chunk size", "set max_chunk in its firmware")
    return DeviceInfo(
        protocol_version=info.protocol_version,
        board=printable(info.board),
        build=printable(info.build),
        max_chunk=info.max_chunk,
        capabilities=frozenset(
            messages.enum_name("Capability", number).lower() for number in info.capabilities
        ),
        idle_timeout_ms=info.idle_timeout_ms,
        clock_hz=info.clock_hz,
        slots=info.slots,
        max_signed_message=info.max_signed_message,
        max_verified_message=info.max_verified_message,
        serial_number=printable(info.serial_number),
        max_work_ms=info.max_work_ms,
    )


def printable(text: str) -> str:
    """Keep a device's text from steering the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
