"""Unencrypted private keys of OpenSSH (its PROTOCOL.key) and of PuTTY (versions 2 and 3).

`cryptography` reads no Ed448 key in either. Each file has the public key too, which is compared
with the private key. That leaves only the comment for PuTTY's MAC to cover, so it is not checked.
"""

from __future__ import annotations

import re
from functools import partial

from gold448.errors import InputError
from gold448.formats import ssh, text
from gold448.formats.rawkey import Entry, KeyFields, PassedOverError

_MAGIC = b"openssh-key-v1\0"
_PUTTY_START = "PuTTY-User-Key-File-"
_PUTTY_HEADER = re.compile(
    r"\b(Encryption|Comment|Public-Lines|Key-Derivation|Private-Lines|Private-MAC):"
)


def _encrypted(program: str) -> InputError:
    return PassedOverError(
        f"this is an encrypted {program} key, and only unencrypted ones are read",
        "for a copy without a password, run this and leave the new one empty: "
        "puttygen KEY -P -o COPY",
        "to protect it again, run: gold448 convert COPY --encrypt -o NEW, and delete COPY",
    )


def openssh_entry(data: bytes) -> Entry:
    if not data.startswith(_MAGIC):
        raise ssh.damaged()
    cipher, _kdf, _options, rest = ssh.strings(data.removeprefix(_MAGIC), 3)
    if int.from_bytes(rest[:4]) != 1:  # The number of keys, which is 1 in every program's files.
        raise ssh.damaged()
    blob, private, _ = ssh.strings(rest[4:], 2)
    fields = ssh.read_blob(blob)
    if cipher != b"none":
        raise _encrypted("OpenSSH")
    _type, _public, secret, comment, _ = ssh.strings(private[8:], 4)  # after two check words
    kid = comment.decode(errors="replace") or None
    return Entry(lambda: fields._replace(secret=secret), private=True, kid=kid)


def putty_entries(content: str) -> list[Entry]:
    found = []
    for file in text.unescape(content).split(_PUTTY_START)[1:]:
        _, *parts = _PUTTY_HEADER.split(file)
        headers = dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
        found.append(Entry(partial(_read_putty, headers), True, headers.get("Comment") or None))
    return found


def _read_putty(headers: dict[str, str]) -> KeyFields:
    fields = ssh.read_blob(_lines(headers, "Public-Lines"))
    if headers.get("Encryption", "none").split()[:1] != ["none"]:
        raise _encrypted("PuTTY")
    secret, _ = ssh.strings(_lines(headers, "Private-Lines"), 1)
    return fields._replace(secret=secret)


def _lines(headers: dict[str, str], name: str) -> bytes:
    _count, *lines = headers.get(name, "").split() or [""]
    return text.from_base64("".join(lines)) or b""
