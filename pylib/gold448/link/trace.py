"""Logs each frame that crosses a port, decoded and without secrets, to the logger gold448.link."""

from __future__ import annotations

import logging
import time
from typing import Any

from gold448.link import bootloader, checks, frames, messages, redaction
from gold448.link.checks import Asked, Flaw
from gold448.link.ports import Port

_LOG = logging.getLogger("gold448.link")
_OUT, _IN, _EVENT = "->", "<-", "--"
# After any other flaw, a field's bytes may have been taken for another field's.
_DECODABLE = (None, Flaw.REFUSED, Flaw.ID_VARINT, Flaw.ID_ORDER, Flaw.NO_ID, Flaw.WRONG_ID)
_LONGEST_HEX = 256


def traced(port: Port, name: str) -> Port:
    """Return a port that logs its frames, or just `port` if nobody would see them."""
    return _TracedPort(port, name) if _LOG.isEnabledFor(logging.DEBUG) else port


def hints() -> tuple[str, ...]:
    return () if _LOG.isEnabledFor(logging.DEBUG) else ("to see each frame, add --trace",)


class _TracedPort:
    """Watches bytes, not messages, so that it also sees frames that are damaged on purpose."""

    def __init__(self, port: Port, name: str) -> None:
        self._port, self._name, self._start = port, name, time.perf_counter()
        self._incoming = frames.Reader()
        self._unclosed = 0  # how many bytes of the unfinished frame have been logged
        self._asked, self._retries = Asked(0, b""), 0
        self._only_hellos = True
        self._log(_EVENT, f"opened {name!r} at {port.baudrate} baud")

    def __getattr__(self, name: str) -> Any:  # such as the sim's machine
        return getattr(self._port, name)

    @property
    def in_waiting(self) -> int:
        return self._port.in_waiting

    @property
    def baudrate(self) -> int:
        return self._port.baudrate

    @baudrate.setter
    def baudrate(self, baud: int) -> None:
        self._port.baudrate = baud
        self._log(_EVENT, f"the port is at {baud} baud")

    def read(self, size: int, /) -> bytes:
        data = self._port.read(size)
        for frame in self._incoming.split(data):
            self._unclosed = 0
            self._log(_IN, self._reply(frame, closed=True))
        return data

    def write(self, data: bytes, /) -> int | None:
        self._log_unclosed()
        if data == bootloader.LEAVE:
            self._log(_EVENT, "asked an Arduino bootloader, if there is one, to start the firmware")
            return self._port.write(data)
        outgoing = frames.Reader()
        for frame in outgoing.split(data):
            self._log(_OUT, self._request(frame))
        if outgoing.partial:
            self._only_hellos = False
            self._log(_OUT, _unreadable(outgoing.partial, Flaw.UNCLOSED.check))
        return self._port.write(data)

    def close(self) -> None:
        self._log_unclosed()
        self._port.close()

    def _request(self, frame: bytes) -> str:
        payload = frames.decode(frame)
        request = None if payload is None else messages.decode("Request", payload)
        if payload is None or request is None:
            self._only_hellos = False
            not_a_request = "the frame is intact, but its message is not a Request"
            check = checks.framing_flaw(frame).check if payload is None else not_a_request
            return _unreadable(frame, check)
        self._retries = self._retries + 1 if payload == self._asked.payload else 0
        self._asked = Asked(request.id, payload)
        self._only_hellos &= payload == messages.encode_request(id=request.id, hello={})
        text = redaction.describe(request)
        if self._retries:
            text += f" (retry {self._retries})" + _hex(b"\0%b\0" % frame) * self._only_hellos
        return text

    def _reply(self, frame: bytes, *, closed: bool) -> str:
        flaw = checks.examine(frame, self._asked, closed=closed)
        if flaw is None or flaw in _DECODABLE:
            text = redaction.describe(messages.decode_reply(frames.decode(frame) or b""))
            return text if flaw is None or flaw is Flaw.REFUSED else f"{text} ({flaw.check})"
        # Even before our first secret, the line may hold the rest of an earlier host's. So bytes
        # are shown only if they open with our hello's random id, after a code or a short length.
        is_greeting = self._only_hellos and 0 <= self._asked.find_id(frame) <= 2
        return _unreadable(frame, flaw.check) + _hex(frame) * is_greeting

    def _log_unclosed(self) -> None:
        if fresh := self._incoming.partial[self._unclosed :]:
            self._unclosed += len(fresh)
            self._log(_IN, self._reply(fresh, closed=False))

    def _log(self, direction: str, text: str) -> None:
        seconds = time.perf_counter() - self._start
        _LOG.debug("%7.3f %s %s", seconds, direction, text, extra={"device": self._name})


def _unreadable(frame: bytes, check: str) -> str:
    return f"<{len(frame)} bytes> ({check})"


def _hex(data: bytes) -> str:
    return f": {data[:_LONGEST_HEX].hex(' ')}" + " ..." * (len(data) > _LONGEST_HEX)
