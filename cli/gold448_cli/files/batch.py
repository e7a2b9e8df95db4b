"""Reports on the files of one call, a line each. Trouble with one file does not stop the rest."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from gold448.errors import InputError
from gold448_cli.files import inputs
from gold448_cli.terminal import console
from gold448_cli.terminal.console import Status

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print each file's result as a line of JSON."
)


class Batch:
    """`outcome` names the JSON field that is true for success. Each line of JSON has `facts`."""

    def __init__(
        self, files: Sequence[str], outcome: str, as_json: bool, facts: dict[str, str]
    ) -> None:
        self.many = len(files) > 1
        self._outcome = outcome
        self._facts = facts
        self.as_json = as_json
        self._status = 0

    @contextmanager
    def attempt(self, file: str) -> Iterator[None]:
        """Report what is wrong with this file. A device's failure ends the whole call."""
        try:
            yield
        except InputError as error:
            self.failed(file, Status.BAD_INPUT, str(error), *error.hints)
        except BrokenPipeError:
            raise
        except OSError as error:
            self.failed(file, Status.BAD_INPUT, error.strerror or str(error))

    def succeeded(self, file: str, text: str, **details: str | None) -> None:
        self._line(file, text, {self._outcome: True, **details})

    def failed(self, file: str, status: Status, cause: str, *hints: str) -> None:
        self._status = max(self._status, status)
        named = self.many or status is Status.REJECTED
        console.error(f"{inputs.label(file)}: {cause}" if named else cause, *hints)
        if self.many or self.as_json:
            details = {self._outcome: False, "status": status, "error": cause, "hints": hints}
            self._line(file, "FAILED", details)

    def finish(self) -> None:
        if self._status:
            raise click.exceptions.Exit(self._status)

    def _line(self, file: str, text: str, details: dict[str, object]) -> None:
        if self.as_json:
            console.say(json.dumps({"file": file, **details, **self._facts}))
        else:
            console.say(console.printable(f"{inputs.label(file)}: {text}"))


def check_readable(file: str, is_digest: bool) -> None:
    """Fail before a password is asked for. A named pipe is left alone: opening it would use it."""
    if is_digest and re.fullmatch(r"[0-9a-fA-F]{64,}", file) and not os.path.lexists(file):
        raise InputError(
            "--digest reads a file, and this argument looks like the digest itself",
            "put it in a file, or on stdin with - as FILE",
        )
    if file == "-" or os.path.isfile(file) or os.path.isdir(file) or not os.path.exists(file):
        with inputs.open_input(file):
            pass
