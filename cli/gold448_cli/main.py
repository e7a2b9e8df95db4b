"""The entry point: loads the one command that is asked for, and turns errors into statuses."""

from __future__ import annotations

import warnings
from importlib import import_module
from typing import Any

import click

from gold448_cli.arguments import parsing, tracing
from gold448_cli.terminal import console, failures

_COMMANDS = (
    "keygen",
    "pubkey",
    "convert",
    "sign",
    "verify",
    "derive",
    "conform",
    "bench",
    "device",
    "firmware",
)


class _Main(parsing.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"gold448_cli.commands.{cmd_name}").command
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # On Windows click would expand *, ~ and $NAME in every argument, and so change a context.
        return super().main(*args, windows_expand_args=False, **kwargs)

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with failures.reported():  # --help and --version do their work here.
            console.escape_what_stdout_cannot_encode()
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> object:
        with failures.reported(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: console.warn(str(message))
            result = super().invoke(ctx)
            tracing.note_if_unused(ctx)
            return result


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gold448", message="gold448 %(version)s")
@tracing.option
def main() -> None:
    """Ed448 signatures, and X448 and X25519 key agreement, on this computer or on a device.

    \b
    Example:
      gold448 keygen -o release.key
      gold448 sign -k release.key release.tar
      gold448 verify -k release.key.pub release.tar
      gold448 sign -k release.key release.tar --device sim    # an emulated board

    \b
    Completion in bash (for zsh, write zsh_source):
      eval "$(_GOLD448_COMPLETE=bash_source gold448)"

    \b
    Exit status:
      0  success
      1  the signature is invalid, or conformance failed
      2  bad usage or input
      3  the device, the link, a cross-check or gold448 itself failed
    """
