"""gold448 sign"""

from __future__ import annotations

import os

import click

from gold448.ed448 import Ed448PrivateKey
from gold448.formats.rawkey import Algorithm
from gold448.values import SIGNATURE_SIZE
from gold448_cli import console, inputs, options
from gold448_cli.backend import open_backend_for_secret
from gold448_cli.keyfiles import KeyOptions, read_key_file
from gold448_cli.outputs import Output


@click.command("sign")
@click.argument("file", type=options.PATH)
@click.option(
    "-k", "--key", type=options.PATH, required=True, metavar="KEY", help="An Ed448 private key."
)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="SIG",
    help="Where the signature goes.  [default: FILE.sig, or stdout if FILE is -]",
)
@options.force
@options.signing_mode
@options.key_file
@options.device
@options.cross_check
@options.insecure_link
def command(
    file: str,
    key: str,
    output: str | None,
    force: bool,
    context: str | None,
    context_hex: str | None,
    prehash: bool,
    key_options: KeyOptions,
    device: str | None,
    cross_check: bool | None,
    insecure_link: bool,
) -> None:
    """Sign a file with Ed448.

    The signature is 114 raw bytes. It replaces an earlier signature, but no other file
    without --force.

    \b
    Example:
      gold448 sign -k release.key release.tar
    """
    sources = (file, key, key_options.password_file)
    inputs.check_one_stdin(*sources)
    context_bytes = options.context_bytes(context, context_hex)
    if output is None:
        output = "-" if file == "-" else f"{file}.sig"
    with inputs.open_input(file) as message:
        replace = force or _holds_a_signature(output)
        destination = Output(output, replace=replace, inputs=sources, binary=True)
        seed = read_key_file(key, key_options, Algorithm.ED448, private=True).value
        with open_backend_for_secret(device, cross_check, insecure_link) as backend:
            signer = Ed448PrivateKey.from_private_bytes(seed, backend=backend)
            signature = signer.sign(message, context=context_bytes, prehash=prehash)
    destination.write(signature)
    if not destination.is_stream:
        console.note(f"wrote the signature {output}")


def _holds_a_signature(path: str) -> bool:
    """Size alone does not tell: a private key in hex has 114 bytes too."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) != SIGNATURE_SIZE:
            return False
        with open(path, "rb") as file:
            old = file.read()
    except OSError:
        return False
    # R's last byte holds only a sign bit, and S is below 2^446.
    return len(old) == SIGNATURE_SIZE and old[56] & 0x7F == 0 and old[112] < 0x40 and old[113] == 0
