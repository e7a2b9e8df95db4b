"""One request at a time over a port that may lose or damage frames."""

from __future__ import annotations

import os
import secrets
import time
import warnings
from typing import Any

from gold448.errors import DeviceError
from gold448.link import bootloader, frames, messages, trace
from gold448.link.baud import LEASE_SECONDS, BaudNegotiation
from gold448.link.checks import Asked
from gold448.link.evidence import Evidence
from gold448.link.failures import Endpoint, Kind, link_errors, no_answer, slowed
from gold448.link.ports import BAUD_RATE, Port

ATTEMPTS = 6
HELLO_SECONDS = 0.6  # also a chunk's, which needs no curve arithmetic either
WORK_SECONDS = 2.0  # several times the slowest request at _USUAL_HZ
_WRITE_SECONDS = 8.0  # a request erases up to three 128 KB sectors, each in 2 s at worst
_WRITES = frozenset({"store_key", "delete_slot", "erase_store", "unlock", "set_pin", "remove_pin"})
_BOOT_ATTEMPTS = 4  # more at first: after a power cut, a boot may spend 4 s erasing sectors
_SECONDS_PER_BYTE = 1e-4  # to check, decode and hash it at _USUAL_HZ
_USUAL_HZ, _SLOWEST_HZ = 16_000_000, 1_000_000
_WORK_MARGIN = 1.5  # over what a device announces
_LONGEST_WORK_SECONDS = 300.0  # that is believed
_SETTLE_SECONDS = 0.05
_BITS_PER_BYTE = 10
_LONGEST_REPLY = 256
_LAST_ID = 0xFFFF_FFFF

_REFUSALS = {
    "MALFORMED": "it could not decode the request",
    "UNSUPPORTED": "it does not support the request",
    "LENGTH": "a value has the wrong length",
    "STATE": "it has no such operation in progress",
    "OFFSET": "a part of the message came out of order",
    "MESSAGE_CHANGED": "the message changed between the two signing passes",
    "ZERO_SECRET": "the shared secret is zero",
    "NO_SUCH_SLOT": "it has no such slot",
    "SLOT_EMPTY": "the slot is empty",
    "SLOT_OCCUPIED": "the slot already holds a key",
    "KEY_TYPE": "the slot holds another type of key",
    "STORE_DAMAGED": "its key store is damaged",
    "STORE_NEWER": "its key store was written by newer firmware",
    "STORE_FOREIGN": "its key store holds other data",
    "SLOT_NEWER": "the slot's key needs newer firmware",
    "FLASH": "erasing or programming its flash failed",
    "RANDOMNESS": "its random number generator failed the health check",
    "FAULT": "it detected a fault in its own computation, and withheld the result",
    "NO_CORE": "its X448 core on the FPGA does not answer",
    "WRONG_CORE": "the X448 core on its FPGA is of another size or form than it needs",
    "CORE_FAILED": "its X448 core on the FPGA did not finish, or was reset",
    "PIN_NEEDED": "it needs its PIN",
    "PIN_WRONG": "the PIN is wrong",
    "PIN_BLOCKED": "it is locked out after too many wrong PINs",
    "TOUCH_NEEDED": "the key needs a press of its button",
}
CORE_HINTS = {
    "NO_CORE": "check that the FPGA is powered and configured, and its SPI wires; the hardened "
    "mode needs the protected form, on a chip select of its own",
    "WRONG_CORE": "load the size that the board is named after, with each form on its own chip "
    "select",
    "CORE_FAILED": "check the FPGA's clock, reset and power, and its SPI wires; then try again",
}
_HINTS = {
    **CORE_HINTS,
    **dict.fromkeys(
        ("STATE", "OFFSET"), "try again: a reset, a long pause or a delayed frame ends an operation"
    ),
    "FAULT": "check its power supply and clock, and whether someone has tampered with it",
    "RANDOMNESS": "reset it and try again",
}
CHECK_FLASH = "check its power supply, and that its flash is not write-protected"
_CHECK_FIRMWARE = "check that the device's firmware matches this version of gold448"
_SEND_A_BODY = "set a member of Reply's oneof body: even an empty done is present on the wire"


def line_seconds(frame: bytes, baud: int) -> float:
    """The time that a request and its longest reply spend on the line."""
    return (len(frame) + _LONGEST_REPLY) * _BITS_PER_BYTE / baud


class RefusedError(DeviceError):
    """The device answered with a typed error, whose name is `code`."""

    def __init__(self, device: str, code: str) -> None:
        hint = _HINTS.get(code, _CHECK_FIRMWARE)
        super().__init__(f"{device} refused: {_REFUSALS.get(code, f'error {code}')}", hint)
        self.code = code


class Channel:
    """Numbers requests, matches replies and retries. Not safe to share between threads."""

    def __init__(self, port: Port, endpoint: Endpoint, *, hardened: bool = False) -> None:
        self.port = trace.traced(port, endpoint.name)
        self.mode = {"hardened": True} if hardened else {}  # fields for every call
        # pyserial knows the path behind a USB serial number.
        self.endpoint = endpoint._replace(path=getattr(port, "name", endpoint.path))
        self._reader = frames.Reader()
        self._has_answered = self._has_warned = False
        self._unclosed = 0  # requests in a row whose reply lacked its closing zero
        self._met_bootloader = False
        self._time_scale = 1.0  # how many times longer than usual the device may take
        self._announced_seconds = 0.0  # the longest that its work takes
        self._busy_until = 0.0  # with a request that was given up
        self._baud = BaudNegotiation(self.port)
        self._restart_ids()

    @property
    def wanted_baud(self) -> int | None:
        """The faster rate, unless it has been given up."""
        return self._baud.wanted

    @property
    def work_seconds(self) -> float:
        """How long a request's arithmetic is waited for."""
        return WORK_SECONDS * self._time_scale

    def hello(self, attempts: int | None = None) -> Any:
        """Make the device forget everything, and return its Info."""
        usual = ATTEMPTS if self._has_answered else ATTEMPTS + _BOOT_ATTEMPTS
        reply = self._transact({"hello": {}}, HELLO_SECONDS, attempts or usual)
        info = self._expect("info", reply).info
        self._announced_seconds = min(info.max_work_ms / 1000, _LONGEST_WORK_SECONDS)
        self._time_scale = max(
            1.0,
            _USUAL_HZ / max(info.clock_hz or _USUAL_HZ, _SLOWEST_HZ),
            _WORK_MARGIN * self._announced_seconds / WORK_SECONDS,
        )
        return info

    def call(self, expected: str, **fields: Any) -> Any:
        """Send a Request with these fields, and return its Reply, whose body is `expected`."""
        self._renew_rate()
        seconds = (HELLO_SECONDS if "chunk" in fields else WORK_SECONDS) * self._time_scale
        if _WRITES & fields.keys():
            seconds += _WRITE_SECONDS
        return self._expect(expected, self._transact(fields | self.mode, seconds, ATTEMPTS))

    def speed_up(self, baud: int) -> None:
        """Move to `baud` if the port, the device and the line all manage it."""
        with link_errors(self.endpoint):
            self._baud.want(baud)
        self._renew_rate()
        self.hello()  # Finds a line that fails while no secret is on it.

    def slow_down(self) -> None:
        """Return both ends to the usual rate, for good."""
        self._baud.wanted = None
        with link_errors(self.endpoint):
            self._baud.expire(time.monotonic())
            if self._baud.is_fast:
                self._transact({"set_baud": BAUD_RATE}, HELLO_SECONDS, 2)
                self._baud.switch(BAUD_RATE)

    def _restart_ids(self) -> None:
        """A random start keeps us clear of the replies for an earlier host, or for another fork."""
        self._id, self._process = secrets.randbelow(_LAST_ID), os.getpid()

    def _renew_rate(self) -> None:
        with link_errors(self.endpoint):
            self._baud.expire(time.monotonic())
            if (baud := self._baud.wanted) and not self._baud.is_fast:
                if self._transact({"set_baud": baud}, HELLO_SECONDS, ATTEMPTS).HasField("done"):
                    self._baud.switch(baud)
                else:
                    self._baud.wanted = None

    def _expect(self, expected: str, reply: Any) -> Any:
        body = reply.WhichOneof("body")
        if body == "error":
            raise RefusedError(self.endpoint.name, messages.enum_name("Error", reply.error))
        if body != expected:
            raise DeviceError(
                f"{self.endpoint.name} answered with {body or 'nothing'} instead of {expected}",
                _CHECK_FIRMWARE if body else _SEND_A_BODY,
                *trace.hints(),
            )
        return reply

    def _transact(self, fields: dict[str, Any], work_seconds: float, attempts: int) -> Any:
        if self._process != os.getpid():
            self._restart_ids()
        self._id = self._id % _LAST_ID + 1
        request = messages.encode_request(id=self._id, **fields)
        frame = frames.encode(request)
        wire_seconds = line_seconds(frame, self.port.baudrate)
        timeout = wire_seconds + work_seconds + len(frame) * _SECONDS_PER_BYTE * self._time_scale
        evidence = Evidence(Asked(self._id, request))
        # Time is what runs out, not attempts: the noise of a booting board would use them up.
        time_left, settle_seconds = attempts * timeout, _SETTLE_SECONDS
        with link_errors(self.endpoint):
            now = time.monotonic()
            self._baud.expire(now)
            # After an interrupt, the device is deaf until it has done the abandoned work.
            time_left += max(0.0, self._busy_until - now)
            if "hello" not in fields:
                self._busy_until = now + wire_seconds + self._announced_seconds
            while time_left > timeout / 100:  # not for a rounding error
                start = time.monotonic()
                self.port.write(frame)
                reply = self._await_reply(evidence, timeout, wire_seconds + settle_seconds)
                if reply is None and not (self._has_answered or evidence.heard):
                    reply = self._leave_bootloader(evidence.asked)
                if reply is not None:
                    self._has_answered, self._busy_until = True, 0.0
                    self._baud.answered(time.monotonic())
                    break
                evidence.end_attempt()
                # A host that was suspended has used one attempt, however long it slept.
                time_left -= min(time.monotonic() - start, timeout)
                settle_seconds = min(2 * settle_seconds, timeout)
                if self._baud.missed():  # The device follows when its lease runs out.
                    wire_seconds = line_seconds(frame, BAUD_RATE)
                    timeout += wire_seconds
                    time_left += LEASE_SECONDS + timeout
            else:
                raise self._no_answer(evidence)
        self._explain_retries(evidence)
        return reply

    def _leave_bootloader(self, asked: Asked) -> Any | None:
        """Tell a silent board to start its firmware. Returns the reply, if it was only late."""
        if self.endpoint.kind is Kind.EMULATOR:
            return None
        aside = Evidence(asked)  # What answers this says nothing about the hello.
        self.port.write(bootloader.LEAVE)
        reply = self._await_reply(aside, bootloader.SECONDS, bootloader.SECONDS)
        self._met_bootloader |= bootloader.LEAVING in aside.heard
        return reply

    def _no_answer(self, evidence: Evidence) -> DeviceError:
        if self._met_bootloader and not self._has_answered:
            text = f"{self.endpoint.name} does not run gold448's firmware"
            return DeviceError(text, bootloader.HINT, *trace.hints())
        flaw, baud = evidence.flaw(), self.port.baudrate
        return no_answer(self.endpoint, baud, flaw, self._has_answered, *trace.hints())

    def _explain_retries(self, evidence: Evidence) -> None:
        """Warn, once, of a cause that retries get over but that will slow every request."""
        self._unclosed = self._unclosed + 1 if evidence.was_unclosed() else 0
        if self._has_warned or not evidence.misses:
            return
        # Noise can take one zero, but hardly that of two replies in a row.
        if text := slowed(self.endpoint, unclosed=self._unclosed > 1):
            self._has_warned = True
            warnings.warn(text, RuntimeWarning, stacklevel=2)

    def _await_reply(self, evidence: Evidence, timeout: float, after_damage: float) -> Any | None:
        """Return the reply to the current request, or None when it is time to send it again."""
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            data = self.port.read(max(1, self.port.in_waiting))
            evidence.hear(data)
            for payload in self._reader.feed(data):
                if payload == evidence.asked.payload:  # An echo has our id, like a reply.
                    continue
                reply = None if payload is None else messages.decode_reply(payload)
                if reply is None or messages.reports_damage(reply):
                    # The damage may be another frame's, and ours may still be on the wire.
                    deadline = min(deadline, time.monotonic() + after_damage)
                elif messages.answers(reply, self._id):
                    return reply
        return None
