"""gold448 verify"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from gold448 import InvalidSignature, formats
from gold448.algorithms import ED448
from gold448.backends import Verifier, on_host
from gold448.errors import Gold448Error, InputError
from gold448.keys import Watched, find_digest_signer, find_signer
from gold448.keys.encoding import holds_private_key, public_half
from gold448_cli.arguments import devices, keyoptions, modes, options, parsing, slots
from gold448_cli.files import inputs
from gold448_cli.files.batch import Batch, check_readable, json_option
from gold448_cli.files.keyfiles import KeyOptions, read_key_file
from gold448_cli.files.replay import Replay
from gold448_cli.terminal.console import Status
from gold448_cli.terminal.progress import Progress

if TYPE_CHECKING:
    from _typeshed import SupportsRead


@click.command("verify", cls=parsing.Command)
@options.files
@click.option(
    "-k",
    "--key",
    "keys",
    type=options.PATH,
    required=True,
    multiple=True,
    metavar="KEY",
    help="An Ed448 public key, private key or certificate, or slot:N. May be repeated.",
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
@modes.added
@keyoptions.added
@options.device
@options.hardened
@options.cross_check
# Accepted so that a script can give every command the same device options; no secret is sent.
@click.option("--insecure-link", is_flag=True, hidden=True, expose_value=False)
def command(
    files: tuple[str, ...],
    keys: tuple[str, ...],
    signature_path: str | None,
    as_json: bool,
    mode: modes.Mode,
    key_options: KeyOptions,
    device: str | None,
    hardened: bool,
    cross_check: bool | None,
) -> None:
    """Check the Ed448 signatures of files.

    Exits with 0 if all are valid, 1 if one is not, and 2 if one cannot be checked. With several
    keys, any one will do, and the result says which.

    \b
    Examples:
      gold448 verify -k release.key.pub release.tar
      gold448 verify -k new.key.pub -k old.key.pub --prehash *.iso
      gold448 verify -k release.key.pub --digest fw.shake256 -s fw.sig
    """
    batch = Batch(files, "valid", as_json, mode.facts())
    if batch.many and (signature_path is not None or "-" in files):
        raise click.UsageError("-s and - take one FILE; with several, each has its own FILE.sig")
    if signature_path is None and "-" in files:
        raise click.UsageError("name the signature with -s when FILE is stdin")
    signatures = [f"{file}.sig" if signature_path is None else signature_path for file in files]
    inputs.check_streams(*files, *keys, *signatures, key_options.password.file)
    publics = [_read_public(key, key_options, device, hardened) for key in keys]
    if not any(slots.parse(key, device) for key in keys):
        options.note_unused("verifying uses no private key", "hardened")

    jobs = []
    for file, path in zip(files, signatures, strict=True):
        with batch.attempt(file):
            check_readable(file, mode.digest)
            if signature_path is None and not os.path.lexists(path):
                raise InputError(
                    f"cannot read {path}: there is no such signature",
                    "FILE is what was signed; name its signature with -s, unless it is FILE.sig",
                )
            jobs.append((file, _read_signature(path, key_options.leaves_host)))
    if not jobs:
        return batch.finish()

    with devices.open_backend(device, cross_check, hardened) as backend:
        verifiers = [backend.verifier(public) for public in publics]
        baud = devices.baud_of(device)
        for file, signature in jobs:
            progress = Progress(inputs.label(file), baud=baud, serial_passes=int(not mode.prehash))
            with batch.attempt(file), inputs.open_input(file) as opened:
                message = Replay(opened)
                try:
                    with progress:
                        watched = Watched(message.source, progress.watch)
                        at = _find_signer(verifiers, signature, watched, mode)
                except InvalidSignature as reason:
                    hint = _mode_hint(publics, signature, message, mode)
                    tried = f" for all {len(keys)} keys" * (len(keys) > 1)
                    batch.failed(file, Status.REJECTED, f"invalid signature{tried}: {reason}", hint)
                else:
                    if len(keys) > 1:
                        batch.succeeded(file, f"OK, by {inputs.label(keys[at])}", key=keys[at])
                    else:
                        batch.succeeded(file, "OK")
    batch.finish()


def _read_public(key: str, key_options: KeyOptions, device: str | None, hardened: bool) -> bytes:
    if slot := slots.parse(key, device):
        with slots.opened(slot.device, None, hardened) as store:
            outcome = "nothing was verified"
            stored = slots.occupant(store, slot, key_options, ED448, outcome)
        return stored.public_key
    return public_half(read_key_file(key, key_options, [ED448])).value


def _read_signature(path: str, leaves_host: bool) -> bytes:
    data = inputs.read_small(path)
    try:
        signature = formats.read_signature(data)
        if leaves_host and holds_private_key(signature):  # A seed and its public key have its size.
            raise InputError("this is a private key, not a signature", "check the path")
        return signature
    except InputError as error:
        raise InputError(f"{inputs.label(path)}: {error}", *error.hints) from None


def _find_signer(
    keys: list[Verifier], signature: bytes, file: SupportsRead[bytes], mode: modes.Mode
) -> int:
    if mode.digest:
        return find_digest_signer(keys, signature, formats.read_digest(file), mode.context)
    return find_signer(keys, signature, file, mode.context, mode.prehash)


def _mode_hint(publics: list[bytes], signature: bytes, message: Replay, mode: modes.Mode) -> str:
    """See, where that is cheap, if another mode fits. The host does this, whoever judged."""
    keys = [on_host().verifier(public) for public in publics]
    for other, advice in _other_modes(mode):
        with suppress(InvalidSignature, Gold448Error, OSError):
            if (file := message.again()) is not None:
                _find_signer(keys, signature, file, other)
                return f"the signature is valid {advice}"
    if mode.digest:
        return (
            "check the key, --context, and that the digest is SHAKE256; "
            "a signature made without --prehash or --digest needs the message itself"
        )
    return (
        "the file may have changed since it was signed; if not, "
        "check the key, and that --context and --prehash are as they were for signing"
    )


def _other_modes(mode: modes.Mode) -> Iterator[tuple[modes.Mode, str]]:
    """The likely slips, each with what mends it."""
    pure = mode._replace(prehash=False, digest=False)
    prehashed = pure._replace(prehash=True)
    if mode.digest:
        yield pure, "with this file as the message, in pure Ed448: leave out --digest"
        yield prehashed, "with this file as the message: give --prehash in place of --digest"
    else:
        if mode.prehash:
            yield pure, "as pure Ed448: leave out --prehash"
        else:
            yield prehashed, "as Ed448ph: add --prehash"
        yield prehashed._replace(digest=True), "with this file as a digest: add --digest"
    if mode.context:
        yield mode._replace(context=b""), "with no context: leave out --context"
