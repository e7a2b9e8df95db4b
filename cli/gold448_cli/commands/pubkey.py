"""gold448 pubkey"""

from __future__ import annotations

import click

from gold448.formats import BINARY_FORMATS, PUBLIC_WRITERS
from gold448.loading import public_half
from gold448_cli import inputs, options
from gold448_cli.backend import open_backend_for_secret
from gold448_cli.keyfiles import KeyOptions, read_key_file
from gold448_cli.outputs import Output


@click.command("pubkey")
@click.argument("key_path", metavar="KEY", type=options.PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(list(PUBLIC_WRITERS), case_sensitive=False),
    default="pem",
    show_default=True,
    help="How to write the key.",
)
@click.option("-o", "--output", type=options.PATH, default="-", help="A file, in place of stdout.")
@options.force
@options.key_file
@options.device
@options.cross_check
@options.insecure_link
def command(
    key_path: str,
    form: str,
    output: str,
    force: bool,
    key_options: KeyOptions,
    device: str | None,
    cross_check: bool | None,
    insecure_link: bool,
) -> None:
    """Print a public key.

    KEY may be a private key, a public key or a certificate.

    \b
    Example:
      gold448 pubkey release.key --format hex
    """
    sources = (key_path, key_options.password_file)
    inputs.check_one_stdin(*sources)
    destination = Output(output, replace=force, inputs=sources, binary=form in BINARY_FORMATS)
    key = read_key_file(key_path, key_options)
    if key.private:
        with open_backend_for_secret(device, cross_check, insecure_link) as backend:
            key = public_half(key, backend)
    destination.write(PUBLIC_WRITERS[form](key))
