"""Options that several commands share."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from gold448.algorithms import ALGORITHMS, named
from gold448.errors import InputError
from gold448.formats import FORMATS
from gold448.system import expand_wildcards
from gold448_cli.arguments import parsing, tracing
from gold448_cli.terminal import console

_F = TypeVar("_F", bound=Callable[..., object])


class _KeyType(click.Choice):  # type: ignore[type-arg]  # Generic only from click 8.2.
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value).lower() in (each.lookalike.lower() for each in ALGORITHMS if each.lookalike):
            named(value)  # Raises, with more to say than the list of choices.
        return super().convert(value, param, ctx)


PATH = click.Path(allow_dash=True, readable=False)  # Only for completion: we word the errors.
KEY_TYPE = _KeyType([each.id for each in ALGORITHMS], case_sensitive=False)

files = click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=PATH,
    callback=lambda _ctx, _argument, paths: tuple(expand_wildcards(paths)),
)
cross_check = click.option(
    "--cross-check/--no-cross-check",
    default=None,
    help="Compute the result again on the host, and withhold it if the two differ. "
    "On by default for a device. A signature by slot:N is verified instead, and key agreement "
    "with slot:N cannot be checked.",
)
insecure_link = click.option(
    "--insecure-link",
    is_flag=True,
    help="Allow a private key, a shared secret or a PIN to cross a network unencrypted.",
)
force = click.option("--force", is_flag=True, help="Replace existing output files.")
force_key = click.option(
    "--force", is_flag=True, help="Replace existing files, or a slot's key without asking."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def show_waits(ctx: click.Context, _option: click.Parameter, spec: str | None) -> str | None:
    """The callback of --device, which says what is waited for. Local commands load no logging."""
    if spec is not None and not ctx.resilient_parsing:
        from gold448_cli.terminal import logs

        for logger in "gold448.sim", "gold448.device":
            ctx.find_root().with_resource(logs.shown(logger, logs.Notes()))
    return spec


def _device_or_none(ctx: click.Context, option: click.Parameter, spec: str | None) -> str | None:
    return show_waits(ctx, option, None if spec == "host" else spec)


def device(function: _F) -> _F:
    """Add --device, which is None for the host, and --trace, which the command never sees."""
    return click.option(
        "--device",
        metavar="SPEC",
        envvar="GOLD448_DEVICE",
        show_envvar=True,
        callback=_device_or_none,
        help="A serial port, a USB serial number or a pyserial URL; sim, an emulated board; "
        "or host, this computer. With settings: PORT@921600,dtr=0 or sim:board=NAME,store=FILE.",
    )(tracing.option(function))


def hardened(function: Callable[..., None]) -> Callable[..., None]:
    """Add --hardened, to a command that has --device."""

    @click.option(
        "--hardened",
        is_flag=True,
        help="Have the device guard private keys against side channels and faults.",
    )
    @functools.wraps(function)
    def check(**given: object) -> None:
        if given["hardened"] and given["device"] is None:
            raise no_device("--hardened is a mode of a device")
        function(**given)

    return check


def named_device(spec: str | None) -> str:
    if spec is None:
        raise no_device("this command works on a device")
    return spec


def no_device(need: str, *hints: str, sim: str = "sim") -> InputError:
    """The error for a `need` that the host cannot meet."""
    source = click.get_current_context().get_parameter_source("device")
    causes: dict[ParameterSource | None, str] = {
        ParameterSource.COMMANDLINE: "--device host means this computer",
        ParameterSource.ENVIRONMENT: "GOLD448_DEVICE=host means this computer",
    }
    cause = causes.get(source, "no device was named")
    step = f"name one with --device or GOLD448_DEVICE; {sim} is an emulated one"
    return InputError(f"{need}, and {cause}", step, *hints)


def note_unused(reason: str, *names: str) -> None:
    """Mention those of these parameters that were typed, where the command has no use for them."""
    for name in filter(parsing.is_given, names):
        negated = click.get_current_context().params[name] is False
        console.no_effect(f"--{'no-' * negated}{name.replace('_', '-')}", reason)


def key_format(function: Callable[..., None]) -> Callable[..., None]:
    """Add --format as `form`, and --name."""

    @click.option(
        "--format",
        "form",
        type=click.Choice(FORMATS, case_sensitive=False),
        default="pem",
        show_default=True,
        help="How to write the key.",
    )
    @click.option(
        "--name", metavar="NAME", help="The array's name in --format c.  [default: TYPE_public_key]"
    )
    @functools.wraps(function)
    def check(**given: object) -> None:
        if given["name"] is not None and given["form"] != "c":
            raise click.UsageError("--name names a C array, so it needs --format c")
        function(**given)

    return check


def new_password(function: _F) -> _F:
    function = click.option(
        "--new-password-env", metavar="NAME", help="Encrypt with this variable's value."
    )(function)
    return click.option(
        "--new-password-file",
        type=PATH,
        metavar="FILE",
        help="Encrypt with the password on this file's first line.",
    )(function)


def text_or_hex(option: str, text: str | None, hex_digits: str | None) -> bytes:
    """Return the value of an option that has a `-hex` twin; empty if neither was given."""
    if hex_digits is None:
        return os.fsencode(text or "")
    if text is not None:
        raise click.UsageError(f"give {option} or {option}-hex, not both")
    try:
        return bytes.fromhex(hex_digits)
    except ValueError:
        raise InputError(f"{option}-hex is not hex", "give pairs of digits, as in 666f6f") from None
