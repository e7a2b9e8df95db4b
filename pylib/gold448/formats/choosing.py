"""Picks the one key that the caller means from those in a file, and checks it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gold448.algorithms import Algorithm
from gold448.errors import InputError
from gold448.formats.rawkey import (
    RECOPY_HINT,
    DamagedKeyError,
    Entry,
    Found,
    KeyFields,
    NoIdError,
    PassedOverError,
    PublicValue,
    RawKey,
    quoted,
)

_MAX_LISTED = 8


class OtherKeyError(InputError):
    """An encrypted key was opened, and the key in the clear beside it is another."""


def public_only() -> InputError:
    return InputError(
        "this is a public key, and a private key is needed",
        "give the private key's file; gold448 keygen writes that as KEY, beside KEY.pub",
    )


class Decoder(NamedTuple):
    """Turns entries into keys, for a caller who can use the `wanted` algorithms."""

    public_value: PublicValue
    wanted: Sequence[Algorithm]

    def keys(self, entries: list[Entry]) -> list[tuple[Entry, RawKey]]:
        """Return the keys that count, or raise PassedOverError if none can be used."""
        loaded = []
        damaged = []
        others = []
        for entry in entries:
            try:
                loaded.append((entry, entry.load()))
            except DamagedKeyError as error:
                damaged.append(error)
            except PassedOverError as error:
                others.append(error)
        present = {fields.algorithm for _, fields in loaded} | {each.algorithm for each in damaged}
        if not present:
            raise others[0]
        counted = self._counted(present)
        for damage in damaged:
            if damage.algorithm in counted:
                raise damage
        return [
            (entry, _checked(fields, self.public_value))
            for entry, fields in loaded
            if fields.algorithm in counted
        ]

    def can_stand_in(self, clear: list[Entry]) -> bool:
        """Whether one of these keys would count, whatever an encrypted key beside them is."""
        try:
            keys = self.keys(clear) if clear else []
        except PassedOverError:
            return False
        return any(
            not key.algorithm.gives_way or {key.algorithm} == set(self.wanted) for _, key in keys
        )

    def _counted(self, present: set[Algorithm]) -> set[Algorithm]:
        """An algorithm that gives way counts only where no other would do."""
        firm = {each for each in present if not each.gives_way}
        wanted = present.intersection(self.wanted)
        return wanted if wanted and not wanted & firm else firm or present


def choose(
    entries: list[Entry],
    decoder: Decoder,
    *,
    need_private: bool,
    kid: str | None,
    has_password: bool,
) -> Found:
    if kid is not None:
        entries = _with_id(entries, kid)
    secret = [each for each in entries if each.private]
    if need_private and not secret:
        decoder.keys(entries)  # Raises if the algorithm is wrong too: the better reason.
        raise public_only()

    # Without its password, a bundle stands for the key that is in the clear. So once it is
    # decrypted, all of its keys must agree, or signing and verifying would use different ones.
    clear = [each for each in entries if not each.encrypted]
    locked = len(clear) < len(entries)
    if locked and not (need_private or has_password) and decoder.can_stand_in(clear):
        return Found(_only_key(clear, decoder, private=False), locked=True)
    if len(entries) - len(clear) > 1:
        raise _several(len(entries), entries)  # Before paying for a KDF for each.
    candidates = secret if need_private and not locked else entries
    decrypted = locked or any(each.decrypted for each in candidates)
    return Found(_only_key(candidates, decoder, private=need_private), decrypted=decrypted)


def _with_id(entries: list[Entry], kid: str) -> list[Entry]:
    if named := [each for each in entries if each.kid == kid]:
        return named
    if any(each.kid for each in entries):
        raise InputError(f"no key here has the id {quoted(kid)}", _next_step(entries))
    raise NoIdError(kid)


def _only_key(entries: list[Entry], decoder: Decoder, *, private: bool) -> RawKey:
    """Return the key that all entries hold: the half that `private` names, if it is there."""
    keys = decoder.keys(sorted(entries, key=lambda each: each.private != private))
    if private and not keys[0][1].private:
        # Every private key here was passed over. This raises if none is supported.
        keys = decoder.keys([each for each in entries if each.private]) + keys
    if len(keys) > 1:
        count = len({decoder.public_value(key) for _, key in keys})
        if count > 1 and any(entry.encrypted for entry, _ in keys):
            raise OtherKeyError(
                "this holds several keys: what is beside the encrypted one belongs to another",
                "put the one you mean in its own file",
            )
        if count > 1:
            raise _several(count, [entry for entry, _ in keys])
    return keys[0][1]


def _checked(fields: KeyFields, public_value: PublicValue) -> RawKey:
    """Return the private half if there is one, and else the public half."""
    algorithm, secret, public = fields
    value = public if secret is None else secret
    if value is None:
        raise InputError("the key has neither a public nor a private value", RECOPY_HINT)
    size = algorithm.key_size
    attached = [] if public is None else [public]
    if secret is not None and len(secret) == 2 * size:  # It is joined to its public half.
        value = secret[:size]
        attached.append(secret[size:])
    if len(value) != size:
        fault = "is truncated" if len(value) < size else "has the wrong length"
        raise InputError(
            f"the key {fault}: it has {len(value)} bytes, and an {algorithm} key has {size}",
            RECOPY_HINT,
        )
    key = RawKey(algorithm, value, private=secret is not None)
    if key.private and any(each != public_value(key) for each in attached):
        raise InputError(
            "the attached public key does not match the private key",
            "the file is damaged or was altered; restore it from a backup",
        )
    return key


def _several(count: int, entries: list[Entry]) -> InputError:
    return InputError(
        f"this holds several keys ({count} keys), and none is chosen", _next_step(entries)
    )


def _next_step(entries: list[Entry]) -> str:
    ids = list(dict.fromkeys(quoted(each.kid) for each in entries if each.kid))
    if not ids:
        return "they have no ids for --kid to choose by; put the one you mean in its own file"
    more = ", ..." if len(ids) > _MAX_LISTED else ""
    return f"choose one with --kid (in Python, kid=): {', '.join(ids[:_MAX_LISTED])}{more}"
