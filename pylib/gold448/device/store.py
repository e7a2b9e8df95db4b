"""A device's key store as a whole: its PIN, its erasure, and why it refuses a request."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from gold448.algorithms import ALGORITHMS
from gold448.device.advice import UNREADABLE, Advice, Survey
from gold448.device.conversation import Conversation, printable
from gold448.device.pin import Lock, PinSource
from gold448.errors import InputError
from gold448.formats import RawKey
from gold448.keyinfo import KeyInfo
from gold448.keys.encoding import public_half
from gold448.link import messages
from gold448.link.channel import CORE_HINTS, RefusedError

MOST_SLOTS = 256  # whatever the device claims, so that a listing ends


class Store:
    """Unlocks when a request needs that, and turns each refusal into advice."""

    def __init__(self, device: Conversation, pin: PinSource | None = None) -> None:
        self.device = device
        self._pin = Lock(device, pin)
        self._advice = Advice(device)
        self._file = device.spec.sim.store if device.spec.sim else None
        self._place = self._file and self._file.absolute()  # The program may change its folder.

    def close(self) -> None:
        self.device.close()

    @property
    def missing_file(self) -> Path | None:
        """The sim's store file, if it does not exist: it is new, or its name is mistyped."""
        return None if self._place is None or os.path.lexists(self._place) else self._file

    def erase(self) -> None:
        self._request("done", erase_store={})

    def tries_left(self) -> int | None:
        """How many wrong PINs in a row would lock the device out. None if it has no PIN."""
        with self._explained():
            return self._pin.tries_left()

    def check_has_pin(self) -> None:
        if self.tries_left() is None:
            self._check_has_file()
            raise self._advice.no_pin()

    def check_can_have_pin(self) -> None:
        self._check_has_store()
        if not self.device.offers("pin"):
            raise self._advice.cannot_have_pin()
        if self.device.spec.is_forgetful:
            raise self._advice.would_be_lost("the PIN")

    def unlock(self) -> None:
        """Unlock now, if there is a PIN. Otherwise that is done when a request needs it."""
        with self._explained():
            self._pin.open()

    def set_pin(self, pin: str | bytes) -> None:
        self.check_can_have_pin()
        self._change_pin(lambda: self._pin.set(pin))

    def remove_pin(self) -> None:
        self.check_has_pin()
        self._change_pin(self._pin.remove)

    def _change_pin(self, change: Callable[[], None]) -> None:
        with self._explained():
            try:
                change()
            except RefusedError as error:
                if error.code == "FLASH":
                    raise self._advice.pin_not_written(error) from None
                if error.code == "STORE_DAMAGED":
                    self._pin.open()  # That refusal locks the store, which hides a wrong tag.
                raise

    def _read(self, slot: int, reply: Any) -> KeyInfo | None:
        if not reply.type:
            return None
        name = messages.enum_name("KeyType", reply.type)
        algorithm = next((each for each in ALGORITHMS if each.wire_type == name), None)
        if algorithm is None:
            raise self._advice.unknown_type(slot)
        public = bytes(reply.public_key)
        if len(public) != algorithm.key_size or not is_usable(RawKey(algorithm, public, False)):
            raise self._advice.unusable_key(slot)
        label = printable(reply.label.decode(errors="replace"))
        flags = reply.hardened, reply.require_touch
        return KeyInfo(slot, algorithm.name, label, reply.generated, public, *flags)

    def _survey(self) -> Survey:
        survey = Survey([], [], [], {})
        for slot in range(min(self.device.info.slots, MOST_SLOTS)):
            try:
                reply = self.device.request("slot", describe_slot=slot)
            except RefusedError as error:
                if error.code in UNREADABLE:
                    raise self._advice.unreadable(error) from None
                if error.code == "STORE_DAMAGED":
                    survey.damaged.append(slot)
                elif error.code == "SLOT_NEWER":
                    survey.newer.append(slot)
                elif error.code in CORE_HINTS:
                    survey.coreless[slot] = error
                else:
                    raise
            else:
                if key := self._read(slot, reply.slot):
                    survey.keys.append(key)
        return survey

    def _request(self, expected: str, **fields: Any) -> Any:
        self._check_has_store()
        with self._explained(storing="store_key" in fields):
            return self._pin.run(lambda: self.device.request(expected, **fields))

    @contextlib.contextmanager
    def _explained(self, *, storing: bool = False) -> Iterator[None]:
        try:
            yield
        except RefusedError as error:
            if error.code in UNREADABLE:
                raise self._advice.unreadable(error) from None
            if error.code == "STORE_DAMAGED":
                raise self._advice.damaged(self._survey()) from None
            if error.code == "SLOT_NEWER":
                raise self._advice.newer(self._survey()) from None
            if storing and error.code in CORE_HINTS:
                raise self._advice.core_failed(error, has_pin=bool(self.tries_left())) from None
            if explained := self._advice.refused(error, storing=storing):
                raise explained from None
            raise

    def _check_has_store(self) -> None:
        if "key_store" not in self.device.info.capabilities:
            raise self._advice.no_store()

    def _check_has_file(self) -> None:
        if self.missing_file:
            raise self._advice.no_file(self.missing_file)


def is_usable(public: RawKey) -> bool:
    try:
        public_half(public)
    except InputError:
        return False
    return True
