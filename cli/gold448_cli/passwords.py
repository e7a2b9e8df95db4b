"""Passwords come from a file, a variable or a prompt, and never from an argument."""

from __future__ import annotations

import os
import sys
from functools import cached_property

import click

from gold448.errors import InputError
from gold448_cli.inputs import read_small


class Source:
    """Where a password is to be found. It is read once, since the file may be a pipe."""

    def __init__(self, file: str | None, variable: str | None) -> None:
        self.file = file
        self._variable = variable

    @cached_property
    def value(self) -> bytes | None:
        return given(self.file, self._variable)


def given(file: str | None, variable: str | None) -> bytes | None:
    """Return the password that the options point to, if they point to one."""
    if file is not None and variable is not None:
        raise click.UsageError("give the password in a file or in a variable, not both")
    if file is not None:
        return read_small(file).split(b"\n")[0].removesuffix(b"\r")
    if variable is None:
        return None
    if variable not in os.environ:
        # Not named: it may be the password itself, given by mistake.
        raise InputError(
            "the password's environment variable is not set",
            "export it, and give its name rather than its value",
        )
    return os.fsencode(os.environ[variable])


def new(encrypt: bool, file: str | None, variable: str | None) -> bytes | None:
    """Return the password for a key that is being written. Giving one implies `encrypt`."""
    password = given(file, variable)
    if password is None:
        if not encrypt:
            return None
        password = prompt("New password", confirm=True)
    if not password:
        raise InputError(
            "the new password is missing or empty; nothing was written",
            "give one with --new-password-file or --new-password-env",
        )
    return password


def prompt(question: str, *, confirm: bool = False) -> bytes | None:
    """Ask at the terminal, if there is one. Stdin may be busy carrying the message."""
    if not (sys.stdin and sys.stdin.isatty()) and not _has_terminal():
        return None
    return os.fsencode(
        click.prompt(question, hide_input=True, confirmation_prompt=confirm, err=True)
    )


def _has_terminal() -> bool:
    try:
        with open("/dev/tty", "rb"):
            return sys.stderr.isatty()
    except OSError:
        return False
