"""The options that choose Ed448's mode: its context, and prehashing."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from gold448.keys import checked_context
from gold448_cli.arguments import options


class Mode(NamedTuple):
    context: bytes
    prehash: bool
    digest: bool  # The file is a digest already. Only with `prehash`.

    def facts(self) -> dict[str, str]:
        """For --json."""
        return {"mode": "prehashed" if self.prehash else "pure", "context_hex": self.context.hex()}


def added(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them on as one argument, `mode`."""

    @click.option(
        "--context", metavar="TEXT", help="A label of up to 255 bytes that both sides must give."
    )
    @click.option("--context-hex", metavar="HEX", help="The context, in hex.")
    @click.option(
        "--prehash", is_flag=True, help="Use Ed448ph, which signs the file's SHAKE256 digest."
    )
    @click.option(
        "--digest",
        is_flag=True,
        help="FILE holds that digest: 64 bytes, raw or in hex, as from "
        "openssl dgst -shake256 -xoflen 64. Implies --prehash.",
    )
    @functools.wraps(function)
    def gather(
        context: str | None, context_hex: str | None, prehash: bool, digest: bool, **others: Any
    ) -> None:
        label = checked_context(options.text_or_hex("--context", context, context_hex))
        function(mode=Mode(label, prehash or digest, digest), **others)

    return gather
