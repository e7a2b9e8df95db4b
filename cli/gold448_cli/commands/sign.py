"""gold448 sign"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import click

from gold448 import Ed448PrivateKey
from gold448.algorithms import ED448
from gold448.keys import Watched
from gold448_cli.arguments import devices, keyoptions, modes, options, parsing, pins, slots
from gold448_cli.files import inputs
from gold448_cli.files.batch import Batch, check_readable, json_option
from gold448_cli.files.keyfiles import KeyOptions, read_key_file
from gold448_cli.files.outputs import Output, identity, input_identity
from gold448_cli.terminal import console
from gold448_cli.terminal.progress import Progress


@click.command("sign", cls=parsing.Command)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.PATH)
@click.option(
    "-k",
    "--key",
    type=options.PATH,
    required=True,
    metavar="KEY",
    help="An Ed448 private key, or slot:N.",
)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="SIG",
    help="Where the signature goes.  [default: FILE.sig, or stdout if FILE is -]",
)
@options.force
@json_option
@modes.added
@keyoptions.added
@pins.added
@options.device
@options.hardened
@options.cross_check
@options.insecure_link
def command(
    files: tuple[str, ...],
    key: str,
    output: str | None,
    force: bool,
    as_json: bool,
    context: str | None,
    context_hex: str | None,
    prehash: bool,
    key_options: KeyOptions,
    pin: pins.Pin,
    device: str | None,
    hardened: bool,
    cross_check: bool | None,
    insecure_link: bool,
) -> None:
    """Sign files with Ed448.

    A signature is 114 raw bytes. It replaces an earlier signature, but no other file
    without --force.

    \b
    Example:
      gold448 sign -k release.key release.tar
      gold448 sign -k release.key --prehash --json *.iso
    """
    sources = (*files, key, key_options.password.file, pin.source.file)
    inputs.check_streams(*sources)
    context_bytes = modes.context_bytes(context, context_hex)
    batch = Batch(files, "signed", as_json)
    if batch.many and (output is not None or "-" in files):
        raise click.UsageError("-o and - take one FILE; with several, each gets its own FILE.sig")

    by_identity = {input_identity(source): source for source in sources if source}
    by_identity.pop(None, None)
    device_files = devices.files_of(device)
    jobs = []
    for file in files:
        with batch.attempt(file):
            check_readable(file)
            path = output if output is not None else "-" if file == "-" else f"{file}.sig"
            destination = Output(
                path,
                replace=force or _holds_a_signature(path),
                inputs=[by_identity.get(identity(1 if path == "-" else path)), *device_files],
                binary=not (as_json and path == "-"),
                follow_link=force and output is not None,
            )
            jobs.append((file, destination))
    if not jobs:
        return batch.finish()

    with _open_key(key, key_options, pin, device, hardened, cross_check, insecure_link) as signer:
        baud = devices.baud_of(device)
        for file, destination in jobs:
            progress = Progress(inputs.label(file), baud=baud, serial_passes=0 if prehash else 2)
            with batch.attempt(file):
                with inputs.open_input(file) as message, progress:
                    watched = Watched(message, progress.watch)
                    signature = signer.sign(watched, context=context_bytes, prehash=prehash)
                _deliver(batch, file, signature, destination)
    batch.finish()


@contextmanager
def _open_key(
    key: str,
    key_options: KeyOptions,
    pin: pins.Pin,
    device: str | None,
    hardened: bool,
    cross_check: bool | None,
    insecure_link: bool,
) -> Iterator[Ed448PrivateKey]:
    if slot := slots.parse(key, device):
        with slots.opened(slot.device, cross_check, hardened, pin) as store:
            stored = slots.occupant(store, slot, key_options, ED448, "nothing was signed")
            store.unlock()  # A wrong PIN is no fault of any one file.
            yield cast(Ed448PrivateKey, store.private_key(stored))
    else:
        pin.refuse("-k slot:N")
        seed = read_key_file(key, key_options, [ED448], private=True).value
        with devices.open_backend_for_secret(
            ED448, device, cross_check, insecure_link, hardened
        ) as backend:
            yield Ed448PrivateKey.from_private_bytes(seed, backend=backend)


def _deliver(batch: Batch, file: str, signature: bytes, destination: Output) -> None:
    path = None if destination.is_stdout else destination.path
    if path or not batch.as_json:  # On stdout, the JSON stands in for the raw bytes.
        destination.write(signature)
    if batch.many or batch.as_json:
        batch.succeeded(file, f"wrote {path}", signature=signature.hex(), signature_file=path)
    elif not destination.is_stream:
        console.note(f"wrote the signature {path}")


def _holds_a_signature(path: str) -> bool:
    """Size alone does not tell: a private key in hex has 114 bytes too."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) != ED448.output_size:
            return False
        with open(path, "rb") as file:
            old = file.read()
    except OSError:
        return False
    # R's last byte holds only a sign bit, and S is below 2^446.
    return (
        len(old) == ED448.output_size and old[56] & 0x7F == 0 and old[112] < 0x40 and old[113] == 0
    )
