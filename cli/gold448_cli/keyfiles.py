"""Reads key files, asking for a password when one is needed."""

from __future__ import annotations

from functools import partial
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
    leaves_host: bool  # The key goes down a wire, so a secret taken for public would be exposed.

    @property
    def password_file(self) -> str | None:
        return self.password.file


class KeyFile(NamedTuple):
    key: RawKey
    encrypted: bool


def read_key_file(
    path: str, key_options: KeyOptions, algorithm: Algorithm | None = None, *, private: bool = False
) -> RawKey:
    """Return the file's key, which must be of `algorithm` if that is given."""
    return load(path, key_options, algorithm, private=private).key


def load(
    path: str, key_options: KeyOptions, algorithm: Algorithm | None = None, *, private: bool = False
) -> KeyFile:
    """As `read_key_file`, and also tell whether the key was encrypted."""
    refuse_slot(path)
    password = key_options.password.value
    data = read_small(path)
    bare_is_private = key_options.private
    # A command that fixes the algorithm computes with the key and never prints it.
    if bare_is_private is None and algorithm and (private or not key_options.leaves_host):
        bare_is_private = private
    read = partial(
        read_key,
        data,
        private=bare_is_private,
        need_private=private,
        algorithm=key_options.algorithm or algorithm,
        kid=key_options.kid,
    )
    try:
        try:
            key, encrypted = read(None), False
        except PasswordError as missing:
            key, encrypted = read(_ask(path, missing) if password is None else password), True
        _check_algorithm(key, algorithm, key_options.algorithm)
        if not key.private:
            guessed = key_options.private is None and bare_is_private is False
            _check_public(key, may_be_private=guessed and _reads_as_private(read))
        return KeyFile(key, encrypted)
    except InputError as error:
        raise InputError(f"{label(path)}: {error}", *error.hints) from None


def _reads_as_private(read: partial[RawKey]) -> bool:
    try:
        return read(None, private=True).private
    except InputError:
        return False


def _check_public(key: RawKey, *, may_be_private: bool) -> None:
    try:
        public_half(key)
    except InputError as error:
        hints = ["if these bytes are a private key, add --private"] * may_be_private
        raise InputError(str(error), *hints, *error.hints) from None


def _ask(path: str, missing: PasswordError) -> bytes:
    password = passwords.prompt(f"Password for {console.printable(label(path))}")
    if password is None:
        raise InputError(str(missing), "use --password-file or --password-env")
    return password


def _check_algorithm(key: RawKey, needed: Algorithm | None, stated: Algorithm | None) -> None:
    if needed is not None and needed is not key.algorithm:
        raise InputError(
            f"this is an {key.algorithm} key, and {_PURPOSES[needed]} an {needed} key",
            f"to make one, run: gold448 keygen --type {needed.lower()} -o KEY",
        )
    if stated not in (None, key.algorithm):
        raise InputError(
            f"this is an {key.algorithm} key, and --type says {stated}", "leave out --type"
        )
