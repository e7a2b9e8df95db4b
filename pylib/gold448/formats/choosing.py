"""Picks the one key that the caller means from those in a file."""

from __future__ import annotations

from gold448.errors import InputError
from gold448.formats.rawkey import Entry, OtherAlgorithmError, RawKey, public_value, quoted

_MOST_LISTED = 8


def public_only() -> InputError:
    return InputError("this is a public key, and a private key is needed", "check the path")


def choose(entries: list[Entry], need_private: bool, kid: str | None) -> RawKey:
    if kid is not None and (len(entries) > 1 or entries[0].kid is not None):
        named = [each for each in entries if each.kid == kid]
        if named:
            entries = named
        elif any(each.kid for each in entries):
            raise InputError(f"no key here has the id {quoted(kid)}", _next_step(entries))

    if need_private:
        secret = [each for each in entries if each.private]
        if not secret:
            _ours(entries)  # Another algorithm is the better reason to give.
            raise public_only()
        entries = secret
    elif not all(each.private for each in entries):
        # A bundle's certificate is preferred to its private key, and spares the password.
        entries = sorted((e for e in entries if not e.encrypted), key=lambda each: each.private)
    if sum(each.encrypted for each in entries) > 1:
        raise _several(len(entries), entries)  # Before paying for a KDF for each.

    keys = _ours(entries)
    if len(keys) > 1:
        count = len({public_value(key) for _, key in keys})
        if count > 1:
            raise _several(count, [entry for entry, _ in keys])
    return keys[0][1]


def _ours(entries: list[Entry]) -> list[tuple[Entry, RawKey]]:
    """Decode the Ed448 and X448 keys: at least one."""
    keys = []
    others = []
    for entry in entries:
        try:
            keys.append((entry, entry.load()))
        except OtherAlgorithmError as error:
            others.append(error)
    if not keys:
        raise others[0]
    return keys


def _several(count: int, entries: list[Entry]) -> InputError:
    return InputError(
        f"this holds several keys ({count} keys), and none is chosen", _next_step(entries)
    )


def _next_step(entries: list[Entry]) -> str:
    ids = list(dict.fromkeys(quoted(each.kid) for each in entries if each.kid))
    if not ids:
        return "they have no ids for --kid to choose by; put the one you mean in its own file"
    more = ", ..." if len(ids) > _MOST_LISTED else ""
    return f"choose one with --kid (in Python, kid=): {', '.join(ids[:_MOST_LISTED])}{more}"
