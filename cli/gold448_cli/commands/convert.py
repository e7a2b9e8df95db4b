"""gold448 convert"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from gold448.errors import InputError
from gold448.formats import BINARY_FORMATS, ENCRYPTABLE_FORMATS, Found
from gold448.keys.encoding import write_key
from gold448.system import is_terminal
from gold448_cli.arguments import devices, keyoptions, options, parsing, pins, slots
from gold448_cli.files import inputs, keyfiles, pairs, passwords
from gold448_cli.files.keyfiles import KeyOptions
from gold448_cli.files.outputs import Output
from gold448_cli.files.secrecy import write_secret
from gold448_cli.terminal import console

if TYPE_CHECKING:
    from gold448.device.slots import Slots


@click.command("convert", cls=parsing.Command)
@click.argument("key_path", metavar="KEY", type=options.PATH)
@options.key_format
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="OUT",
    help="A file or slot:N, in place of stdout. Only you can read a private key's file.",
)
@slots.label_option
@slots.touch_option
@options.force_key
@click.option(
    "--encrypt/--no-encrypt",
    default=None,
    help="Protect the result with a password (pem and der), or drop KEY's encryption.",
)
@options.new_password
@keyoptions.added
@pins.added
@options.device
@options.hardened
@options.cross_check
@options.insecure_link
def command(
    key_path: str,
    form: str,
    name: str | None,
    output: str | None,
    label: str | None,
    require_touch: bool,
    force: bool,
    encrypt: bool | None,
    new_password_file: str | None,
    new_password_env: str | None,
    key_options: KeyOptions,
    pin: pins.Pin,
    device: str | None,
    hardened: bool,
    cross_check: bool | None,
    insecure_link: bool,
) -> None:
    """Change a key's format or password, or import it to a device.

    A private key stays private: for its public half, use pubkey. It is shown unencrypted on a
    terminal only with -o -. With -o slot:N it is stored on the device, and KEY is left as it is.
    With --hardened too, the slot requires that mode for good.

    \b
    Examples:
      gold448 convert release.key --format jwk -o release.jwk
      gold448 convert release.key --encrypt -o locked.key
      gold448 convert seed.hex --type ed448 --private -o seed.pem
      gold448 convert release.key --device sim:store=token.flash -o slot:1
    """
    sources = (key_path, key_options.password.file, new_password_file, pin.source.file)
    inputs.check_streams(*sources)
    if new_password_file is not None or new_password_env is not None:
        if encrypt is False:
            raise click.UsageError("give --no-encrypt or a new password, not both")
        encrypt = True
    if encrypt and form not in ENCRYPTABLE_FORMATS:
        raise InputError(f"the {form} format cannot be encrypted", "use --format pem or der")
    if target := slots.target(output, device, pin, label, require_touch, force):
        if encrypt or parsing.is_given("form"):
            raise click.UsageError("a key in a slot has no --format and no password")
        if key_options.private is False:
            raise click.UsageError("a slot holds a private key, so --public does not go with it")
        exposed = devices.check_link(target.slot.device, insecure_link)
        source = keyfiles.load(key_path, key_options, private=True)
        with slots.opened(target.slot.device, cross_check, hardened, pin) as store:
            return _import(source, store, target, exposed, stay_encrypted=encrypt is None)
    if parsing.is_given("device"):
        inputs.refuse_slot(key_path)
        raise click.UsageError("convert uses --device only with -o slot:N")
    if hardened:
        raise click.UsageError("convert uses --hardened only with -o slot:N")
    options.note_unused("only an import into a slot is checked", "cross_check")

    source = keyfiles.load(key_path, key_options, private=key_options.private is True)
    _check_intent(source, key_options, encrypt)
    key = source.key
    destination = Output(
        "-" if output is None else output,
        replace=force,
        inputs=sources,
        private=key.private,
        binary=form in BINARY_FORMATS,
    )
    password = passwords.new(bool(encrypt), new_password_file, new_password_env)
    converted = write_key(key, form, password, name=name)
    if key.private and password is None:
        if output is None and is_terminal(sys.stdout):
            raise InputError(
                "a private key is not shown on a terminal unless you ask",
                "name a file with -o, or show it with -o -",
                "for its public half, run: gold448 pubkey KEY",
            )
        write_secret(destination, converted)
    else:
        destination.write(converted)
    if not destination.is_stream:
        half = "private" if key.private else "public"
        console.note(f"wrote the {key.algorithm} {half} key {output}")
        pairs.warn_if_parted(destination, key)


def _import(
    source: Found, store: Slots, target: slots.Target, exposed: bool, *, stay_encrypted: bool
) -> None:
    if source.decrypted and stay_encrypted and store.tries_left() is None:
        raise InputError(
            "the key is encrypted, and the device has no PIN; nothing was stored",
            f"to set one, run: gold448 device pin set {store.device.spec.option}",
            "to let whoever can open the device's port use it, add --no-encrypt",
        )
    place = slots.make_room(store, target, source.key.algorithm, generate=False)
    store.unlock()
    if exposed:
        devices.warn_of_link(store.backend)
    stored = store.import_key(place, source.key)
    console.note(f"imported {slots.summary(stored)} into {target.slot}")


def _check_intent(source: Found, key_options: KeyOptions, encrypt: bool | None) -> None:
    """Refuse where the result would be less protected than the user may think."""
    if source.key.private and key_options.private is False:
        raise InputError(
            "this is a private key, and --public describes the input; nothing was written",
            "for its public half, run: gold448 pubkey KEY",
        )
    if encrypt and not source.key.private:
        raise InputError(
            "only a private key can be encrypted, and this is a public key",
            "if the file holds a private key too, pick it with --private",
        )
    if source.decrypted and source.key.private and encrypt is None:
        raise InputError(
            "the key is encrypted, and the result would not be; nothing was written",
            "keep it protected with --encrypt, or drop the encryption with --no-encrypt",
        )
