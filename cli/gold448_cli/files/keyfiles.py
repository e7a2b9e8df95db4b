"""Reads key files, asking for a password when one is needed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from gold448.algorithms import Algorithm, Purpose, either
from gold448.errors import InputError, PasswordError
from gold448.formats import Found, NoIdError, RawKey
from gold448.keys.encoding import find_key, public_half
from gold448_cli.files import passwords
from gold448_cli.files.inputs import label, read_small, refuse_slot
from gold448_cli.terminal import console, prompts

_CUT_SHORT = 3
_PURPOSES = {Purpose.SIGNING: "signatures need", Purpose.AGREEMENT: "key agreement needs"}


class KeyOptions(NamedTuple):
    """What the user says about a key. Each statement is checked against the file."""

    algorithm: Algorithm | None
    private: bool | None
    kid: str | None
    password: passwords.Source
    leaves_host: bool  # The key goes down a wire, so a secret taken for public would be exposed.

    def check_type(self, algorithm: Algorithm) -> None:
        if self.algorithm is None or self.algorithm is algorithm:
            return
        hint = "leave out --type"
        if self.algorithm.purpose is algorithm.purpose is Purpose.AGREEMENT:
            # The other key's bare bytes may need --type, and then leaving it out mends nothing.
            hint = (
                f"check the path and --type: {algorithm} and {self.algorithm} keys share no secret"
            )
        raise InputError(f"this is an {algorithm} key, and --type says {self.algorithm}", hint)

    def note_half(self, name: str, private: bool) -> None:
        """Mention a --private or --public that a key's own description overrules."""
        if self.private not in (None, private):
            flag, half = ("--public", "private") if private else ("--private", "public")
            console.no_effect(flag, f"{name} says itself that it is a {half} key")


def read_key_file(
    path: str, key_options: KeyOptions, accepted: Sequence[Algorithm] = (), *, private: bool = False
) -> RawKey:
    """Return the file's key, which must be of one of the `accepted` algorithms if any is given."""
    file = load(path, key_options, accepted, private=private)
    key_options.note_half(label(path), file.key.private)
    return file.key


def load(
    path: str,
    key_options: KeyOptions,
    accepted: Sequence[Algorithm] = (),
    *,
    private: bool = False,
    shared_kid: bool = False,
) -> Found:
    """As `read_key_file`, with more. A `shared_kid` may be another file's, if this has no ids."""
    refuse_slot(path)
    bare_is_private = key_options.private
    # A command that fixes the algorithm computes with the key and never prints it.
    if bare_is_private is None and accepted and (private or not key_options.leaves_host):
        bare_is_private = private
    read = partial(
        find_key,
        read_small(path),
        private=bare_is_private,
        need_private=private,
        algorithm=key_options.algorithm,
        usable=accepted,
    )
    try:
        try:
            found = _unlock(path, partial(read, kid=key_options.kid), key_options.password)
        except NoIdError:
            if not shared_kid:
                raise
            found = _unlock(path, read, key_options.password)
        _check_purpose(found.key, accepted)
        key_options.check_type(found.key.algorithm)
        if not found.key.private:
            guessed = found.bare and key_options.private is None
            _check_public(found.key, may_be_private=guessed)
    except InputError as error:
        raise InputError(f"{label(path)}: {error}", *error.hints) from None
    if found.locked:
        console.warn(
            f"{label(path)} also holds an encrypted key, which may be another; it was not used",
            "to have the two compared, give its password with --password-file or --password-env",
        )
    if found.bare and private and key_options.private is None and _is_named_public(path):
        console.warn(
            f"the bare bytes in {path} are taken for a private key, whatever its name",
            "check the path; if they are private, say so with --private",
        )
    return found


def _unlock(path: str, read: partial[Found], source: passwords.Source) -> Found:
    if not source.readings:
        try:
            return read(None)
        except PasswordError as missing:
            return read(_ask(path, missing))
    refusals = []
    for password in source.readings:
        try:
            found = read(password)
        except PasswordError as refusal:
            refusals.append(refusal)
            continue
        source.used |= found.decrypted
        if refusals:
            # OpenSSL stops at the first NUL of UTF-16: after the byte-order mark and one letter.
            is_cut = len(password) <= _CUT_SHORT < len(source.readings[0])
            outcome = (
                "it has next to no protection" if is_cut else "the typed password will not open it"
            )
            console.warn(
                f"{label(path)} is encrypted under {'only the start of ' * is_cut}"
                f"the password file's raw bytes, so {outcome}",
                "to mend that, run gold448 convert with --password-file and --new-password-file",
            )
        return found
    if source.readings[0] != source.readings[0].strip():
        raise InputError(str(refusals[0]), "white space at the password's ends is part of it")
    raise refusals[0]


def _ask(path: str, missing: PasswordError) -> bytes:
    password = prompts.password(f"Password for {console.printable(label(path))}", may_be_empty=True)
    if password is None:
        raise InputError(
            str(missing),
            "use --password-file or --password-env; either may hold the empty password",
        )
    return password


def _is_named_public(path: str) -> bool:
    return "pub" in os.path.basename(path).lower().split(".")


def _check_public(key: RawKey, *, may_be_private: bool) -> None:
    try:
        public_half(key)
    except InputError as error:
        hints = ["if these bytes are a private key, add --private"] * may_be_private
        raise InputError(str(error), *hints, *error.hints) from None


def _check_purpose(key: RawKey, accepted: Sequence[Algorithm]) -> None:
    if accepted and key.algorithm not in accepted:
        first = accepted[0]
        raise InputError(
            f"this is an {key.algorithm} key, and {_PURPOSES[first.purpose]} "
            f"an {either(accepted)} key",
            f"to make one, run: gold448 keygen --type {first.id} -o KEY",
        )
