"""gold448 verify"""

from __future__ import annotations

import click
from cryptography.exceptions import InvalidSignature

from gold448.ed448 import Ed448PublicKey
from gold448.errors import InputError
from gold448.formats.rawkey import Algorithm
from gold448.loading import public_half
from gold448.values import SIGNATURE_SIZE
from gold448_cli import console, inputs, options
from gold448_cli.backend import open_backend
from gold448_cli.keyfiles import KeyOptions, read_key_file


@click.command("verify")
@click.argument("file", type=options.PATH)
@click.option(
    "-k",
    "--key",
    type=options.PATH,
    required=True,
    metavar="KEY",
    help="An Ed448 public key, private key or certificate.",
)
@click.option(
    "-s",
    "--signature",
    "signature_path",
    type=options.PATH,
    metavar="SIG",
    help="The signature.  [default: FILE.sig]",
)
@options.signing_mode
@options.key_file
@options.device
@options.cross_check
# Accepted so that a script can give every command the same device options; no secret is sent.
@click.option("--insecure-link", is_flag=True, hidden=True, expose_value=False)
def command(
    file: str,
    key: str,
    signature_path: str | None,
    context: str | None,
    context_hex: str | None,
    prehash: bool,
    key_options: KeyOptions,
    device: str | None,
    cross_check: bool | None,
) -> None:
    """Check a file's Ed448 signature.

    Exits with 0 if it is valid, and 1 if it is not.

    \b
    Example:
      gold448 verify -k release.key.pub release.tar
    """
    if signature_path is None:
        if file == "-":
            raise click.UsageError("name the signature with -s when FILE is stdin")
        signature_path = f"{file}.sig"
    inputs.check_one_stdin(file, key, signature_path, key_options.password_file)
    context_bytes = options.context_bytes(context, context_hex)
    public = public_half(read_key_file(key, key_options, Algorithm.ED448)).value
    with inputs.open_input(file) as message:
        signature = _read_signature(signature_path)
        with open_backend(device, cross_check) as backend:
            verifier = Ed448PublicKey.from_public_bytes(public, backend=backend)
            try:
                verifier.verify(signature, message, context=context_bytes, prehash=prehash)
            except InvalidSignature as reason:
                console.error(
                    f"{inputs.label(file)}: invalid signature: {reason}",
                    "check the key, and that --context and --prehash are as they were for signing",
                )
                raise click.exceptions.Exit(console.Status.REJECTED) from None
    click.echo(f"{console.printable(inputs.label(file))}: OK")


def _read_signature(path: str) -> bytes:
    signature = inputs.read_small(path)
    if len(signature) != SIGNATURE_SIZE:
        raise InputError(
            f"{inputs.label(path)} has {len(signature)} bytes, "
            f"and an Ed448 signature has {SIGNATURE_SIZE}",
            "name a file of raw signature bytes with -s",
        )
    return signature
