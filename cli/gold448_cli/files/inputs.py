"""Opens what commands read. `-` is stdin."""

from __future__ import annotations

import os
import re
import stat
import sys
from contextlib import AbstractContextManager, nullcontext
from typing import BinaryIO

import click

from gold448.algorithms import ALGORITHMS
from gold448.errors import InputError
from gold448.formats import MAX_FILE_SIZE

_DESCRIPTOR_FOLDERS = ("/dev/fd/", "/proc/self/fd/")
# PEM, a JWK, a PuTTY or DNSSEC key, or a run of base64 that is too long to be a likely path.
_KEY_TEXT = (
    r"(?s).*(-----BEGIN|\"kty\"|PuTTY-User-Key-File|Private-key-format:).*|[\w+-][\w+/=-]{74,99}"
)
# A key's bytes: bare, in a SubjectPublicKeyInfo and in PKCS#8.
_KEY_SIZES = {each.key_size + around for each in ALGORITHMS for around in (0, 12, 16)}


def label(path: str) -> str:
    return "stdin" if path == "-" else path


def refuse_slot(path: str) -> None:
    if path.startswith("slot:"):
        raise InputError(
            f"{path} names a key on a device, and only a file will do here",
            f"a stored key cannot be exported; for its public half, run: gold448 pubkey {path}",
            f"for a file of that name, write ./{path}",
        )


def names_descriptor(path: str) -> bool:
    return path in ("-", "/dev/stdin", "/dev/stderr") or path.startswith(_DESCRIPTOR_FOLDERS)


def check_streams(*paths: str | None) -> None:
    """Refuse two inputs from one pipe, under whatever names: the second would find it empty."""
    if paths.count("-") > 1:
        raise click.UsageError("only one input can come from stdin")
    seen: dict[tuple[int, int], str] = {}
    for path in filter(None, paths):
        try:
            status = os.stat(0 if path == "-" else path)
        except OSError:
            continue
        if stat.S_ISFIFO(status.st_mode) or names_descriptor(path):
            stream = status.st_dev, status.st_ino
            if stream in seen:
                raise InputError(
                    f"{label(seen[stream])} and {label(path)} are one stream, "
                    "and only one input can come from it",
                    "put one of them in a file, or give a password with --password-env",
                )
            seen[stream] = path


def open_input(path: str) -> AbstractContextManager[BinaryIO]:
    if path == "-":
        if sys.stdin is None:
            raise InputError("stdin is closed", "name a file")
        return nullcontext(sys.stdin.buffer)
    try:
        return open(path, "rb")
    except OSError as error:
        raise InputError(
            f"cannot read {path}: {error.strerror}", "check the path and its permissions"
        ) from None


def _looks_like_key(text: str) -> bool:
    # It loads a kernel, which may fail, and conform must outdate its reports before that.
    from gold448.keys.encoding import holds_private_key

    in_hex = re.fullmatch(r"(?:0x)?([0-9a-fA-F]+)", text)
    # Shorter base64 is told from a path by its exact length, and by having both cases.
    in_base64 = re.fullmatch(r"(?=.*[a-z])(?=.*[A-Z])([\w+/-]+)=*", text)
    return bool(
        re.fullmatch(_KEY_TEXT, text)
        or (in_hex and len(in_hex[1]) in {2 * size for size in _KEY_SIZES})
        or (in_base64 and len(in_base64[1]) in {(4 * size + 2) // 3 for size in _KEY_SIZES})
        or holds_private_key(os.fsencode(text))
    )


def read_small(path: str) -> bytes:
    """Read a key, signature or password file."""
    if not os.path.lexists(path) and _looks_like_key(path.strip()):
        raise InputError(
            "no such file; the argument looks like a key itself, so it is not repeated here",
            "give the key's file name, or - with the key on stdin",
            "other users of this computer can see arguments, so consider replacing that key",
        )
    with open_input(path) as file:
        data = file.read(MAX_FILE_SIZE + 1)
    if len(data) > MAX_FILE_SIZE:
        raise InputError(
            f"{label(path)} is over 1 MiB, too large for a key, signature or password",
            "check the order of the arguments",
        )
    return data
