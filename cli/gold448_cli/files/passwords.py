"""Passwords come from a file, a variable or a prompt, and never from an argument."""

from __future__ import annotations

import json
import os
from functools import cached_property

import click

from gold448.errors import InputError
from gold448_cli.files.inputs import read_small
from gold448_cli.terminal import prompts

_OPENSSL_LIMIT = 1023


class Source:
    """Where a password or a PIN is to be found. It is read once, since the file may be a pipe."""

    def __init__(self, file: str | None, variable: str | None, noun: str = "password") -> None:
        if file is not None and variable is not None:
            raise click.UsageError(f"give the {noun} in a file or in a variable, not both")
        self.file = file
        self.variable, self._noun = variable, noun
        self.used = False

    @property
    def option(self) -> str | None:
        stem = f"--{self._noun.lower().replace(' ', '-')}"
        if self.file is not None:
            return f"{stem}-file"
        return None if self.variable is None else f"{stem}-env"

    @cached_property
    def readings(self) -> list[bytes]:
        """The password, if one is given, and then what other programs make of the same file."""
        if self.file is not None:
            return _readings(read_small(self.file))
        if self.variable is None:
            return []
        if self.variable not in os.environ:
            # Not named: it may be the password itself, given by mistake.
            raise InputError(
                f"the {self._noun}'s environment variable is not set",
                "export it, and give its name rather than its value",
            )
        return [os.fsencode(os.environ[self.variable])]


def _readings(data: bytes) -> list[bytes]:
    try:
        typed = _first_line(data.decode(json.detect_encoding(data)).encode())
    except UnicodeError:  # Not text, so its bytes are the password.
        typed = _first_line(data)
    # Keys are also encrypted under the undecoded line: by gold448 0.1.0, and by OpenSSL, which
    # keeps a CR and stops at a NUL.
    openssl = data[:_OPENSSL_LIMIT].partition(b"\n")[0].partition(b"\0")[0]
    return list(dict.fromkeys([typed, *filter(None, [_first_line(data), openssl])]))


def _first_line(data: bytes) -> bytes:
    return data.partition(b"\n")[0].removesuffix(b"\r")


def new(encrypt: bool, file: str | None, variable: str | None) -> bytes | None:
    """Return the password for a key that is being written. Giving one implies `encrypt`."""
    readings = Source(file, variable).readings
    if not readings and not encrypt:
        return None
    password = readings[0] if readings else prompts.password("New password", confirm=True)
    if not password:
        raise InputError(
            "the new password is missing or empty; nothing was written",
            "give one with --new-password-file or --new-password-env",
        )
    return password
