"""gold448 derive"""

from __future__ import annotations

from collections.abc import Callable

import click
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from gold448.algorithms import Algorithm, Purpose, either, serving
from gold448.errors import InputError
from gold448.keys.encoding import public_half
from gold448_cli.arguments import devices, keyoptions, options, parsing, pins, slots
from gold448_cli.files import inputs, keyfiles
from gold448_cli.files.keyfiles import KeyOptions
from gold448_cli.files.outputs import Output, is_same_file
from gold448_cli.files.secrecy import write_secret
from gold448_cli.terminal import console

_HASHES: dict[str, hashes.HashAlgorithm] = {"sha256": hashes.SHA256(), "sha512": hashes.SHA512()}
_DEFAULT_LENGTH = 32
_CURVES = serving(Purpose.AGREEMENT)


@click.command("derive", cls=parsing.Command)
@click.option(
    "-k",
    "--key",
    type=options.PATH,
    required=True,
    metavar="KEY",
    help=f"Your {either(_CURVES)} private key, or slot:N.",
)
@click.option(
    "--peer",
    type=options.PATH,
    required=True,
    metavar="PUBKEY",
    help="Their public key, of the same curve.",
)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    metavar="OUT",
    help="Write raw bytes here, readable only by you, in place of hex on stdout.",
)
@options.force
@click.option(
    "--hkdf",
    type=click.Choice(list(_HASHES), case_sensitive=False),
    help="Turn the secret into a key, with HKDF over this hash.",
)
@click.option(
    "--length",
    type=int,
    metavar="N",
    help=f"HKDF's output, in bytes.  [default: {_DEFAULT_LENGTH}]",
)
@click.option("--salt", metavar="TEXT", help="HKDF's salt.")
@click.option("--salt-hex", metavar="HEX", help="The salt, in hex.")
@click.option("--info", metavar="TEXT", help="HKDF's info: what the key is for.")
@click.option("--info-hex", metavar="HEX", help="The info, in hex.")
@keyoptions.added
@click.option("--peer-kid", metavar="ID", help="Pick the peer from a key set.  [default: --kid]")
@pins.added
@options.device
@options.hardened
@options.cross_check
@options.insecure_link
def command(
    key: str,
    peer: str,
    output: str | None,
    force: bool,
    hkdf: str | None,
    length: int | None,
    salt: str | None,
    salt_hex: str | None,
    info: str | None,
    info_hex: str | None,
    key_options: KeyOptions,
    peer_kid: str | None,
    pin: pins.Pin,
    device: str | None,
    hardened: bool,
    cross_check: bool | None,
    insecure_link: bool,
) -> None:
    """Agree a shared secret with X448 or X25519.

    The secret, of 56 or 32 bytes, is not itself a key: --hkdf makes one of it. Bare bytes are taken
    as private in KEY, and as public in PUBKEY. A bare X25519 key needs --type x25519.

    With -k slot:N the result cannot be cross-checked, since only the device has the key. It comes
    back over the link unencrypted.

    \b
    Examples:
      gold448 derive -k alice.key --peer bob.key.pub
      gold448 derive -k alice.key --peer bob.key.pub --hkdf sha256 --info backup
    """
    sources = (key, peer, key_options.password.file, pin.source.file, *devices.files_of(device))
    inputs.check_streams(*sources)
    shared_kid = key_options.kid is not None and peer_kid is None
    if shared_kid and is_same_file(key, peer):
        raise click.UsageError("both keys come from one set, so pick the peer with --peer-kid")
    if hkdf is None and any(each is not None for each in (length, salt, salt_hex, info, info_hex)):
        raise click.UsageError("--length, --salt and --info need --hkdf")
    kdf = (
        None
        if hkdf is None
        else _hkdf(
            hkdf,
            length,
            options.text_or_hex("--salt", salt, salt_hex),
            options.text_or_hex("--info", info, info_hex),
        )
    )
    raw = output is not None
    destination = Output(
        "-" if output is None else output, replace=force, inputs=sources, private=True, binary=raw
    )
    slot = slots.parse(key, device)
    if not slot:
        pin.refuse("-k slot:N")
    elif cross_check:
        raise InputError(
            f"key agreement with {key} cannot be cross-checked, since only the device has the key",
            "leave out --cross-check",
        )
    # --kid serves both keys, and must name at least one.
    peer_options = key_options._replace(
        private=False, kid=key_options.kid if peer_kid is None else peer_kid
    )
    their_file = keyfiles.load(peer, peer_options, _CURVES, shared_kid=shared_kid)
    algorithm = their_file.key.algorithm
    theirs = public_half(their_file.key).value
    kid_is_met = shared_kid and their_file.named
    if slot:
        if hardened:
            algorithm.check_hardened()
        devices.check_link(slot.device, insecure_link, "the shared secret")
        ours = key_options._replace(kid=None) if kid_is_met else key_options
        with slots.opened(slot.device, cross_check, hardened, pin) as store:
            stored = slots.occupant(store, slot, ours, algorithm, "nothing was derived")
            shared = store.exchanger(stored).exchange(theirs)
    else:
        file = keyfiles.load(key, key_options, _CURVES, private=True, shared_kid=kid_is_met)
        if file.key.algorithm is not algorithm:
            raise _different_curves(key, file.key.algorithm, peer, algorithm)
        key_options.note_half(inputs.label(key), private=True)
        if key_options.private and their_file.bare and not file.bare:
            console.no_effect("--private", "bare bytes in --peer are always a public key")
        with devices.open_backend_for_secret(
            algorithm, device, cross_check, insecure_link, hardened
        ) as backend:
            shared = backend.exchanger(algorithm, file.key.value).exchange(theirs)
    if kdf is not None:
        shared = kdf(shared)
    write_secret(destination, shared if raw else f"{shared.hex()}\n".encode())
    if not destination.is_stream:
        console.note(f"wrote the shared {'secret' if kdf is None else 'key'} {output}")


def _different_curves(key: str, ours: Algorithm, peer: str, theirs: Algorithm) -> InputError:
    return InputError(
        f"{inputs.label(key)} is an {ours} key and {inputs.label(peer)} is an {theirs} key, "
        "and both must be of one curve; nothing was derived",
        f"ask the peer for an {ours} key, or run: gold448 keygen --type {theirs.id} -o KEY",
        "from a file that holds keys of both curves, pick one with --type",
    )


def _hkdf(name: str, length: int | None, salt: bytes, info: bytes) -> Callable[[bytes], bytes]:
    most = 255 * _HASHES[name].digest_size
    if length is None:
        length = _DEFAULT_LENGTH
    if not 1 <= length <= most:
        raise InputError(f"HKDF over {name} gives 1 to {most} bytes", "change --length")
    return HKDF(_HASHES[name], length, salt, info).derive
