"""gold448 sign"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import click

from gold448 import Ed448PrivateKey, formats
from gold448.algorithms import ED448
from gold448.errors import InputError
from gold448.keys import Watched
from gold448.keys.encoding import holds_private_key
from gold448_cli.arguments import devices, keyoptions, modes, options, parsing, pins, slots
from gold448_cli.files import inputs
from gold448_cli.files.batch import Batch, check_readable, json_option
from gold448_cli.files.keyfiles import KeyOptions, read_key_file
from gold448_cli.files.outputs import Output, identity, input_identity
from gold448_cli.terminal import console
from gold448_cli.terminal.progress import Progress


@click.command("sign", cls=parsing.Command)
@options.files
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
@click.option(
    "--format",
    "form",
    type=click.Choice(formats.BARE_FORMATS, case_sensitive=False),
    default="raw",
    show_default=True,
    help="How to write the signature.",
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
    form: str,
    force: bool,
    as_json: bool,
    mode: modes.Mode,
    key_options: KeyOptions,
    pin: pins.Pin,
    device: str | None,
    hardened: bool,
    cross_check: bool | None,
    insecure_link: bool,
) -> None:
    """Sign files with Ed448.

    A signature has 114 bytes. It replaces an earlier signature, but no other file
    without --force.

    \b
    Examples:
      gold448 sign -k release.key release.tar
      gold448 sign -k release.key --prehash --json *.iso
      gold448 sign -k release.key --digest fw.shake256 --format hex -o fw.sig
    """
    sources = (*files, key, key_options.password.file, pin.source.file)
    inputs.check_streams(*sources)
    batch = Batch(files, "signed", as_json, mode.facts())
    if batch.many and (output is not None or "-" in files):
        raise click.UsageError("-o and - take one FILE; with several, each gets its own FILE.sig")

    by_identity = {input_identity(source): source for source in sources if source}
    by_identity.pop(None, None)
    device_files = devices.files_of(device)
    jobs = []
    for file in files:
        with batch.attempt(file):
            check_readable(file, mode.digest)
            path = output if output is not None else "-" if file == "-" else f"{file}.sig"
            destination = Output(
                path,
                replace=force or _holds_a_signature(path),
                inputs=[by_identity.get(identity(1 if path == "-" else path)), *device_files],
                binary=form in formats.BINARY_FORMATS and not (as_json and path == "-"),
                follow_link=force and output is not None,
            )
            if as_json and destination.is_stdout and parsing.is_given("form") and form != "hex":
                raise click.UsageError(
                    f"--json prints hex; for --format {form}, name a file with -o"
                )
            jobs.append((file, _read_digest(file) if mode.digest else None, destination))
    if not jobs:
        return batch.finish()

    with _open_key(key, key_options, pin, device, hardened, cross_check, insecure_link) as signer:
        for file, digest, destination in jobs:
            with batch.attempt(file):
                if digest is None:
                    signature = _sign_message(signer, file, mode, device)
                else:
                    signature = signer.sign_digest(digest, context=mode.context)
                _deliver(batch, file, signature, form, destination)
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


def _read_digest(file: str) -> bytes:
    with inputs.open_input(file) as opened:
        return formats.read_digest(opened)


def _sign_message(
    signer: Ed448PrivateKey, file: str, mode: modes.Mode, device: str | None
) -> bytes:
    passes = 0 if mode.prehash else 2
    progress = Progress(inputs.label(file), baud=devices.baud_of(device), serial_passes=passes)
    with inputs.open_input(file) as message, progress:
        watched = Watched(message, progress.watch)
        return signer.sign(watched, context=mode.context, prehash=mode.prehash)


def _deliver(batch: Batch, file: str, signature: bytes, form: str, destination: Output) -> None:
    path = None if destination.is_stdout else destination.path
    if path or not batch.as_json:  # On stdout, the JSON stands in for the signature.
        destination.write(formats.write_bare(signature, form))
    if batch.many or batch.as_json:
        batch.succeeded(file, f"wrote {path}", signature=signature.hex(), signature_file=path)
    elif not destination.is_stream:
        console.note(f"wrote the signature {path}")


def _holds_a_signature(path: str) -> bool:
    """Whether a file has a signature as this command writes one, and nothing else to be missed."""
    if path == "-" or not os.path.isfile(path):
        return False
    try:
        data = inputs.read_small(path)
        old = formats.read_signature(data)
    except (InputError, OSError):
        return False
    written = (formats.write_bare(old, form).strip() for form in formats.BARE_FORMATS)
    # Size alone does not tell. R's last byte holds only a sign bit, and S is below 2^446.
    fits = data.strip() in written and old[56] & 0x7F == 0 and old[112] < 0x40 and old[113] == 0
    return fits and not holds_private_key(old)  # A seed and its public key can fit too.
