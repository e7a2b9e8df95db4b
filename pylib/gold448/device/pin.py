"""A device's PIN: stretches it, unlocks with it, and never spends two tries on it."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from gold448.backends.device import CHECK_FIRMWARE
from gold448.device.conversation import Conversation
from gold448.errors import DeviceError, InputError, PinError, StoreError
from gold448.keys.values import frozen
from gold448.link.channel import CHECK_FLASH, RefusedError

T = TypeVar("T")
# Given the tries that are left, returns the PIN or raises PinError. It is asked once at most.
PinSource: TypeAlias = Callable[[int], str | bytes]

_SHORTEST = 4
SALT_SIZE, KEY_SIZE = 16, 32
_SCRYPT = {"n": 1 << 17, "r": 8, "p": 1}  # 128 MiB; fixed, so that no device can ask for less
_ROUNDS = 8  # with a device that keeps resetting, or forks of a sim that unlock at once


def normalized(pin: str | bytes, noun: str = "PIN") -> bytes:
    """Return the bytes that stand for a PIN, however its accents and its line's end were typed."""
    text = (
        pin if isinstance(pin, str) else frozen(pin, f"a {noun}").decode(errors="surrogateescape")
    )
    text = unicodedata.normalize("NFKC", text).strip()
    outcome = "nothing was changed, and no try was spent"
    if not text.isprintable():
        raise InputError(
            f"the {noun} is not one line of printable text in UTF-8; {outcome}",
            "look for a tab or an invisible character; save a file as UTF-8",
        )
    if len(text) < _SHORTEST:
        fault = "is too short" if text else "is empty"
        raise InputError(
            f"the {noun} {fault}; {outcome}",
            f"a PIN has {_SHORTEST} characters or more",
        )
    return text.encode()


def stretch(pin: bytes, salt: bytes) -> bytes:
    """Return the key that the device is sent in place of a normalized PIN."""
    return Scrypt(salt, KEY_SIZE, **_SCRYPT).derive(pin)


def _tries(count: int) -> str:
    return f"{count} {'try is' if count == 1 else 'tries are'} left"


@dataclass
class _Guess:
    """A stretched PIN, and what has become of its try."""

    key: bytes = field(repr=False)
    unanswered_at: int = 0  # the tries that were left before one whose answer has not come
    failure: str | None = None


class Lock:
    """Keeps one device unlocked, for as long as the PIN that it was given is right."""

    def __init__(self, device: Conversation, source: PinSource | None = None) -> None:
        self._device, self._source = device, source
        self._where = device.spec.text
        self._guesses: dict[bytes, _Guess] = {}  # by salt

    def tries_left(self) -> int | None:
        """None if the device has no PIN."""
        state = self._state()
        return None if state is None else int(state.tries_left)

    def open(self) -> None:
        """Unlock the device, if it has a PIN and is locked."""
        with self._device.lock:
            for _ in range(_ROUNDS):
                state = self._state()
                if state is None or state.unlocked or self._try(state):
                    for guess in self._guesses.values():
                        guess.unanswered_at = 0
                    return
            raise DeviceError(
                f"{self._where} does not judge its PIN; no try was spent",
                "check its power supply, and that no other program is using it",
                CHECK_FIRMWARE,
            )

    def run(self, work: Callable[[], T]) -> T:
        """Do `work`, and do it again after unlocking if the device asks for that."""
        with self._device.lock:
            for _ in range(_ROUNDS):
                try:
                    return work()
                except RefusedError as error:
                    if error.code != "PIN_NEEDED":
                        raise
                self.open()
            raise self._keeps_resetting()

    def set(self, pin: str | bytes) -> None:
        """Set or change the PIN, and go on with the new one."""
        salt = os.urandom(SALT_SIZE)
        key = stretch(normalized(pin, "new PIN"), salt)
        with self._device.lock:
            self.open()
            # Noted first, so that it is used if the change is made but its answer is lost.
            self._guesses[salt] = _Guess(key)
            self._change(salt, set_pin={"salt": salt, "key": key, "entropy": os.urandom(KEY_SIZE)})

    def remove(self) -> None:
        with self._device.lock:
            self.open()
            self._change(None, remove_pin={})

    def _change(self, salt: bytes | None, **request: Any) -> None:
        """Bring the unlocked device to the PIN that has this salt, or to none."""
        try:
            self._insist(salt, request)
        except DeviceError as error:
            if not isinstance(error, RefusedError):
                error.hints += ("no key is lost, but the change may have been made",)
            raise
        self._source = None
        self._guesses = {salt: self._guesses[salt]} if salt else {}

    def _insist(self, salt: bytes | None, request: dict[str, Any]) -> None:
        for _ in range(_ROUNDS):
            try:
                self._device.request("done", **request)
                return
            except RefusedError as error:
                if error.code not in ("PIN_NEEDED", "STATE"):
                    raise
            # After a reset, a repeated request is refused even if it was carried out.
            if getattr(self._state(), "salt", None) == salt:
                return
            self.open()
        raise self._keeps_resetting()

    def _state(self) -> Any | None:
        if "pin" not in self._device.info.capabilities:
            return None
        state = self._device.request("pin", describe_pin={}).pin
        if len(state.salt) not in (0, SALT_SIZE):
            raise DeviceError(f"{self._device.name} gives an unusable salt", CHECK_FIRMWARE)
        return state if state.salt else None

    def _try(self, state: Any) -> bool:
        """False if the device has moved past this attempt: by a repeat of it, or by a reset."""
        left = state.tries_left
        if left == 0:
            raise StoreError(
                f"{self._where} is locked out after too many wrong PINs", self._way_out()
            )
        guess = self._guess(state.salt, left)
        if left < guess.unanswered_at:
            # Even a PIN that was right before: power that fails in each try would use them all up.
            guess.failure = f"{self._where} counted the PIN as wrong, or was reset as it judged it"
        if guess.failure:
            raise self._refusal(guess.failure, left)
        guess.unanswered_at = left
        try:
            self._device.request("done", unlock={"key": guess.key, "attempt": state.attempt})
        except RefusedError as error:
            if error.code == "PIN_WRONG":
                guess.failure, guess.unanswered_at = f"wrong PIN for {self._where}", 0
                raise self._refusal(guess.failure, left - 1) from None
            if error.code == "FLASH":
                raise DeviceError(
                    f"{error}, which can cost a try even with the right PIN; "
                    f"{_tries(self.tries_left() or 0)}",
                    f"before you try again, {CHECK_FLASH}",
                ) from None
            if error.code not in ("STATE", "PIN_BLOCKED"):
                raise
            return False
        return True

    def _guess(self, salt: bytes, left: int) -> _Guess:
        """A PIN meets only one salt. Another means a new PIN, on which each fork would guess."""
        if salt not in self._guesses:
            if self._source is None:
                cause = "has a new PIN" if self._guesses else "needs its PIN"
                raise PinError(
                    f"{self._where} {cause}; {_tries(left)}",
                    "give it with connect(spec, pin=...)",
                    tries_left=left,
                )
            self._guesses[salt] = _Guess(stretch(normalized(self._source(left)), salt))
            self._source = None
        return self._guesses[salt]

    def _refusal(self, failure: str, left: int) -> PinError:
        if left == 0:
            text = f"{failure}; no try is left, so it is now locked out"
            return PinError(text, self._way_out(), tries_left=0)
        return PinError(
            f"{failure}; {_tries(left)}",
            "check the PIN and the device before you try again; the right PIN restores every try",
            "after the last one, the keys can only be erased",
            tries_left=left,
        )

    def _way_out(self) -> str:
        option = self._device.spec.option
        return f"its keys are lost; to start again, run: gold448 device erase {option}"

    def _keeps_resetting(self) -> DeviceError:
        return DeviceError(
            f"{self._where} does not stay unlocked",
            "check its power supply, and the link",
            CHECK_FIRMWARE,
        )
