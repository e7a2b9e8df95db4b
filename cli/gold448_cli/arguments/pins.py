"""A device's PIN comes from a file, a variable or a prompt, and never from an argument."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from gold448.errors import InputError, PinError
from gold448_cli.arguments import devices, options
from gold448_cli.files import inputs, passwords
from gold448_cli.terminal import prompts


class Source(passwords.Source):
    """Stricter than a password's, since a PIN that is misread costs a try, or all the keys."""

    @property
    def text(self) -> str | None:
        """None if neither a file nor a variable is given."""
        return self.readings[0].decode(errors="surrogateescape") if self.readings else None

    @functools.cached_property
    def readings(self) -> list[bytes]:
        """The PIN, if one is given. There is never a second reading to try."""
        if self.file is None:
            return super().readings
        if self.file != "-" and not os.path.lexists(self.file):
            # Not named: it may be the PIN itself, given by mistake.
            raise InputError(
                f"there is no file of the name that {self.option} gives",
                "check the path, and give the file's name rather than the PIN",
            )
        data, label = inputs.read_small(self.file), inputs.label(self.file)
        outcome = "nothing was changed, and no try was spent"
        try:
            text = data.decode(json.detect_encoding(data))  # UTF-8 or UTF-16, less any BOM
        except UnicodeError:
            raise InputError(f"{label} is not UTF-8; {outcome}", "save it as UTF-8") from None
        if len(text.strip().splitlines()) > 1:
            raise InputError(
                f"{label} has more than one line; {outcome}", "leave only the PIN in it"
            )
        return [text.encode()]


class Pin(NamedTuple):
    """The PIN that a command was given, or may ask for."""

    source: Source
    device: str | None
    insecure_link: bool

    def ask(self, tries_left: int) -> str:
        """Return the PIN, which the device now needs."""
        self.check_link()
        if self.source.text is not None:
            return self.source.text
        left = f"{tries_left} {'try' if tries_left == 1 else 'tries'} left"
        typed = prompts.password(f"PIN for {self.device} ({left})")
        if typed is None:
            raise PinError(
                f"{self.device} needs its PIN, and there is no terminal to ask at; {left}",
                "give it with --pin-file or --pin-env",
                tries_left=tries_left,
            )
        return os.fsdecode(typed)

    def check_link(self) -> None:
        check_link(str(self.device), self.insecure_link)

    def refuse(self, needed: str) -> None:
        """For a call that uses no slot, and so no PIN."""
        if self.source.option:
            raise click.UsageError(f"{self.source.option} unlocks a device, so it needs {needed}")


def check_link(device: str, insecure_link: bool) -> None:
    devices.check_link(device, insecure_link, "what unlocks the device")


def _options(name: str, what: str, function: Callable[..., None]) -> Callable[..., None]:
    function = click.option(
        f"--{name}-env", metavar="NAME", help=f"Take {what} from this variable."
    )(function)
    return click.option(
        f"--{name}-file",
        type=options.PATH,
        metavar="FILE",
        help=f"Take {what} from this file of one line.",
    )(function)


def added(function: Callable[..., None]) -> Callable[..., None]:
    """Add --pin-file and --pin-env as one argument, `pin`. Needs --device and --insecure-link."""

    @functools.wraps(function)
    def gather(pin_file: str | None, pin_env: str | None, **others: Any) -> None:
        source = Source(pin_file, pin_env, "PIN")
        function(pin=Pin(source, others["device"], others["insecure_link"]), **others)

    return _options("pin", "the device's PIN", gather)


def new_added(function: Callable[..., None]) -> Callable[..., None]:
    """Add --new-pin-file and --new-pin-env as one argument, `new`."""

    @functools.wraps(function)
    def gather(new_pin_file: str | None, new_pin_env: str | None, **others: Any) -> None:
        function(new=Source(new_pin_file, new_pin_env, "new PIN"), **others)

    return _options("new-pin", "the new PIN", gather)


def read_new(source: Source) -> str:
    if source.text is not None:
        return source.text
    typed = prompts.password("New PIN", confirm=True)
    if typed is None:
        raise InputError(
            "there is no terminal to ask for the new PIN at; nothing was changed",
            "give it with --new-pin-file or --new-pin-env",
        )
    return os.fsdecode(typed)
