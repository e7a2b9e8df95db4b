"""gold448 verify"""

from __future__ import annotations

import click
from cryptography.exceptions import InvalidSignature

from gold448 import formats
from gold448.ed448 import Ed448PublicKey
from gold448.errors import InputError
from gold448.formats.rawkey import Algorithm
from gold448.loading import public_half
from gold448.messages import Watched
from gold448_cli import inputs, mismatch, options, slots
from gold448_cli.backend import open_backend
from gold448_cli.batch import Batch, check_readable, json_option
from gold448_cli.console import Status
from gold448_cli.keyfiles import KeyOptions, read_key_file
from gold448_cli.progress import Progress


@click.command("verify")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.PATH)
@click.option(
    "-k",
    "--key",
    type=options.PATH,
    required=True,
    metavar="KEY",
    help="An Ed448 public key, private key or certificate, or slot:N.",
)
@click.option(
    "-s",
    "--signature",
    "signature_path",
    type=options.PATH,
    metavar="SIG",
    help="The signature: raw, hex or base64.  [default: FILE.sig]",
)
@json_option
@options.signing_mode
@options.key_file
@options.device
@options.hardened
@options.cross_check
# Accepted so that a script can give every command the same device options; no secret is sent.
@click.option("--insecure-link", is_flag=True, hidden=True, expose_value=False)
def command(
    files: tuple[str, ...],
    key: str,
    signature_path: str | None,
    as_json: bool,
    context: str | None,
    context_hex: str | None,
    prehash: bool,
    key_options: KeyOptions,
    device: str | None,
    hardened: bool,
    cross_check: bool | None,
) -> None:
    """Check the Ed448 signatures of files.

    Exits with 0 if all are valid, 1 if one is not, and 2 if one cannot be checked.

    \b
    Example:
      gold448 verify -k release.key.pub release.tar
    """
    batch = Batch(files, "valid", as_json)
    if batch.many and (signature_path is not None or "-" in files):
        raise click.UsageError("-s and - take one FILE; with several, each has its own FILE.sig")
    if signature_path is None and "-" in files:
        raise click.UsageError("name the signature with -s when FILE is stdin")
    inputs.check_one_stdin(*files, key, signature_path, key_options.password_file)
    context_bytes = options.context_bytes(context, context_hex)
    if slot := slots.parse(key, device):
        with slots.opened(slot, cross_check, hardened) as connection:
            stored = slots.occupant(connection, slot, Algorithm.ED448, "nothing was verified")
        public = stored.public_key
    else:
        public = public_half(read_key_file(key, key_options, Algorithm.ED448)).value

    jobs = []
    for file in files:
        with batch.attempt(file):
            check_readable(file)
            path = f"{file}.sig" if signature_path is None else signature_path
            jobs.append((file, _read_signature(path)))
    if not jobs:
        return batch.finish()

    serial_passes = 0 if device is None or prehash else 1
    with open_backend(device, cross_check, hardened) as backend:
        verifier = Ed448PublicKey.from_public_bytes(public, backend=backend)
        for file, signature in jobs:
            with batch.attempt(file), inputs.open_input(file) as opened:
                message = mismatch.Replay(opened)
                try:
                    with Progress(
                        inputs.label(file), device=device, serial_passes=serial_passes
                    ) as progress:
                        watched = Watched(message.source, progress.watch)
                        verifier.verify(signature, watched, context=context_bytes, prehash=prehash)
                except InvalidSignature as reason:
                    hint = mismatch.hint(public, signature, message, context_bytes, prehash)
                    batch.failed(file, Status.REJECTED, f"invalid signature: {reason}", hint)
                else:
                    batch.succeeded(file, "OK")
    batch.finish()


def _read_signature(path: str) -> bytes:
    data = inputs.read_small(path)
    try:
        return formats.read_signature(data)
    except InputError as error:
        raise InputError(f"{inputs.label(path)}: {error}", *error.hints) from None
