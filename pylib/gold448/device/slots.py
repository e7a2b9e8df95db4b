"""The keys that a device keeps in its flash: lists, makes, uses and destroys them."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import NamedTuple, Self, TypeVar

from gold448.algorithms import Algorithm, Purpose, named
from gold448.backends.base import Backend, Exchanger, Message, Signer
from gold448.backends.crosscheck import CrossCheckBackend, VerifiedSigner
from gold448.backends.reference import REFERENCE
from gold448.device import touch
from gold448.device.conversation import Conversation
from gold448.device.pin import PinSource
from gold448.device.store import Store, is_usable
from gold448.errors import InputError
from gold448.formats import RawKey
from gold448.keyinfo import KeyInfo
from gold448.keys.classes import AnyPrivateKey, stored_key
from gold448.keys.encoding import public_half
from gold448.keys.values import checked_label
from gold448.link import messages
from gold448.link.channel import RefusedError

T = TypeVar("T")

_ENTROPY_SIZE = 32


class Placement(NamedTuple):
    """Where and how a key is to be stored."""

    slot: int
    label: str = ""
    replace: bool = False
    require_touch: bool = False


class Slots(Store):
    """One device's keys. `backend` is that device, under a cross-check if one is wanted."""

    def __init__(
        self, device: Conversation, *, cross_check: bool, pin: PinSource | None = None
    ) -> None:
        super().__init__(device, pin)
        self.backend: Backend = CrossCheckBackend(device) if cross_check else device
        self._cross_check = cross_check

    @classmethod
    def open(
        cls,
        spec: str,
        *,
        cross_check: bool = True,
        hardened: bool = False,
        pin: PinSource | None = None,
    ) -> Self:
        return cls(Conversation.open(spec, hardened=hardened), cross_check=cross_check, pin=pin)

    def keys(self) -> list[KeyInfo]:
        state = self._request("store", describe_store={}).store
        with self._explained():
            survey = self._survey()
        if survey.damaged or messages.enum_name("StoreState", state) != "STORE_STATE_READY":
            raise self._advice.damaged(survey)
        if survey.newer:
            raise self._advice.newer(survey)
        if survey.coreless:
            raise self._advice.coreless(survey)
        return survey.keys

    def describe(self, slot: int) -> KeyInfo | None:
        self._check_number(slot)
        return self._read(slot, self._request("slot", describe_slot=slot).slot)

    def occupant(self, slot: int, algorithm: Algorithm | None = None) -> KeyInfo:
        """Describe a key that must be there, and be of `algorithm` if that is given."""
        key = self.describe(slot)
        if key is None:
            self._check_has_file()
            raise self._advice.empty(slot, algorithm, self._survey())
        if algorithm is not None and algorithm.name != key.algorithm:
            raise self._advice.wrong_algorithm(key, algorithm, self._survey())
        return key

    def private_key(self, key: KeyInfo) -> AnyPrivateKey:
        """Return the object that works with a stored key."""
        algorithm = named(key.algorithm)
        bound: Signer | Exchanger
        match algorithm.purpose:
            case Purpose.SIGNING:
                bound = _Signer(self, key, self.device.slot_signer(key.slot))
                if self._cross_check:
                    bound = VerifiedSigner(bound, self.device.name)
            case Purpose.AGREEMENT:
                bound = self.exchanger(key)
        return stored_key(algorithm, bound, self.backend)

    def exchanger(self, key: KeyInfo) -> Exchanger:
        return _Exchanger(self, key, self.device.slot_exchanger(named(key.algorithm), key.slot))

    def check_can_store(self, place: Placement, algorithm: Algorithm, *, generate: bool) -> None:
        self._check_number(place.slot)
        self.device.require(algorithm.capability)
        if self.device.spec.is_forgetful:
            raise self._advice.would_be_lost("the key")
        if generate and not self.device.offers("key_generation"):
            raise self._advice.cannot_generate(place.slot, algorithm)
        if place.require_touch and not self.device.offers("touch"):
            raise self._advice.no_button()

    def generate(self, place: Placement, algorithm: Algorithm) -> KeyInfo:
        self.check_can_store(place, algorithm, generate=True)
        return self._store(place, algorithm, entropy=os.urandom(_ENTROPY_SIZE))

    def import_key(self, place: Placement, key: RawKey) -> KeyInfo:
        self.check_can_store(place, key.algorithm, generate=False)
        if not is_usable(public_half(key)):
            raise InputError("this key's public key has small order", "make a new key")
        stored = self._store(place, key.algorithm, secret=key.value)
        if self._cross_check and stored.public_key != public_half(key, REFERENCE).value:
            raise self._advice.imported_wrongly(place.slot)
        return stored

    def delete(self, slot: int) -> None:
        # Not described first: that would need a working generator for a hardened key.
        self._check_number(slot)
        self._check_has_file()
        try:
            self._request("done", delete_slot=slot)
        except RefusedError as error:
            if error.code != "SLOT_EMPTY":
                raise
            raise self._advice.nothing_to_delete(slot, self._survey()) from None

    def use(self, key: KeyInfo, work: Callable[[], T]) -> T:
        """Hold the device, so that a key object never works with its slot's next occupant."""
        with self.device.lock, self._explained():
            now = self.describe(key.slot)
            if now is None or now.public_key != key.public_key:
                raise self._advice.replaced(key.slot)
            return touch.when_pressed(self.device, key.slot, lambda: self._pin.run(work))

    def _store(self, place: Placement, algorithm: Algorithm, **source: bytes) -> KeyInfo:
        request = {
            "slot": place.slot,
            "type": algorithm.wire_type,
            "label": checked_label(place.label),
            "replace": bool(place.replace),
            "require_touch": bool(place.require_touch),
        }
        # Both come first, so that no secret is sent in vain.
        if not place.replace and self.describe(place.slot) is not None:
            raise self._advice.occupied(place.slot)
        self.unlock()
        key = self._read(place.slot, self._request("slot", store_key=request | source).slot)
        if key is None or key.algorithm != algorithm.name:
            raise self._advice.not_stored()
        if self.device.hardened and not key.hardened:
            raise self._advice.unrestricted(place.slot, "the hardened mode")
        if place.require_touch and not key.require_touch:
            raise self._advice.unrestricted(place.slot, "a touch")
        return key

    def _check_number(self, slot: int) -> None:
        if not isinstance(slot, int) or isinstance(slot, bool):
            raise TypeError(f"a slot is a whole number, not {type(slot).__name__}")
        self._check_has_store()
        if not 0 <= slot < self.device.info.slots:
            raise self._advice.no_such_slot(slot)


class _Signer:
    def __init__(self, slots: Slots, key: KeyInfo, signer: Signer) -> None:
        self._slots, self._key, self._signer = slots, key, signer

    def public(self) -> bytes:
        return self._key.public_key

    def sign(self, message: Message, context: bytes = b"") -> bytes:
        return self._slots.use(self._key, lambda: self._signer.sign(message, context))

    def sign_digest(self, digest: bytes, context: bytes = b"") -> bytes:
        return self._slots.use(self._key, lambda: self._signer.sign_digest(digest, context))


class _Exchanger:
    def __init__(self, slots: Slots, key: KeyInfo, exchanger: Exchanger) -> None:
        self._slots, self._key, self._exchanger = slots, key, exchanger

    def public(self) -> bytes:
        return self._key.public_key

    def exchange(self, peer: bytes) -> bytes:
        return self._slots.use(self._key, lambda: self._exchanger.exchange(peer))
