"""Exit statuses, and what is said on stdout and stderr. Trouble with either is never status 1."""

from __future__ import annotations

import enum
import io
import os
import sys
from contextlib import suppress

import click

from gold448.errors import Gold448Error
from gold448.system import is_closed_pipe


class Status(enum.IntEnum):
    REJECTED = 1  # The signature is invalid, or conformance failed.
    BAD_INPUT = 2
    DEVICE_FAILED = 3
    INTERRUPTED = 130  # The last two are what a shell reports for SIGINT and SIGPIPE.
    PIPE_CLOSED = 141


def printable(text: str) -> str:
    """Escape control characters, which a device or a file name could send to the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(line: str | bytes = "") -> None:
    """Print a result on stdout."""
    try:
        click.echo(line)
    except OSError as error:
        if is_closed_pipe(error):
            raise BrokenPipeError from None
        raise Gold448Error(
            f"cannot write stdout: {error.strerror}", "check the free space where it goes"
        ) from None


def aside(text: str, end: str = "\n") -> None:
    """Write to stderr. If that fails, the work goes on, and the status still tells its outcome."""
    with suppress(OSError):
        click.echo(text + end, nl=False, err=True)


def note(text: str) -> None:
    aside(f"gold448: {printable(text)}")


def warn(message: str, *hints: str) -> None:
    _explain("warning", message, hints)


def error(message: str, *hints: str) -> None:
    _explain("error", message, hints)


def no_effect(option: str, reason: str) -> None:
    """Mention an option that is only surplus. One that would change the result is an error."""
    warn(f"{option} has no effect, since {reason}")


def _explain(kind: str, message: str, hints: tuple[str, ...]) -> None:
    note(f"{kind}: {message}")
    for hint in hints:
        note(f"hint: {hint}")


def table(rows: list[list[str]]) -> None:
    """Print aligned columns on stdout."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def escape_what_stdout_cannot_encode() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def settle() -> None:
    """Drop what a stream cannot take. Python would try again as it exits, and change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
