"""What is checked before any case runs: that the scratch slot is free, and can be written."""

from __future__ import annotations

from typing import Any

from gold448.conformance.cases import Subject
from gold448.conformance.plan import Plan
from gold448.conformance.suites.store.whole import KEYS_BY_SALT, pin_removal
from gold448.device.conversation import Conversation
from gold448.device.pin import Lock
from gold448.errors import DeviceError, InputError
from gold448.link import messages
from gold448.link.channel import RefusedError

_UNUSABLE = ("STORE_DAMAGED", "STORE_NEWER", "STORE_FOREIGN")
_NOTHING_WRITTEN = "nothing was written"


def admit(subject: Subject, plan: Plan) -> Lock | None:
    """Raise InputError unless the slot can be used. Returns the lock of a store with a PIN."""
    device, slot = subject.device, subject.scratch_slot
    assert slot is not None
    if device is None or not subject.offers("key_store"):
        raise InputError(
            f"--scratch-slot needs a key store, and {device.name if device else 'the host'} "
            "has none",
            "leave out --scratch-slot, or name a device that stores keys, such as sim",
        )
    if not 0 <= slot < device.info.slots:
        raise InputError(
            f"{device.name} has no slot {slot}: it has {device.info.slots}, numbered from 0",
            _listing(device),
        )
    salt = _look(device, "pin", describe_pin={}).salt if device.offers("pin") else b""
    if salt in KEYS_BY_SALT:
        raise InputError(
            f"{device.name} has the test PIN of a run that was cut short; {_NOTHING_WRITTEN}",
            pin_removal(device),
        )
    if _look(device, "slot", describe_slot=slot).type:
        raise _occupied(device, slot)
    if not salt:
        if plan.pin_options:
            raise InputError(
                f"{device.name} has no PIN; {_NOTHING_WRITTEN}", f"leave out {plan.pin_options[0]}"
            )
        return None
    if plan.pin is None:
        raise InputError(
            f"--scratch-slot needs the PIN of {device.name}; {_NOTHING_WRITTEN}",
            "give it with --pin-env, or leave out --scratch-slot",
        )
    return Lock(device, plan.pin)


def _look(device: Conversation, body: str, **request: Any) -> Any:
    try:
        return getattr(device.request(body, **request), body)
    except DeviceError as error:
        code = error.code if isinstance(error, RefusedError) else None
        if code in _UNUSABLE:
            raise InputError(f"{error}; {_NOTHING_WRITTEN}", _listing(device)) from None
        if code == "SLOT_NEWER" and "describe_slot" in request:
            raise _occupied(device, request["describe_slot"]) from None
        # Other trouble fails the cases, none of which writes before it has looked for itself.
        return getattr(messages.message_class("Reply")(), body)


def _occupied(device: Conversation, slot: int) -> InputError:
    text = f"slot {slot} on {device.name} holds a key; {_NOTHING_WRITTEN}"
    return InputError(text, _listing(device))


def _listing(device: Conversation) -> str:
    return f"to find an empty slot, run: gold448 device keys {device.spec.option}"
