"""Writes a message as one line of text that holds no secret."""

from __future__ import annotations

from typing import Any

from gold448.link import messages

# Any other field shows only its length, so a new one is hidden until it is listed. No field of
# bytes belongs here, not even a public one. Nothing has been cross-checked yet: a faulty signature
# can reveal the key, and a new device may put a secret where the public key should be.
SHOWN = {
    "Request": "id count_cycles hardened describe_slot delete_slot set_baud set_clock_hz",
    "Reply": "id cycles core_cycles error verdict store",
    "Info": "protocol_version board build max_chunk capabilities idle_timeout_ms clock_hz slots "
    "max_work_ms max_signed_message max_verified_message serial_number",
    "Key": "slot",
    "StoreKey": "slot type replace require_touch",
    "Slot": "type generated hardened require_touch",
    "PinState": "tries_left attempt unlocked",
    "Unlock": "attempt",
    "Sign": "operation",
    "Position": "operation offset",
    "Diagnose": "routine",
    "Representation": "limbs limb_bytes radix_bits unit_bits max_magnitude max_subtrahend "
    "sub_growth",
}
_IDS = ("id", "operation")


def describe(message: Any) -> str:
    """Return such text as `id=0x00000007 load_signer{secret=<57 bytes>}`. Alters `message`."""
    size = message.ByteSize()
    message.DiscardUnknownFields()
    unknown = size - message.ByteSize()
    words = _fields(message) + [f"<{unknown} bytes of unknown fields>"] * (unknown > 0)
    return " ".join(words) or "<empty>"


def _fields(message: Any) -> list[str]:
    shown, words = SHOWN.get(message.DESCRIPTOR.name, "").split(), []
    for field, value in message.ListFields():
        is_single = isinstance(value, int | float | str | bytes) or hasattr(value, "ListFields")
        values = [value] if is_single else value
        if field.message_type:
            words += [f"{field.name}{{{' '.join(_fields(each))}}}" for each in values]
        else:
            text = (
                _plain(field, each) if field.name in shown else _hidden(each) for each in values
            )
            words.append(f"{field.name}={','.join(text)}")
    return words


def _plain(field: Any, value: Any) -> str:
    if field.enum_type:
        return messages.enum_name(field.enum_type.name, value)
    # repr escapes whatever could steer a terminal.
    return f"{value:#010x}" if field.name in _IDS else repr(value)


def _hidden(value: Any) -> str:
    return f"<{len(value)} bytes>" if isinstance(value, bytes) else "<hidden>"
