"""gold448 pubkey"""

from __future__ import annotations

import json

import click

from gold448.formats import BINARY_FORMATS
from gold448.keys.encoding import fingerprint, public_half, write_key
from gold448_cli.arguments import devices, keyoptions, options, parsing, slots
from gold448_cli.files import inputs
from gold448_cli.files.keyfiles import KeyOptions, read_key_file
from gold448_cli.files.outputs import Output
from gold448_cli.terminal import keyfacts


@click.command("pubkey", cls=parsing.Command)
@click.argument("key_path", metavar="KEY", type=options.PATH)
@options.key_format
@click.option(
    "--fingerprint", "as_fingerprint", is_flag=True, help="Print a short name for the key."
)
@click.option(
    "--json", "as_json", is_flag=True, help="Print its type, hex and fingerprint as JSON."
)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    default="-",
    metavar="OUT",
    help="A file, in place of stdout.",
)
@options.force
@keyoptions.added
@options.device
@options.hardened
@options.cross_check
@options.insecure_link
def command(
    key_path: str,
    form: str,
    name: str | None,
    as_fingerprint: bool,
    as_json: bool,
    output: str,
    force: bool,
    key_options: KeyOptions,
    device: str | None,
    hardened: bool,
    cross_check: bool | None,
    insecure_link: bool,
) -> None:
    """Print a public key.

    KEY may be a private key, a public key, a certificate or slot:N.

    \b
    Examples:
      gold448 pubkey release.key --format hex
      gold448 pubkey release.key.pub --format c --name boot_key -o boot_key.h
      gold448 pubkey release.key.pub --fingerprint
    """
    if parsing.is_given("form") and (as_fingerprint or as_json):
        raise click.UsageError("--format does not go with --fingerprint or --json")
    sources = (key_path, key_options.password.file, *devices.files_of(device))
    inputs.check_streams(*sources)
    destination = Output(output, replace=force, inputs=sources, binary=form in BINARY_FORMATS)
    if slot := slots.parse(key_path, device):
        with slots.opened(slot.device, cross_check, hardened) as store:
            stored = slots.occupant(store, slot, key_options, None, "there is no public key")
        key = slots.public_key(stored)
        options.note_unused("only the device has the private key", "cross_check")
    else:
        key = read_key_file(key_path, key_options)
        if not key.private:
            unused = "device", "hardened", "cross_check"
            options.note_unused("a public key needs no computing", *unused)
    if key.private:
        with devices.open_backend_for_secret(
            key.algorithm, device, cross_check, insecure_link, hardened
        ) as backend:
            key = public_half(key, backend)
    if as_json:
        destination.write(f"{json.dumps(keyfacts.of(key), indent=2)}\n".encode())
    elif as_fingerprint:
        destination.write(f"{fingerprint(key)}\n".encode())
    else:
        destination.write(write_key(key, form, name=name))
