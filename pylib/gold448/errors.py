"""The library's exceptions. No message ever holds a secret."""

from __future__ import annotations

from collections.abc import Iterable

from gold448.keyinfo import KeyInfo


class Gold448Error(Exception):
    """Base of our errors: the message names the cause, and `hints` the next steps."""

    def __init__(self, message: str, *hints: str) -> None:
        super().__init__(message)
        self.hints = hints

    def __reduce__(self) -> tuple[object, ...]:
        # The default calls the class with the message, which not every subclass takes.
        return _restored, (type(self), *self.args), self.__dict__


def _restored(kind: type[Gold448Error], *args: object) -> Gold448Error:
    return kind.__new__(kind, *args)


class InputError(Gold448Error, ValueError):
    """A bad value or file."""


class PasswordError(InputError):
    """The key is encrypted, and the password is missing or wrong."""


class PinError(InputError):
    """The device has a PIN, and the one given is missing or wrong."""

    def __init__(self, message: str, *hints: str, tries_left: int = 0) -> None:
        super().__init__(message, *hints)
        self.tries_left = tries_left


class ZeroSecretError(InputError):
    """Key agreement gave the all-zero secret, because the peer's key has small order."""


class MessageChangedError(InputError):
    """The message differed between the two signing passes, so nothing was signed."""


class DeviceError(Gold448Error):
    """The device, the link to it or a cross-check failed."""


class CrossCheckError(DeviceError):
    """Two independent computations of one result disagree."""


class TouchError(DeviceError):
    """The key requires a press of the device's button, and none came."""


class StoreError(DeviceError):
    """A key store cannot be read in full, or is out of tries. `intact` has the keys that work."""

    def __init__(self, message: str, *hints: str, intact: Iterable[KeyInfo] = ()) -> None:
        super().__init__(message, *hints)
        self.intact = tuple(intact)
