"""SSH public keys (RFC 8709) and certificates, as lines or in the armour of RFC 4716."""

from __future__ import annotations

import base64
import re
from functools import partial

from gold448.algorithms import ALGORITHMS, Algorithm
from gold448.errors import InputError
from gold448.formats import text
from gold448.formats.rawkey import (
    RECOPY_HINT,
    Entry,
    KeyFields,
    OtherAlgorithmError,
    RawKey,
)

_BY_NAME = {each.ssh_name: each for each in ALGORITHMS if each.ssh_name}
_TYPE = r"(?:ssh|ecdsa|sk)-[a-z0-9@.-]{1,60}"
_LINE = re.compile(rf"\b({_TYPE})\s+(AAAA[A-Za-z0-9+/=]*)(.*)")
_CERTIFICATE = "-cert-v01@openssh.com"
_ARMOUR = "BEGIN SSH2 PUBLIC KEY"
# Names for the message that refuses a key.
_OTHERS = {"ed25519": "Ed25519", "rsa": "RSA", "dss": "DSA", "ecdsa": "ECDSA"}


def entries(content: str) -> list[Entry]:
    """The keys of a .pub, authorized_keys or known_hosts file. A comment is its key's id."""
    live = "\n".join(
        line for line in content.splitlines() if not line.lstrip().startswith(("#", "@revoked"))
    )
    found = [
        Entry(partial(_read, blob), kid=comment.strip() or None)
        for _, blob, comment in _LINE.findall(live)
    ]
    for block in live.split(_ARMOUR)[1:]:
        lines = block.partition("---- END")[0].replace("\\\n", "").splitlines()[1:]
        found.append(Entry(partial(_read, "".join(line for line in lines if ":" not in line))))
    return found


def _string(value: bytes) -> bytes:
    return len(value).to_bytes(4) + value


def damaged() -> InputError:
    return InputError("the SSH key is truncated or damaged", RECOPY_HINT)


def strings(data: bytes, count: int) -> list[bytes]:
    """Return `count` strings (RFC 4251, section 5), and then what follows them."""
    found = []
    for _ in range(count):
        end = 4 + int.from_bytes(data[:4])
        if end > len(data):
            raise damaged()
        found.append(data[4:end])
        data = data[end:]
    return [*found, data]


def algorithm_of(name: str) -> Algorithm:
    if algorithm := _BY_NAME.get(name.removesuffix(_CERTIFICATE)):
        return algorithm
    if not re.fullmatch(_TYPE, name):
        raise damaged()
    known = (each for part, each in _OTHERS.items() if part in name)
    raise OtherAlgorithmError(f"{next(known, 'unknown')} ({name})")


def read_blob(blob: bytes) -> KeyFields:
    kind, rest = strings(blob, 1)
    name = kind.decode("ascii", "replace")
    algorithm = algorithm_of(name)
    if name.endswith(_CERTIFICATE):  # A nonce comes first, and the signed fields follow.
        return KeyFields(algorithm, public=strings(rest, 2)[1])
    public, rest = strings(rest, 1)
    if rest:
        raise damaged()
    return KeyFields(algorithm, public=public)


def _read(encoded: str) -> KeyFields:
    return read_blob(text.from_base64(encoded) or b"")


def write(key: RawKey) -> str:
    name = key.algorithm.ssh_name
    assert name is not None
    blob = _string(name.encode()) + _string(key.value)
    return f"{name} {base64.b64encode(blob).decode()}\n"
