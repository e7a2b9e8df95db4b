"""gold448 convert"""

from __future__ import annotations

import sys

import click

from gold448.errors import InputError
from gold448.formats import BINARY_FORMATS, write_key
from gold448_cli import console, inputs, keyfiles, options, passwords
from gold448_cli.keyfiles import KeyOptions
from gold448_cli.outputs import Output
from gold448_cli.secrecy import write_secret

_ENCRYPTABLE = ("pem", "der")


@click.command("convert")
@click.argument("key_path", metavar="KEY", type=options.PATH)
@options.key_format
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="OUT",
    help="A file (mode 0600 for a private key), in place of stdout.",
)
@options.force
@click.option(
    "--encrypt/--no-encrypt",
    default=None,
    help="Protect the result with a password (pem and der), or drop KEY's encryption.",
)
@options.new_password
@options.key_file
def command(
    key_path: str,
    form: str,
    output: str | None,
    force: bool,
    encrypt: bool | None,
    new_password_file: str | None,
    new_password_env: str | None,
    key_options: KeyOptions,
) -> None:
    """Write a key in another format, or change its password.

    A private key stays private: for its public half, use pubkey. It is shown unencrypted on a
    terminal only with -o -.

    \b
    Examples:
      gold448 convert release.key --format jwk -o release.jwk
      gold448 convert release.key --encrypt -o locked.key
      gold448 convert seed.hex --type ed448 --private -o seed.pem
    """
    sources = (key_path, key_options.password_file, new_password_file)
    inputs.check_one_stdin(*sources)
    if new_password_file is not None or new_password_env is not None:
        if encrypt is False:
            raise click.UsageError("give --no-encrypt or a new password, not both")
        encrypt = True
    if encrypt and form not in _ENCRYPTABLE:
        raise InputError(f"the {form} format cannot be encrypted", "use --format pem or der")
    if output is not None:
        inputs.refuse_slot(output)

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
    converted = write_key(key, form, password)
    if key.private and password is None:
        if output is None and sys.stdout.isatty():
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


def _check_intent(source: keyfiles.KeyFile, key_options: KeyOptions, encrypt: bool | None) -> None:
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
    if source.encrypted and encrypt is None:
        raise InputError(
            "the key is encrypted, and the result would not be; nothing was written",
            "keep it protected with --encrypt, or drop the encryption with --no-encrypt",
        )
