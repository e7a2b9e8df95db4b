"""The options that say what a key file holds, and how to open it."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import click

from gold448.algorithms import named
from gold448_cli.arguments import devices, options
from gold448_cli.files.keyfiles import KeyOptions
from gold448_cli.files.passwords import Source
from gold448_cli.terminal import console


def added(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options for reading a key, and pass them on as one argument, `key_options`."""

    @click.option(
        "--type",
        "key_type",
        type=options.KEY_TYPE,
        help="Insist on this algorithm. A bare key of 32 bytes needs it.",
    )
    @click.option("--private", is_flag=True, help="KEY's bare bytes are a private key.")
    @click.option("--public", is_flag=True, help="KEY's bare bytes are a public key.")
    @click.option(
        "--kid", metavar="ID", help="Insist on the key with this id, or a slot with this label."
    )
    @click.option(
        "--password-file",
        type=options.PATH,
        metavar="FILE",
        help="Take the key's password from this file's first line.",
    )
    @click.option(
        "--password-env", metavar="NAME", help="Take the key's password from this variable."
    )
    @functools.wraps(function)
    def gather(
        key_type: str | None,
        private: bool,
        public: bool,
        kid: str | None,
        password_file: str | None,
        password_env: str | None,
        **others: Any,
    ) -> None:
        if private and public:
            raise click.UsageError("give --private or --public, not both")
        key_options = KeyOptions(
            algorithm=named(key_type) if key_type else None,
            private=private if private or public else None,
            kid=kid,
            password=Source(password_file, password_env),
            leaves_host=devices.is_outside(others["device"]),
        )
        function(key_options=key_options, **others)
        if (option := key_options.password.option) and not key_options.password.used:
            console.no_effect(option, "no key that was read is encrypted")

    return gather
