"""gold448 derive"""

from __future__ import annotations

import click

from gold448.formats.rawkey import Algorithm
from gold448.loading import public_half
from gold448_cli import console, inputs, options
from gold448_cli.backend import open_backend_for_secret
from gold448_cli.keyfiles import KeyOptions, read_key_file
from gold448_cli.outputs import Output


@click.command("derive")
@click.option(
    "-k", "--key", type=options.PATH, required=True, metavar="KEY", help="Your X448 private key."
)
@click.option(
    "--peer", type=options.PATH, required=True, metavar="PUBKEY", help="Their X448 public key."
)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="OUT",
    help="Write 56 raw bytes here (mode 0600), in place of hex on stdout.",
)
@options.force
@options.key_file
@options.device
@options.cross_check
@options.insecure_link
def command(
    key: str,
    peer: str,
    output: str | None,
    force: bool,
    key_options: KeyOptions,
    device: str | None,
    cross_check: bool | None,
    insecure_link: bool,
) -> None:
    """Agree a shared secret with X448.

    Pass the secret through a KDF before using it as a key.

    \b
    Example:
      gold448 derive -k alice.key --peer bob.key.pub
    """
    sources = (key, peer, key_options.password_file)
    inputs.check_one_stdin(*sources)
    raw = output is not None
    destination = Output(
        "-" if output is None else output, replace=force, inputs=sources, private=True, binary=raw
    )
    secret = read_key_file(key, key_options, Algorithm.X448, private=True).value
    theirs = public_half(read_key_file(peer, key_options, Algorithm.X448)).value
    with open_backend_for_secret(device, cross_check, insecure_link) as backend:
        shared = backend.exchanger(secret).exchange(theirs)
    destination.write(shared if raw else f"{shared.hex()}\n".encode())
    if not destination.is_stream:
        console.note(f"wrote the shared secret {output}")
