"""Raw frames to a device, for the requests that a well-behaved host never sends."""

from __future__ import annotations

import secrets
import time
from typing import Any

from gold448.device.conversation import Conversation
from gold448.errors import DeviceError
from gold448.link import frames, messages
from gold448.link.channel import line_seconds
from gold448.link.failures import link_errors

_SETTLE_SECONDS = 0.05
_ATTEMPTS = 3


def describe(reply: Any) -> str:
    """Return a reply's body as text, such as "done" or "error STATE"."""
    body = reply.WhichOneof("body")
    if body in ("error", "verdict"):
        return f"{body} {messages.enum_name(body.title(), getattr(reply, body))}"
    value = getattr(reply, body) if body else None
    return f"{body} {value.hex()}" if isinstance(value, bytes) else body or "an empty reply"


class RawLink:
    """Borrows a device's port. Nothing else may use the device meanwhile."""

    def __init__(self, device: Conversation, sent: dict[str, bytes] | None = None) -> None:
        device.channel.slow_down()  # A faster rate would lapse during a pause.
        self._port = device.channel.port
        self._mode = device.channel.mode
        self._endpoint = device.spec.endpoint._replace(name=device.name)
        self._work_seconds = 2 * device.channel.work_seconds  # It has half as many attempts.
        self._reader = frames.Reader()
        self.id = secrets.randbelow(1 << 31)  # of the latest request
        self.sent = {} if sent is None else sent  # every frame, for a report

    def payload(self, **fields: Any) -> bytes:
        """Encode a Request under the next id."""
        self.id += 1
        return messages.encode_request(id=self.id, **fields | self._mode)

    def call(self, **fields: Any) -> str:
        return self.send(frames.encode(self.payload(**fields)))

    def send(self, data: bytes, *, damaged: bool = False, attempts: int = _ATTEMPTS) -> str:
        """Describe the reply to `data`. Unless that is `damaged` on purpose, retry after noise."""
        self.sent[f"frame {len(self.sent) + 1}"] = data
        text, wire_seconds = None, line_seconds(data, self._port.baudrate)
        with link_errors(self._endpoint):
            for attempt in range(attempts):
                if attempt:
                    self._settle(wire_seconds)
                self._port.write(data)
                text = self._await_reply(wire_seconds)
                if text is not None and (damaged or text != "error DAMAGED_FRAME"):
                    break
        if text is None:
            raise DeviceError(f"{self._endpoint.name} gave no valid reply")
        return text

    @classmethod
    def can_reach(cls, device: Conversation) -> bool:
        """Whether a hello gets any reply, even a wrong one."""
        try:
            wire = cls(device)
            wire.send(frames.encode(wire.payload(hello={})), attempts=2)
        except DeviceError:
            return False
        return True

    def _settle(self, wire_seconds: float) -> None:
        """Wait, and drop any reply that the rest of a damaged frame still causes."""
        deadline = time.monotonic() + wire_seconds + _SETTLE_SECONDS
        while time.monotonic() < deadline:
            self._reader.feed(self._port.read(max(1, self._port.in_waiting)))

    def _await_reply(self, wire_seconds: float) -> str | None:
        deadline = time.monotonic() + wire_seconds + self._work_seconds
        while time.monotonic() < deadline:
            for payload in self._reader.feed(self._port.read(max(1, self._port.in_waiting))):
                reply = None if payload is None else messages.decode_reply(payload)
                if reply is not None and messages.answers(reply, self.id):
                    return describe(reply)
        return None
