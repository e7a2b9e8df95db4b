"""Frames: 0x00, COBS(payload, CRC-32), 0x00."""

from __future__ import annotations

import zlib

_FULL_RUN = 254
_CHECKSUM_SIZE = 4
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
        self._partial = b""

    def feed(self, data: bytes) -> list[bytes | None]:
        """Return the payload of each frame that `data` completes; None for a damaged one."""
        *frames, partial = (self._partial + data).split(b"\0")
        self._partial = partial[: _LONGEST_FRAME + 1]
        return [_decode(frame) for frame in frames if frame]


def _checksum(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(_CHECKSUM_SIZE, "little")


def _decode(frame: bytes) -> bytes | None:
    if len(frame) > _LONGEST_FRAME:
        return None
    body, at = bytearray(), 0
    while at < len(frame):
        code = frame[at]
        body += frame[at + 1 : at + code]
        at += code
        if code <= _FULL_RUN and at < len(frame):
            body.append(0)
    payload = bytes(body[:-_CHECKSUM_SIZE])
    intact = at == len(frame) and body[-_CHECKSUM_SIZE:] == _checksum(payload)
    return payload if intact else None
