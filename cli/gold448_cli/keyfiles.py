"""Reads key files, asking for a password when one is needed."""

from __future__ import annotations

from typing import NamedTuple

from gold448.errors import InputError, PasswordError
from gold448.formats import read_key
from gold448.formats.rawkey import Algorithm, RawKey
from gold448.loading import public_half
from gold448_cli import console, passwords
from gold448_cli.inputs import label, read_small, refuse_slot

_PURPOSES = {Algorithm.ED448: "signatures need", Algorithm.X448: "key agreement needs"}


class KeyOptions(NamedTuple):
    """What the user said about a key file."""

    algorithm: Algorithm | None
    private: bool | None
    kid: str | None
    password: passwords.Source

    @property
    def password_file(self) -> str | None:
        return self.password.file


def read_key_file(
    path: str, key_options: KeyOptions, algorithm: Algorithm | None = None, *, private: bool = False
) -> RawKey:
    """Return the file's key, which must be of `algorithm` if that is given."""
    refuse_slot(path)
    password = key_options.password.value
    data = read_small(path)
    try:
        key = _decode(path, data, password, private)
        if algorithm not in (None, key.algorithm):
            raise InputError(
                f"this is an {key.algorithm} key, and {_PURPOSES[algorithm]} an {algorithm} key",
                f"to make one, run: gold448 keygen --type {algorithm.lower()} -o KEY",
            )
        return key if key.private else public_half(key)
    except InputError as error:
        raise InputError(f"{label(path)}: {error}", *error.hints) from None


def _decode(path: str, data: bytes, password: bytes | None, private: bool) -> RawKey:
    try:
        return read_key(data, password, need_private=private)
    except PasswordError as error:
        if password is not None:
            raise
        password = passwords.prompt(f"Password for {console.printable(label(path))}")
        if password is None:
            raise InputError(str(error), "use --password-file or --password-env") from None
    return read_key(data, password, need_private=private)
