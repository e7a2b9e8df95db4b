"""Exit statuses, and what is said on stderr."""

from __future__ import annotations

import enum
import os
import sys

import click


class Status(enum.IntEnum):
    REJECTED = 1  # The signature is invalid, or conformance failed.
    BAD_INPUT = 2
    DEVICE_FAILED = 3
    INTERRUPTED = 130  # The last two are what a shell reports for SIGINT and SIGPIPE.
    PIPE_CLOSED = 141


def printable(text: str) -> str:
    """Escape control characters, which a device or a file name could send to the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def note(text: str) -> None:
    click.echo(f"gold448: {printable(text)}", err=True)


def table(rows: list[list[str]]) -> None:
    """Print aligned columns on stdout."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def settle_stdout() -> None:
    """Drop what stdout cannot take. Python would try again as it exits, and change the status."""
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def error(message: str, *hints: str) -> None:
    note(f"error: {message}")
    for hint in hints:
        note(f"hint: {hint}")
