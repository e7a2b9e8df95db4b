"""DNSKEY records (RFC 4034, RFC 8080) as zone files and dig print them, and .private files."""

from __future__ import annotations

import re
from functools import partial

from gold448.algorithms import ALGORITHMS, Algorithm
from gold448.errors import InputError
from gold448.formats import text
from gold448.formats.rawkey import RECOPY_HINT, Entry, KeyFields, OtherAlgorithmError

# `dig +short` prints only the record's data.
_RECORD = re.compile(
    r"(?:\b(?:C?DNS)?KEY\s[\s(]{0,99}|^[ \t]{0,99}(?=25[67]\s))(\d{1,5})\s+3\s+([\w-]{1,20})\s(.*)",
    re.IGNORECASE | re.MULTILINE,
)
_PRIVATE_START = "Private-key-format:"
_BY_NUMBER = {each.dnssec_number: each for each in ALGORITHMS if each.dnssec_number}
# A record gives its algorithm as a number or as a mnemonic.
_NUMBERS = {name: n for n, each in _BY_NUMBER.items() for name in (str(n), each.name.upper())}
# Names for the message that refuses a key.
_OTHERS = {"15": "Ed25519", "13": "ECDSA P-256", "14": "ECDSA P-384", "3": "DSA", "6": "DSA"}
_OTHERS |= dict.fromkeys(("1", "5", "7", "8", "10"), "RSA")


def entries(content: str) -> list[Entry]:
    """The key of each record, with its key tag for an id."""
    files = content.split(_PRIVATE_START)[1:]
    found = [Entry(partial(_read_private, each), private=True) for each in files]
    content = re.sub(r";.*", "", content)
    content = re.sub(r"\(([^()]*)\)", lambda group: f" {' '.join(group[1].split())} ", content)
    for flags, algorithm, encoded in _RECORD.findall(content):
        value = text.from_base64(encoded)
        number = _NUMBERS.get(algorithm.upper())
        tag = _key_tag(int(flags), number, value) if value and number else None
        found.append(Entry(partial(_read, algorithm, value), kid=tag))
    return found


def _key_tag(flags: int, number: int, key: bytes) -> str:
    """Sum the record's big-endian 16-bit words, and add the carry in (RFC 4034, appendix B)."""
    total = flags + (3 << 8) + number + (sum(key[::2]) << 8) + sum(key[1::2])  # 3 is the protocol
    return str((total + (total >> 16)) & 0xFFFF)


def _algorithm(name: str) -> Algorithm:
    number = _NUMBERS.get(name.upper())
    if number is None:
        raise OtherAlgorithmError(_OTHERS.get(name, f"DNSSEC algorithm {name}"))
    return _BY_NUMBER[number]


def _read(name: str, value: bytes | None) -> KeyFields:
    algorithm = _algorithm(name)
    if value is None:
        raise InputError("the DNSKEY record is truncated or damaged", RECOPY_HINT)
    return KeyFields(algorithm, public=value)


def _read_private(content: str) -> KeyFields:
    fields = dict(
        re.findall(r"\b(Algorithm|PrivateKey|Label):\s*([\w+/=]{1,200})", text.unescape(content))
    )
    if "Algorithm" in fields:
        algorithm = _algorithm(fields["Algorithm"])
        if secret := text.from_base64(fields.get("PrivateKey", "")):
            return KeyFields(algorithm, secret)
    if "Label" in fields:
        raise InputError(
            "this DNSSEC file only names a key that is in an HSM",
            "for its public key, give the .key file",
        )
    raise InputError("the DNSSEC private key is truncated or damaged", RECOPY_HINT)
