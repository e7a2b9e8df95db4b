"""A device's PIN: stretches it, unlocks with it, and never spends two tries on it."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from gold448.backends.device import CHECK_FIRMWARE
from gold448.device.conversation import Conversation
from gold448.errors import DeviceError, InputError, PinError, StoreError
from gold448.keys.values import frozen
from gold448.link.channel import RefusedError

T = TypeVar("T")
# Given the tries that are left, returns the PIN or raises PinError. It is asked once at most.
PinSource: TypeAlias = Callable[[int], str | bytes]

_SHORTEST = 4
SALT_SIZE, KEY_SIZE = 16, 32
_SCRYPT = {"n": 1 << 17, "r": 8, "p": 1}  # 128 MiB; fixed, so that no device can ask for less
_ROUNDS = 3  # with a device that keeps resetting


def normalized(pin: str | bytes) -> bytes:
    """Return the bytes that stand for a PIN, however its accents and its line's end were typed."""
    text = pin if isinstance(pin, str) else frozen(pin, "a PIN").decode(errors="surrogateescape")
    text = unicodedata.normalize("NFKC", text).strip()
    outcome = "nothing was changed, and no try was spent"
    if not text.isprintable():
        raise InputError(
            f"the PIN is not printable text in UTF-8; {outcome}",
            "if it is in a file, save that as UTF-8",
        )
    if len(text) < _SHORTEST:
        raise InputError(
            f"the PIN has fewer than {_SHORTEST} characters; {outcome}",
            "give a longer one; in a file, it is the first line",
        )
    return text.encode()


def stretch(pin: bytes, salt: bytes) -> bytes:
    """Return the key that the device is sent in place of a normalized PIN."""
    return Scrypt(salt, KEY_SIZE, **_SCRYPT).derive(pin)


def _tries(count: int) -> str:
    return f"{count} {'try is' if count == 1 else 'tries are'} left"


class Lock:
    """Keeps one device unlocked, for as long as the PIN that it was given is right."""

    def __init__(self, device: Conversation, source: PinSource | None = None) -> None:
        self._device, self._source = device, source
        self._where = device.spec.text
        self._pin: bytes | None = None
        self._keys: dict[bytes, bytes] = {}  # by salt
        self._unanswered_at = 0  # the tries that were left before one whose answer has not come
        self._failure: str | None = None  # of the one try that this PIN gets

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
                    self._unanswered_at = 0
                    return
            raise self._keeps_resetting()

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
        new, salt = normalized(pin), os.urandom(SALT_SIZE)
        # Noted first, so that it is used if the change is made but its answer is lost.
        key = self._keys[salt] = stretch(new, salt)
        request = {"salt": salt, "key": key, "entropy": os.urandom(KEY_SIZE)}
        self._change(salt, set_pin=request)
        self._pin, self._failure = new, None

    def remove(self) -> None:
        self._change(None, remove_pin={})
        self._pin = self._source = None

    def _change(self, salt: bytes | None, **request: Any) -> None:
        """Bring the device to the PIN that has this salt, or to none."""
        with self._device.lock:
            for _ in range(_ROUNDS):
                # After a reset, a repeated request is refused even if it was carried out. Trying
                # the old PIN would then waste a try.
                if getattr(self._state(), "salt", None) == salt:
                    return
                self.open()
                try:
                    self._device.request("done", **request)
                    return
                except DeviceError as error:
                    code = error.code if isinstance(error, RefusedError) else None
                    if code is None:
                        error.hints += ("no key is lost, but the change may have been made",)
                    if code not in ("PIN_NEEDED", "STATE"):
                        raise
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
            raise StoreError(f"{self._where} is locked after too many wrong PINs", self._way_out())
        if left < self._unanswered_at:
            self._failure = f"{self._where} counted the PIN as wrong, but its answer was lost"
        if self._failure:
            raise self._refusal(self._failure, left)
        key = self._key(state.salt, left)
        self._unanswered_at = left
        try:
            self._device.request("done", unlock={"key": key, "attempt": state.attempt})
        except RefusedError as error:
            if error.code == "PIN_WRONG":
                self._failure, self._unanswered_at = f"wrong PIN for {self._where}", 0
                raise self._refusal(self._failure, left - 1) from None
            if error.code not in ("STATE", "PIN_BLOCKED"):
                raise
            return False
        return True

    def _key(self, salt: bytes, left: int) -> bytes:
        if salt not in self._keys:
            if self._pin is None:
                if self._source is None:
                    raise PinError(
                        f"{self._where} needs its PIN; {_tries(left)}",
                        "give it with connect(spec, pin=...)",
                        tries_left=left,
                    )
                self._pin = normalized(self._source(left))
            self._keys[salt] = stretch(self._pin, salt)
        return self._keys[salt]

    def _refusal(self, failure: str, left: int) -> PinError:
        if left == 0:
            text = f"{failure}; no try is left, so it is now locked"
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
            f"{self._where} does not stay unlocked", "check its power supply, and the link"
        )
