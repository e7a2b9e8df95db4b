"""Reads the SHAKE256 digest that Ed448ph signs: raw, in hex, or as `openssl dgst` prints it."""

from __future__ import annotations

import codecs
import re
from typing import TYPE_CHECKING

from gold448.algorithms import DIGEST_SIZE
from gold448.errors import InputError
from gold448.formats import text
from gold448.formats.rawkey import quoted

if TYPE_CHECKING:
    from _typeshed import SupportsRead

_LARGEST_FILE = 1 << 14  # room for a long path, in UTF-16
_MAKE_HINT = f"to make one, run: openssl dgst -shake256 -xoflen {DIGEST_SIZE} FILE"
_MESSAGE_HINT = "if this is the message itself, give --prehash in place of --digest"
# "SHAKE-256(FILE)= HEX". OpenSSL 1.1 has no hyphen, and for stdin no hash's name.
_NAME_FIRST = re.compile(r"(?P<hash>[\w/-]*) ?\(.*\) ?= ?(?P<hex>[0-9a-fA-F:]{32,})")
# "HEX *FILE", from its -r. A backslash says that the name has escapes.
_NAME_LAST = re.compile(r"\\?(?P<hex>[0-9a-fA-F]{32,}) (?P<mark>[ *]).+")


def read_digest(file: SupportsRead[bytes]) -> bytes:
    """Any 64 bytes could be signed, so refuse whatever shows that it is something else."""
    data = file.read(_LARGEST_FILE + 1)
    if not data:
        raise InputError("the digest file is empty", "check the command that made it")
    if len(data) > _LARGEST_FILE:
        raise InputError("the file is too large for a digest", _MESSAGE_HINT)
    content = text.decode(data)
    if len(data) > 2 * DIGEST_SIZE:  # Too long to be raw. A file's name may be in a code page.
        content = content.replace("\ufffd", "?")
    if text.is_printable(content):  # Before the size is looked at: 32 bytes have 64 hex digits.
        digest = _from_text(content)
    else:
        digest = data[:DIGEST_SIZE] if data[DIGEST_SIZE:] in (b"\n", b"\r\n") else data
        if len(digest) != DIGEST_SIZE and data.startswith(codecs.BOM_UTF16_LE):
            raise InputError(
                "the file is no digest, or a raw one that PowerShell's > has spoilt",
                "save it in hex, or with OpenSSL's -out",
            )
    if len(digest) == DIGEST_SIZE:
        return digest
    cause = f"the digest has {len(digest)} bytes, and Ed448ph needs {DIGEST_SIZE}"
    if len(digest) == DIGEST_SIZE // 2:
        raise InputError(
            f"{cause}; it may be SHA-256, or SHAKE256 at OpenSSL's default length", _MAKE_HINT
        )
    raise InputError(cause, _MAKE_HINT, _MESSAGE_HINT)


def _from_text(content: str) -> bytes:
    lines = [line.strip() for line in content.splitlines() if line.strip()]
    digests = [found for line in lines if (found := _beside_a_name(line))]
    if len(digests) > 1:
        raise InputError("the file holds several digests", "put each in a file of its own")
    digits = digests[0] if digests and len(lines) == 1 else "".join(lines)
    try:
        return bytes.fromhex(re.sub(r"^0[xX]|[\s:-]", "", digits.strip("\"'")))
    except ValueError:
        raise InputError(
            "the file is text, but not a whole digest in hex", _MAKE_HINT, _MESSAGE_HINT
        ) from None


def _beside_a_name(line: str) -> str | None:
    """Return the hex of a line that names a file too."""
    if found := _NAME_FIRST.fullmatch(line):
        if found["hash"].upper().replace("-", "") not in ("", "SHAKE256"):
            raise InputError(
                f"the digest is {quoted(found['hash'])}, and Ed448ph needs SHAKE256", _MAKE_HINT
            )
    elif (found := _NAME_LAST.fullmatch(line)) and found["mark"] == " ":
        raise InputError(
            "the digest is laid out as by sha512sum or b2sum, and Ed448ph needs SHAKE256",
            _MAKE_HINT,
            "if it is SHAKE256, leave only its hex in the file",
        )
    return found["hex"] if found else None
