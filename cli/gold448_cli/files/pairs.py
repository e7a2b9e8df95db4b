"""Notices a KEY.pub that no longer belongs to the KEY beside it."""

from __future__ import annotations

import os

from gold448.errors import InputError
from gold448.formats import RawKey
from gold448.keys.encoding import public_value, read_key
from gold448.system import command_line
from gold448_cli.files.inputs import read_small
from gold448_cli.files.outputs import Output
from gold448_cli.terminal import console


def warn_if_parted(written: Output, key: RawKey) -> None:
    """Look beside the name that was given, and beside its target if that is a link."""
    for path in dict.fromkeys([written.path, written.target]):
        companion = f"{path}.pub"
        if os.path.isfile(companion) and not _holds(companion, key):
            mend = command_line(["gold448", "pubkey", path, "-o", companion, "--force"])
            console.warn(
                f"{companion} is not the public key of the new {path}, and was left as it is",
                f"to bring it up to date, run: {mend}",
            )


def _holds(path: str, key: RawKey) -> bool:
    try:
        other = read_key(read_small(path), private=False, algorithm=key.algorithm)
    except (InputError, OSError):
        return False
    return public_value(other) == public_value(key)
