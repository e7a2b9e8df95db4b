"""Words a key store's failures. Each names the slot, the state of things and a next step."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from gold448.algorithms import DEFAULT, Algorithm
from gold448.backends.device import CHECK_FIRMWARE
from gold448.backends.reference import REFERENCE
from gold448.device.conversation import Conversation
from gold448.errors import CrossCheckError, DeviceError, InputError, StoreError
from gold448.keyinfo import KeyInfo
from gold448.link.channel import CHECK_FLASH, RefusedError

# The refusals of a store in which no slot can be read.
UNREADABLE = {
    "STORE_NEWER": "was written by newer firmware",
    "STORE_FOREIGN": "holds other data, or is damaged beyond recognition",
}


class Survey(NamedTuple):
    """The keys that can be read, and the numbers of the slots that cannot."""

    keys: list[KeyInfo]
    damaged: list[int]
    newer: list[int]
    coreless: dict[int, RefusedError]  # Describing an X448 key takes the FPGA core, if any.


class Advice:
    """Makes the errors for one device, with commands that can be pasted into a shell."""

    def __init__(self, device: Conversation) -> None:
        self._device = device
        self._where = device.spec.text
        self._option = device.spec.option

    # What the caller asked for cannot be done.

    def no_store(self) -> DeviceError:
        return DeviceError(f"{self._device.name} cannot store keys", "use a key file")

    def no_file(self, file: Path) -> InputError:
        return InputError(
            f"there is no key store {file}, so every slot is empty",
            f"check the path; to create it, run: gold448 keygen {self._target(0)}",
        )

    def no_such_slot(self, slot: int) -> InputError:
        last = self._device.info.slots - 1
        return InputError(f"{self._where} has no slot {slot}", f"its slots are 0 to {last}")

    def empty(self, slot: int, wanted: Algorithm | None, survey: Survey) -> InputError:
        hints = [_alternatives(wanted, survey)]
        if self._device.spec.is_forgetful:
            hints = ["plain sim starts empty each time; name its store: --device sim:store=FILE"]
        elif "key_generation" in self._device.info.capabilities:
            kind = _type_option(wanted)
            hints.append(f"to fill this one, run: gold448 keygen{kind} {self._target(slot)}")
        else:
            hints.append(f"to fill this one, run: gold448 convert KEY {self._target(slot)}")
        return InputError(f"{self._name(slot)} is empty", *hints)

    def nothing_to_delete(self, slot: int, survey: Survey) -> InputError:
        return InputError(
            f"{self._name(slot)} is empty; nothing was deleted", _alternatives(None, survey)
        )

    def wrong_algorithm(self, key: KeyInfo, wanted: Algorithm, survey: Survey) -> InputError:
        return InputError(
            f"{self._name(key.slot)} holds an {key.algorithm} key, "
            f"and {wanted.purpose} needs an {wanted} key",
            _alternatives(wanted, survey),
        )

    def occupied(self, slot: int) -> InputError:
        return InputError(
            f"{self._name(slot)} already holds a key; nothing was stored",
            "choose another slot, or destroy that key with replace=True",
        )

    def would_be_lost(self, what: str) -> InputError:
        return InputError(
            f"this sim forgets its flash when it stops, so {what} would be lost; "
            "nothing was stored",
            f"keep its flash in a file: --device {self._where.rstrip(':')}"
            f"{',' if '=' in self._where else ':'}store=FILE",
        )

    def cannot_generate(self, slot: int, algorithm: Algorithm) -> DeviceError:
        return DeviceError(
            f"{self._device.name} has no random number generator, so it cannot make a key",
            f"make one on this computer: gold448 keygen{_type_option(algorithm)} -o KEY",
            f"then import it: gold448 convert KEY {self._target(slot)}",
        )

    def no_button(self) -> DeviceError:
        return DeviceError(
            f"{self._device.name} cannot require a touch; nothing was stored",
            f"it needs a user button, and current firmware: {self._reflash()}",
        )

    def cannot_have_pin(self) -> DeviceError:
        return DeviceError(
            f"the firmware of {self._device.name} does not offer a PIN",
            f"update it, which keeps its keys: {self._reflash()}",
        )

    def no_pin(self) -> InputError:
        return InputError(
            f"{self._where} has no PIN; nothing was done",
            "if it had one, check that this is the right device: its keys are not protected",
            f"to set one, run: gold448 device pin set {self._option}",
        )

    def replaced(self, slot: int) -> DeviceError:
        return DeviceError(
            f"the key in {self._name(slot)} has been deleted or replaced",
            f"to see what is there, run: gold448 device keys {self._option}",
        )

    # The device's answer is wrong.

    def unknown_type(self, slot: int) -> DeviceError:
        return DeviceError(f"{self._name(slot)} holds an unknown type of key", "update gold448")

    def unusable_key(self, slot: int) -> DeviceError:
        return DeviceError(f"{self._name(slot)} gives an unusable public key", CHECK_FIRMWARE)

    def not_stored(self) -> DeviceError:
        return DeviceError(f"{self._device.name} did not store the key", CHECK_FIRMWARE)

    def unrestricted(self, slot: int, missing: str) -> DeviceError:
        return DeviceError(
            f"{self._name(slot)} holds the key, but does not require {missing}",
            f"delete it: gold448 device delete slot:{slot} {self._option}",
            CHECK_FIRMWARE,
        )

    def imported_wrongly(self, slot: int) -> CrossCheckError:
        return CrossCheckError(
            f"cross-check failed: {self._device.name} and {REFERENCE.name} disagree on the "
            f"public key of what is now in slot {slot}",
            f"keep your copy of the key, and run: gold448 device delete slot:{slot} {self._option}",
            CHECK_FIRMWARE,
        )

    # The device refuses.

    def pin_not_written(self, error: RefusedError) -> DeviceError:
        return DeviceError(
            f"{error}; the PIN may be the old one or the new, and an earlier copy of the keys, "
            "perhaps unencrypted, may still be in its flash",
            CHECK_FLASH,
            "it erases such a copy when it starts, if it can; if this recurs, retire the board",
        )

    def refused(self, error: RefusedError, *, storing: bool) -> DeviceError | None:
        """Explain a refusal, if there is more to say than `error` does."""
        if error.code == "UNSUPPORTED" and "hardened" not in self._device.info.capabilities:
            return DeviceError(
                str(error),
                "a key may require the hardened mode, which this board lacks",
                "use the store with the board that made it",
            )
        if error.code == "FLASH":
            return DeviceError(
                str(error),
                CHECK_FLASH,
                "a change may have been made all the same",
                f"to see what it holds now, run: gold448 device keys {self._option}",
            )
        if error.code == "RANDOMNESS" and storing:
            other_way = "" if self._device.hardened else ", or import a key"
            return DeviceError(f"{error}; nothing was stored", f"reset it and try again{other_way}")
        return None

    def core_failed(self, error: RefusedError, *, has_pin: bool) -> DeviceError:
        # With a PIN, the public key is computed before the write as well as after it.
        outcome = (
            "the key may or may not have been stored"
            if has_pin
            else "the key was stored, but its public key was not computed"
        )
        return DeviceError(
            f"{error}; {outcome}",
            *error.hints,
            f"once the core works, run: gold448 device keys {self._option}",
        )

    def unreadable(self, error: RefusedError) -> StoreError:
        return StoreError(
            f"the key store on {self._where} {UNREADABLE[error.code]}; nothing was changed",
            *["to use its keys, flash the newer firmware again"] * (error.code == "STORE_NEWER"),
            f"to destroy what it holds and start again, run: gold448 device erase {self._option}",
        )

    def damaged(self, survey: Survey) -> StoreError:
        # Without the PIN's record, every slot counts as damaged.
        in_slots = 0 < len(survey.damaged) < self._device.info.slots
        which = f" in {_numbers(survey.damaged)}" if in_slots else ""
        hints = _still_usable(survey)
        if in_slots and self._device.offers("pin"):
            hints.append(self._give_up(survey.damaged))
        elif in_slots:
            hints.append(f"current firmware can delete a damaged key alone: {self._reflash()}")
        return StoreError(
            f"the key store on {self._where} is damaged{which}; nothing was changed",
            *hints,
            f"to destroy every key and start again, run: gold448 device erase {self._option}",
            intact=survey.keys,
        )

    def newer(self, survey: Survey) -> StoreError:
        which = f" in {_numbers(survey.newer)}" if survey.newer else ""
        return StoreError(
            f"the key store on {self._where} has a key{which} that needs newer firmware; "
            "nothing was changed",
            *_still_usable(survey),
            "to use that key, flash the newer firmware again",
            self._give_up(survey.newer),
            intact=survey.keys,
        )

    def coreless(self, survey: Survey) -> StoreError:
        error = next(iter(survey.coreless.values()))
        return StoreError(
            f"{error}, so {_numbers([*survey.coreless])} cannot be described; nothing was changed",
            *_still_usable(survey),
            *error.hints,
            intact=survey.keys,
        )

    def _give_up(self, slots: list[int]) -> str:
        what, slot = ("that key", slots[0]) if len(slots) == 1 else ("such a key", "N")
        command = f"gold448 device delete slot:{slot} --force {self._option}"
        return f"to destroy {what} alone, run: {command}"

    def _reflash(self) -> str:
        return f"gold448 device flash --board {self._device.info.board}"

    def _name(self, slot: int) -> str:
        return f"slot {slot} on {self._where}"

    def _target(self, slot: int) -> str:
        return f"{self._option} -o slot:{slot}"


def _type_option(algorithm: Algorithm | None) -> str:
    return f" --type {algorithm.id}" if algorithm and algorithm is not DEFAULT else ""


def _alternatives(wanted: Algorithm | None, survey: Survey) -> str:
    slots = [key.slot for key in survey.keys if wanted is None or key.algorithm == wanted.name]
    kind = "" if wanted is None else f"{wanted.purpose} "
    aside = f"leaving aside {_numbers([*survey.coreless])}, " if survey.coreless else ""
    if len(slots) > 1:
        return f"{aside}{_numbers(slots)} hold {kind}keys"
    return f"{aside}{_numbers(slots) if slots else 'no slot'} holds a {kind}key"


def _still_usable(survey: Survey) -> list[str]:
    slots = [key.slot for key in survey.keys]
    return [f"{_numbers(slots)} can still be used"] if slots else []


def _numbers(slots: list[int]) -> str:
    *others, last = map(str, slots)
    return f"slots {', '.join(others)} and {last}" if others else f"slot {last}"
