"""A key without its file format."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from gold448.algorithms import ALGORITHMS, Algorithm, either
from gold448.errors import InputError

SUPPORTED = either(ALGORITHMS)
_TYPES = either(each.id for each in ALGORITHMS)
KEYGEN_HINT = f"to make a key, run: gold448 keygen --type TYPE -o KEY, where TYPE is {_TYPES}"
RECOPY_HINT = "get a complete copy of the file"


class RawKey(NamedTuple):
    algorithm: Algorithm
    value: bytes
    private: bool

    def __repr__(self) -> str:
        return f"<{self.algorithm} {'private' if self.private else 'public'} key>"


# Returns the bytes of a public key, or of a private key's public half.
PublicValue = Callable[[RawKey], bytes]


class KeyFields(NamedTuple):
    """A key as its file states it, not yet checked: either half, or both."""

    algorithm: Algorithm
    secret: bytes | None = None
    public: bytes | None = None

    def __repr__(self) -> str:
        return f"<fields of an {self.algorithm} key>"


class Entry(NamedTuple):
    """One of a file's keys, which is decoded only if it is wanted."""

    load: Callable[[], KeyFields]
    private: bool = False
    kid: str | None = None
    encrypted: bool = False
    decrypted: bool = False  # It is from a store that the password has opened.


class Found(NamedTuple):
    """The key that was read from a file, and what went into reading it."""

    key: RawKey
    named: bool = False  # It has the id that was asked for.
    bare: bool = False  # The caller said which half it is.
    decrypted: bool = False  # The password was needed.
    locked: bool = False  # The file has a private key too, which could not be compared with it.


class NoIdError(InputError):
    """An id was asked for, and no key in the file has any."""

    def __init__(self, kid: str) -> None:
        super().__init__(
            f"no key here has the id {quoted(kid)}, or any id",
            "check the path, or leave the id out",
        )


class PassedOverError(InputError):
    """A key that cannot be used. It is the file's fault only if no other key is there."""


class OtherAlgorithmError(PassedOverError):
    """A key of an unsupported algorithm."""

    def __init__(self, name: str) -> None:
        super().__init__(f"the key's algorithm is {name}, not {SUPPORTED}", KEYGEN_HINT)


class DamagedKeyError(InputError):
    """A key whose algorithm is known and whose values are not. It matters only if it counts."""

    algorithm: Algorithm


@contextmanager
def values_of(algorithm: Algorithm) -> Iterator[None]:
    """Mark a failure to read a key's values with its algorithm."""
    try:
        yield
    except InputError as error:
        damaged = DamagedKeyError(str(error), *error.hints)
        damaged.algorithm = algorithm
        raise damaged from None


def passed_over(error: InputError, *, private: bool = False) -> Entry:
    def load() -> KeyFields:
        if isinstance(error, PassedOverError):
            raise error
        raise PassedOverError(str(error), *error.hints)

    return Entry(load, private)


def not_a_key() -> InputError:
    return InputError("this is not a key in any known format", f"check the path; {KEYGEN_HINT}")


def quoted(value: object) -> str:
    """A label from a file, made safe to show."""
    return repr(value[:64]) if isinstance(value, str) else "unknown"
