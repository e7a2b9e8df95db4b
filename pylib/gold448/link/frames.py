"""Frames: 0x00, COBS(payload, CRC-32), 0x00."""

from __future__ import annotations

import zlib

_FULL_RUN = 254
CHECKSUM_SIZE = 4
_LONGEST_FRAME = 1 << 16


def encode(payload: bytes) -> bytes:
    """Return the frame that carries `payload`."""
    frame = bytearray(1)
    for run in (payload + _checksum(payload)).split(b"\0"):
        for start in range(0, len(run) + 1, _FULL_RUN):
            block = run[start : start + _FULL_RUN]
            frame.append(len(block) + 1)
            frame += block
    return bytes(frame) + b"\0"


class Reader:
    """Splits a byte stream into payloads, in bounded memory."""

    def __init__(self) -> None:
        self.partial = b""  # what has come since the last zero

    def feed(self, data: bytes) -> list[bytes | None]:
        """Return the payload of each frame that `data` completes; None for a damaged one."""
        return [decode(frame) for frame in self.split(data)]

    def split(self, data: bytes) -> list[bytes]:
        """Return each frame that `data` completes, without its zeros but still encoded."""
        *frames, partial = (self.partial + data).split(b"\0")
        self.partial = partial[: _LONGEST_FRAME + 1]
        return [frame for frame in frames if frame]


def decode(frame: bytes) -> bytes | None:
    """Return the payload of what stood between two zeros, or None if that is damaged."""
    body = unstuff(frame) or b""
    payload = body[:-CHECKSUM_SIZE]
    return payload if body[-CHECKSUM_SIZE:] == _checksum(payload) else None


def unstuff(frame: bytes) -> bytes | None:
    """Undo COBS, or return None if the blocks do not end where the frame does."""
    if len(frame) > _LONGEST_FRAME:
        return None
    body, at = bytearray(), 0
    while at < len(frame):
        code = frame[at]
        body += frame[at + 1 : at + code]
        at += code
        if code <= _FULL_RUN and at < len(frame):
            body.append(0)
    return bytes(body) if at == len(frame) else None


def _checksum(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(CHECKSUM_SIZE, "little")
