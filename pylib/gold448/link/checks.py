"""Names the check that a frame fails, down to the usual mistakes in a new device.

This explains a failure and never decides what is accepted. Like all framing on the host it is not
constant time. Its words are fixed, since a frame's bytes may be secret.
"""

from __future__ import annotations

import enum
import re
import zlib
from typing import Any, NamedTuple

from gold448.link import frames, messages

_ID_TAG, _VARINT_ID_TAG = b"\x0d", b"\x08"  # field 1, as a fixed32 and as a varint
_DAMAGED_FRAME = b"\x18\x01"  # Reply.error
_ONES = 0xFFFF_FFFF
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_TEXT_SHARE, _SHORTEST_TEXT = 0.9, 4

_ZLIB = "use zlib's CRC-32 of the message, low byte first; that of 123456789 is 0xCBF43926"
_FRAME = "send a zero, then the message and its CRC-32 COBS-encoded together, then a zero"
_COPY_ID = "copy the request's id into the reply: field 1, a fixed32, low byte first"


class Flaw(enum.Enum):
    """The check that failed, and the fix. Of several, the earliest says the most."""

    CRC_ORDER = "the CRC is in the wrong byte order", "send the CRC-32's low byte first"
    CRC_FINAL_XOR = "the CRC lacks its final XOR", "XOR the CRC-32 with 0xFFFFFFFF at the end"
    CRC_START = "the CRC has the wrong initial value", "start the CRC-32 from 0xFFFFFFFF"
    CRC_UNREFLECTED = "the CRC is not reflected, as in CRC-32/MPEG-2 or BZIP2", _ZLIB
    NEWLINES = "each 0x0A has become 0x0D 0x0A", "send frames as raw bytes, not as a console's text"
    LENGTH_PREFIX = "a length comes before the message", "encode the Reply without a length"
    NOT_A_REPLY = (
        "the frame is intact, but its message is not a Reply",
        "encode one Reply of gold448.proto, whose strings must be UTF-8",
    )
    ID_VARINT = "the id is a varint, not a fixed32", _COPY_ID
    ID_ORDER = "the id is in the wrong byte order", _COPY_ID
    NO_ID = "the reply has no id", f"{_COPY_ID}; with Nanopb, set has_id too"
    WRONG_ID = "the id is not the request's", _COPY_ID
    NO_COBS = "the frame is not COBS-encoded", _FRAME
    UNOPENED = "other bytes run into the frame, which has no opening zero", _FRAME
    UNCLOSED = "the frame has no closing zero", "send the whole frame, and end it with a zero"
    NO_CRC = "the frame has no CRC", _ZLIB
    CRC_SIZE = "the checksum is shorter than a CRC-32", _ZLIB
    COBS = "the frame is not valid COBS", f"{_FRAME}; a block's code is its length plus 1"
    CRC = "the CRC does not match", _ZLIB
    REFUSED = (
        "it answers DAMAGED_FRAME to every attempt",
        "check how it receives: it must undo COBS, and then find zlib's CRC-32 of the message in "
        "the last 4 bytes, low byte first",
    )
    ECHO = "it is an echo of the request", "turn the echo off: a device sends only replies"
    TEXT = (
        "it sends text, such as a boot log or a console's",
        "read it in a terminal program; check that this is the protocol's port, and that the "
        "firmware gets as far as serving it",
    )
    # What to do about these two depends on the kind of link.
    DAMAGE = "its replies arrive damaged or in pieces, and not the same way each time", ""
    NOISE = "it sends noise, with no frame in it", ""

    def __init__(self, check: str, fix: str) -> None:
        self.check, self.fix = check, fix


class Asked(NamedTuple):
    """A request, against which its answers are judged."""

    id: int
    payload: bytes

    @property
    def opening(self) -> bytes:
        """How a Reply to it starts."""
        return _ID_TAG + self.id.to_bytes(4, "little")

    def find_id(self, frame: bytes) -> int:
        """Return where `opening` is in a frame, or -1. COBS may have put a code for any zero."""
        pattern = b".".join(map(re.escape, self.opening.split(b"\0")))
        found = re.search(pattern, frame, re.DOTALL)
        return found.start() if found else -1


def examine(frame: bytes, asked: Asked, *, closed: bool = True) -> Flaw | None:
    """Judge the bytes before a zero, or unless `closed` before a silence. None is a good reply."""
    payload = frames.decode(frame)
    if payload == asked.payload:
        return Flaw.ECHO
    if payload is not None:
        return _message_flaw(payload, asked) if closed else Flaw.UNCLOSED
    if flaw := _checksum_flaw(frames.unstuff(frame) or b""):
        return flaw
    head, zero, _ = asked.opening.partition(b"\0")
    if (frame + b"\0").startswith((head + zero, _DAMAGED_FRAME)):
        return Flaw.NO_COBS
    if frames.decode(frame.replace(b"\r\n", b"\n")):
        return Flaw.NEWLINES
    at = asked.find_id(frame)
    if at > 1 and (payload := frames.decode(frame[at - 1 :])):
        return Flaw.ECHO if payload == asked.payload else Flaw.UNOPENED
    if at < 0 and is_text(frame):
        return Flaw.TEXT
    return framing_flaw(frame) if closed else Flaw.UNCLOSED


def framing_flaw(frame: bytes) -> Flaw:
    """Tell which of its two checks a damaged frame fails."""
    return Flaw.COBS if frames.unstuff(frame) is None else Flaw.CRC


def resembles_reply(frame: bytes, asked: Asked) -> bool:
    """Whether damaged bytes began as an answer to this request, rather than as noise."""
    body = frames.unstuff(frame) or b""
    return (
        asked.find_id(frame) >= 0
        or _DAMAGED_FRAME in frame
        or any(_is_reply(each) for each in (body, body[: -frames.CHECKSUM_SIZE]))
        or any(_is_reply(frames.decode(frame[:end]) or b"") for end in (len(frame), -1, -2))
    )


def is_text(data: bytes) -> bool:
    text = data.decode(errors="surrogateescape")
    plain = sum(each.isprintable() or each in "\t\r\n\x1b" for each in text)
    return plain >= max(_SHORTEST_TEXT, _TEXT_SHARE * len(text))


def _is_reply(payload: bytes) -> bool:
    reply = messages.decode_reply(payload)
    return reply is not None and reply.WhichOneof("body") is not None


def _checksum_flaw(body: bytes) -> Flaw | None:
    """Recognise a checksum that is right in some other way than ours."""
    payload, sent = body[: -frames.CHECKSUM_SIZE], body[-frames.CHECKSUM_SIZE :]
    if any(payload):  # Zeros, which a break condition gives, are their own CRC in some variants.
        crc, from_zero = zlib.crc32(payload), zlib.crc32(payload, _ONES)
        mirrored = zlib.crc32(payload.translate(_MIRRORED)).to_bytes(4, "little")
        unreflected = int.from_bytes(mirrored.translate(_MIRRORED), "big")
        variants = {
            crc: Flaw.CRC_ORDER,
            crc ^ _ONES: Flaw.CRC_FINAL_XOR,
            **dict.fromkeys((from_zero, from_zero ^ _ONES), Flaw.CRC_START),
            **dict.fromkeys((unreflected, unreflected ^ _ONES), Flaw.CRC_UNREFLECTED),
        }
        for value in int.from_bytes(sent, "little"), int.from_bytes(sent, "big"):
            if value in variants:
                return variants[value]
    # The longest first, since a checksum can pass for a field that we do not know.
    for size, flaw in (4, None), (2, Flaw.CRC_SIZE), (1, Flaw.CRC_SIZE), (0, Flaw.NO_CRC):
        if len(body) > size and _is_reply(body[: len(body) - size]):
            return flaw
    return None


def _message_flaw(payload: bytes, asked: Asked) -> Flaw | None:
    reply: Any = messages.decode_reply(payload)
    if reply is not None and messages.reports_damage(reply):
        return Flaw.REFUSED
    if reply is not None and messages.answers(reply, asked.id):
        return None
    if _has_length_prefix(payload):
        return Flaw.LENGTH_PREFIX
    if not _is_reply(payload):
        return Flaw.NOT_A_REPLY
    if reply.id == 0:
        return Flaw.ID_VARINT if payload.startswith(_VARINT_ID_TAG) else Flaw.NO_ID
    is_swapped = reply.id.to_bytes(4, "big") == asked.id.to_bytes(4, "little")
    return Flaw.ID_ORDER if is_swapped else Flaw.WRONG_ID


def _has_length_prefix(payload: bytes) -> bool:
    for size in 1, 2, 4:
        prefix, rest = payload[:size], payload[size:]
        varint = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(prefix))
        lengths = varint, int.from_bytes(prefix, "little"), int.from_bytes(prefix, "big")
        if len(rest) in lengths and _is_reply(rest):
            return True
    return False
