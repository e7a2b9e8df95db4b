"""--trace, which may come before or after the subcommand."""

from __future__ import annotations

import click

from gold448_cli.terminal import console

_HANDLER = "gold448.trace"  # a key of Context.meta, which all of a run's contexts share


def _start(ctx: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing and _HANDLER not in ctx.meta:
        from gold448_cli.terminal import logs

        ctx.meta[_HANDLER] = ctx.find_root().with_resource(logs.shown("gold448.link", logs.Trace()))


option = click.option(
    "--trace",
    is_flag=True,
    expose_value=False,
    callback=_start,
    help="Show each frame to and from a device on stderr, decoded, without secrets.",
)


def note_if_unused(ctx: click.Context) -> None:
    if _HANDLER in ctx.meta and not ctx.meta[_HANDLER].has_written:
        console.no_effect("--trace", "no device was used")
