"""A store that holds nothing of the user's, and so may be given the test PIN during one case."""

from __future__ import annotations

import os
from typing import Any

from gold448.conformance.cases import DeviationError, Subject
from gold448.conformance.suites.store.scratch import EMPTY, Slot, expect
from gold448.device.conversation import Conversation
from gold448.device.pin import KEY_SIZE
from gold448.device.store import MOST_SLOTS
from gold448.errors import DeviceError
from gold448.link.channel import RefusedError

TEST_PIN = "gold448 conform"
SALT, NEXT_SALT = b"gold448 conform1", b"gold448 conform2"
# The test PIN, stretched. A change of PIN changes only the salt, so one PIN undoes any run; and the
# salt tells it from the user's without a try.
KEYS_BY_SALT = {
    SALT: bytes.fromhex("308c739a59ab5a30f80ff3cbf90c8e5e9f5fde690d16795b4f621a1997c67730"),
    NEXT_SALT: bytes.fromhex("03f61389492fa4bf924de46e65f2444765125df3171b9d2a6af248daf2bba5ca"),
}
TRIES = 8
NO_PIN = "no PIN"


def pin_removal(device: Conversation) -> str:
    command = f"gold448 device pin remove {device.spec.option}"
    return f"the PIN is '{TEST_PIN}'; to remove it, run: {command}"


def pin_state(tries: int = TRIES, *, unlocked: bool = False, salt: bytes = SALT) -> str:
    return f"{'unlocked' if unlocked else 'locked'}, tries left: {tries}, salt {salt!r}"


def others_are_empty(device: Conversation, scratch: int) -> bool:
    """A slot that cannot be described may hold a key."""
    others = (number for number in range(device.info.slots) if number != scratch)
    try:
        return device.info.slots <= MOST_SLOTS and not any(
            device.request("slot", describe_slot=number).slot.type for number in others
        )
    except RefusedError:
        return False


class WholeStore(Slot):
    """It looks for keys and a PIN just before its case: the user's own tests may have run since."""

    def __init__(self, subject: Subject, name: str) -> None:
        super().__init__(subject, name)
        assert subject.lock is None
        self._may_have_a_pin = False

    def pin(self) -> Any:
        return self.device.request("pin", describe_pin={}).pin

    def describe_pin(self) -> str:
        pin = self.pin()
        if not (pin.salt or pin.tries_left or pin.attempt or pin.unlocked):
            return NO_PIN
        return pin_state(pin.tries_left, unlocked=pin.unlocked, salt=pin.salt)

    def set_pin(self, salt: bytes = SALT, /, **unfit: bytes) -> str:
        self._may_have_a_pin = True
        request = {"salt": salt, "key": KEYS_BY_SALT[salt], "entropy": os.urandom(KEY_SIZE)}
        return self.ask("done", set_pin=request | unfit)

    def unlock(self, key: bytes = KEYS_BY_SALT[SALT], attempt: int | None = None) -> str:
        attempt = self.pin().attempt if attempt is None else attempt
        return self.ask("done", unlock={"key": key, "attempt": attempt})

    def remove_pin(self) -> str:
        return self.ask("done", remove_pin={})

    def erase(self) -> None:
        self._check_others("before erase_store")
        expect("erase_store", self.ask("done", erase_store={}), "done")
        expect("describe_pin after erase_store", self.describe_pin(), NO_PIN)
        self._may_have_a_pin = False
        expect("describe_slot after erase_store", self.describe(), EMPTY)
        self._may_hold_a_key = False

    def _check_others(self, step: str) -> None:
        if not others_are_empty(self.device, self.number):
            raise DeviationError(f"the other slots {step}: empty", "one is not, or is refused")

    def _check_free(self) -> None:
        expect("describe_pin at the start", self.describe_pin(), NO_PIN)
        super()._check_free()
        self._check_others("at the start")

    def _clear(self) -> None:
        if self._may_have_a_pin and self.describe_pin() != NO_PIN:
            pin = self.pin()
            if not pin.unlocked and pin.salt in KEYS_BY_SALT:
                expect("unlock at the end", self.unlock(KEYS_BY_SALT[pin.salt]), "done")
            expect("remove_pin at the end", self.remove_pin(), "done")
            expect("describe_pin after remove_pin", self.describe_pin(), NO_PIN)
        self._may_have_a_pin = False
        super()._clear()

    def _recover(self) -> None:
        try:
            self._clear()
        except (DeviceError, DeviationError):  # No try is left, or the PIN does not work.
            self.erase()

    def _leftovers(self) -> list[str]:
        text = f"the store may still have the test PIN; {pin_removal(self.device)}"
        return [text] * self._may_have_a_pin + super()._leftovers()
