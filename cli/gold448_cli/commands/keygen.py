"""gold448 keygen"""

from __future__ import annotations

import os

import click

from gold448.errors import InputError
from gold448.formats import PUBLIC_WRITERS, write_private_pem
from gold448.formats.rawkey import Algorithm, RawKey
from gold448.loading import public_half
from gold448.values import ED448_KEY_SIZE, X448_KEY_SIZE
from gold448_cli import console, inputs, options, passwords
from gold448_cli.backend import open_backend_for_secret
from gold448_cli.outputs import Output, write_together

_TYPES = {"ed448": (Algorithm.ED448, ED448_KEY_SIZE), "x448": (Algorithm.X448, X448_KEY_SIZE)}


@click.command("keygen")
@click.option(
    "--type",
    "key_type",
    type=click.Choice(list(_TYPES), case_sensitive=False),
    default="ed448",
    show_default=True,
    help="ed448 signs; x448 agrees secrets.",
)
@click.option("-o", "--output", type=options.PATH, required=True, metavar="KEY", help="The file.")
@options.force
@click.option("--encrypt", is_flag=True, help="Protect the key with a password.")
@click.option(
    "--new-password-file",
    type=options.PATH,
    metavar="FILE",
    help="Encrypt with the password on this file's first line.",
)
@click.option("--new-password-env", metavar="NAME", help="Encrypt with this variable's value.")
@options.device
@options.cross_check
@options.insecure_link
def command(
    key_type: str,
    output: str,
    force: bool,
    encrypt: bool,
    new_password_file: str | None,
    new_password_env: str | None,
    device: str | None,
    cross_check: bool | None,
    insecure_link: bool,
) -> None:
    """Make a key pair.

    Writes KEY (PKCS#8 PEM, mode 0600) and KEY.pub. With -o -, prints the private key alone.

    \b
    Example:
      gold448 keygen -o release.key
    """
    inputs.refuse_slot(output)
    sources = [new_password_file]
    private_file = Output(output, replace=force, inputs=sources, private=True)
    public_file = (
        None if private_file.is_stream else Output(f"{output}.pub", replace=force, inputs=sources)
    )
    password = _new_password(encrypt, new_password_file, new_password_env)

    algorithm, size = _TYPES[key_type]
    key = RawKey(algorithm, os.urandom(size), private=True)
    with open_backend_for_secret(device, cross_check, insecure_link) as backend:
        public = public_half(key, backend)

    private_pem = write_private_pem(key, password)
    if public_file is None:
        private_file.write(private_pem)
    else:
        write_together((private_file, private_pem), (public_file, PUBLIC_WRITERS["pem"](public)))
        console.note(f"wrote the {algorithm} key {output} and its public key {public_file.path}")


def _new_password(encrypt: bool, file: str | None, variable: str | None) -> bytes | None:
    password = passwords.given(file, variable)
    if password is None:
        if not encrypt:
            return None
        password = passwords.prompt("New password", confirm=True)
    if not password:
        raise InputError(
            "the new password is missing or empty; nothing was written",
            "give one with --new-password-file or --new-password-env",
        )
    return password
