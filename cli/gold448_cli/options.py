"""Options that several commands share."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TypeVar

import click

from gold448.errors import InputError
from gold448.values import checked_context

_F = TypeVar("_F", bound=Callable[..., object])

PATH = click.Path(allow_dash=True, readable=False)  # Only for completion: we word the errors.


def device(function: _F) -> _F:
    return click.option(
        "--device",
        metavar="SPEC",
        envvar="GOLD448_DEVICE",
        show_envvar=True,
        help="Use a device: sim, a port, a USB serial number or a pyserial URL.",
    )(function)


def cross_check(function: _F) -> _F:
    return click.option(
        "--cross-check/--no-cross-check",
        default=None,
        help="Compute the result again on the host, and withhold it if the two differ. "
        "On by default for a device.",
    )(function)


def insecure_link(function: _F) -> _F:
    return click.option(
        "--insecure-link",
        is_flag=True,
        help="Allow the private key to cross a network unencrypted.",
    )(function)


def force(function: _F) -> _F:
    return click.option("--force", is_flag=True, help="Replace existing output files.")(function)


def password(function: _F) -> _F:
    function = click.option(
        "--password-env", metavar="NAME", help="Take the key's password from this variable."
    )(function)
    return click.option(
        "--password-file",
        type=PATH,
        metavar="FILE",
        help="Take the key's password from this file's first line.",
    )(function)


def signing_mode(function: _F) -> _F:
    function = click.option(
        "--prehash", is_flag=True, help="Use Ed448ph, which signs the file's SHAKE256 digest."
    )(function)
    function = click.option("--context-hex", metavar="HEX", help="The context, in hex.")(function)
    return click.option(
        "--context", metavar="TEXT", help="A label of up to 255 bytes that both sides must give."
    )(function)


def context_bytes(text: str | None, hex_digits: str | None) -> bytes:
    if hex_digits is None:
        return checked_context(os.fsencode(text or ""))
    if text is not None:
        raise click.UsageError("give --context or --context-hex, not both")
    try:
        context = bytes.fromhex(hex_digits)
    except ValueError:
        raise InputError("--context-hex is not hex", "give pairs of digits, as in 666f6f") from None
    return checked_context(context)
