"""Keeps a secret from landing where others can read it."""

from __future__ import annotations

import io
import os
import stat
import sys
from contextlib import suppress

from gold448 import system
from gold448.errors import InputError
from gold448_cli.files.outputs import Output, warn_exposed
from gold448_cli.terminal import console


def write_secret(destination: Output, secret: bytes) -> None:
    """Write to a private `Output`, minding a file that the shell opened, as with `> key`."""
    if destination.is_stdout:
        with suppress(io.UnsupportedOperation):  # No descriptor, so no file behind it.
            _restrict(sys.stdout.fileno())
    elif destination.is_stream and os.path.isfile(destination.path):  # such as /dev/fd/3
        with destination.explained(), open(destination.path, "ab") as file:
            _restrict(file.fileno())
    destination.write(secret)


def _restrict(descriptor: int) -> None:
    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode) or system.is_private(descriptor):
            return
        system.make_private(descriptor)
    except OSError:
        raise InputError(
            "the output goes to a file that others can read; nothing was written",
            "name a new file with -o",
        ) from None
    if system.is_private(descriptor):
        console.note("the output file holds a secret, so now only you can read it")
    else:
        warn_exposed("the output file")
