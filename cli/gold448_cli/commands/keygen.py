"""gold448 keygen"""

from __future__ import annotations

import json
import os

import click

from gold448.algorithms import DEFAULT, Algorithm, Purpose, either, named, serving
from gold448.formats import RawKey
from gold448.keys.encoding import public_half, write_key
from gold448_cli.arguments import devices, options, parsing, pins, slots
from gold448_cli.files import pairs, passwords
from gold448_cli.files.outputs import Output, write_together
from gold448_cli.files.secrecy import write_secret
from gold448_cli.terminal import console, keyfacts

_USES = (f"{either(each.id for each in serving(purpose))} for {purpose}" for purpose in Purpose)


@click.command("keygen", cls=parsing.Command)
@click.option(
    "--type",
    "key_type",
    type=options.KEY_TYPE,
    default=DEFAULT.id,
    show_default=True,
    help="; ".join(_USES) + ".",
)
@click.option(
    "-o", "--output", type=options.PATH, required=True, metavar="KEY", help="A file, or slot:N."
)
@slots.label_option
@slots.touch_option
@options.force_key
@click.option("--encrypt", is_flag=True, help="Protect the key with a password.")
@options.new_password
@options.as_json
@pins.added
@options.device
@options.hardened
@options.cross_check
@options.insecure_link
def command(
    key_type: str,
    output: str,
    label: str | None,
    require_touch: bool,
    force: bool,
    encrypt: bool,
    new_password_file: str | None,
    new_password_env: str | None,
    as_json: bool,
    pin: pins.Pin,
    device: str | None,
    hardened: bool,
    cross_check: bool | None,
    insecure_link: bool,
) -> None:
    """Make a key pair.

    Writes KEY, in PKCS#8 PEM and readable only by you, and KEY.pub. With -o -, prints the private
    key alone.

    With -o slot:N the device makes the key and keeps it, and only the public key is printed.
    With --hardened too, the slot requires that mode for good.

    \b
    Examples:
      gold448 keygen -o release.key
      gold448 keygen --type x25519 -o alice.key
      gold448 keygen --device sim:store=token.flash -o slot:0 --label release
    """
    algorithm = named(key_type)
    if hardened:
        algorithm.check_hardened()  # Before a password is asked for.
    if target := slots.target(output, device, pin, label, require_touch, force):
        if encrypt or new_password_file is not None or new_password_env is not None:
            raise click.UsageError("a key in a slot cannot have a password")
        options.note_unused("only the device has the private key", "cross_check")
        return _generate_in(target, algorithm, pin, as_json, hardened)

    sources = [new_password_file, *devices.files_of(device)]
    private_file = Output(output, replace=force, inputs=sources, private=True)
    if as_json and private_file.is_stream:
        raise click.UsageError("--json describes key files; name one with -o")
    public_file = None
    if not private_file.is_stream:
        companion = f"{output}.pub"
        in_step = os.path.realpath(companion) == os.path.realpath(private_file.target) + ".pub"
        public_file = Output(companion, replace=force, inputs=sources, follow_link=in_step)
    password = passwords.new(encrypt, new_password_file, new_password_env)

    key = RawKey(algorithm, os.urandom(algorithm.key_size), private=True)
    with devices.open_backend_for_secret(
        algorithm, device, cross_check, insecure_link, hardened
    ) as backend:
        public = public_half(key, backend)

    private_pem = write_key(key, "pem", password)
    if public_file is None:
        write_secret(private_file, private_pem)
        return
    write_together((private_file, private_pem), (public_file, write_key(public, "pem")))
    if private_file.target != output:
        pairs.warn_if_parted(private_file, public)
    if as_json:
        facts = keyfacts.of(public) | {"private_file": output, "public_file": public_file.path}
        console.say(json.dumps(facts, indent=2))
    else:
        console.note(f"wrote the {algorithm} key {output} and its public key {public_file.path}")


def _generate_in(
    target: slots.Target, algorithm: Algorithm, pin: pins.Pin, as_json: bool, hardened: bool
) -> None:
    sources = [pin.source.file, *devices.files_of(target.slot.device)]
    destination = Output("-", replace=False, inputs=sources)
    with slots.opened(target.slot.device, None, hardened, pin) as store:
        key = store.generate(slots.make_room(store, target, algorithm, generate=True), algorithm)
    if as_json:
        console.say(json.dumps(slots.facts(key), indent=2))
    else:
        console.note(f"generated {slots.summary(key)} in {target.slot}")
        destination.write(write_key(slots.public_key(key), "pem"))
