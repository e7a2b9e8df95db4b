"""Names the formats that are not read, each with a way out where there is one."""

from __future__ import annotations

import re

from gold448.errors import InputError
from gold448.formats.pem import Block
from gold448.formats.rawkey import PassedOverError

_PROTECT_HINT = "COPY is not encrypted: run gold448 convert COPY --encrypt -o NEW, and delete it"
_OPENPGP_KEY = (
    "an OpenPGP key",
    "for an Ed448 public key, run: gpg --export-ssh-key 'KEYID!'",
    "a private key is in GnuPG's private-keys-v1.d: give that file to see the next step",
)
_KEYTOOL = "keytool -importkeystore -srckeystore STORE -destkeystore NEW -deststoretype PKCS12"
_BOUNCY_CASTLE = (
    "a Bouncy Castle key store",
    f"convert it with: {_KEYTOOL} -srcstoretype TYPE -providerpath bcprov.jar "
    "-providerclass org.bouncycastle.jce.provider.BouncyCastleProvider",
    "TYPE is BKS, UBER or BCFKS",
)
# How a binary file starts, what it is, and the hints.
_BINARY = {
    # A key packet's header in the old or the new format, its version, a time and its algorithm.
    rb"([\x94\x98\xc5\xc6].|[\x95\x99\xc5\xc6]..)[\x04-\x06]....[\x01\x10-\x1c]": _OPENPGP_KEY,
    rb"\0\0\0\x20\x01\x01..KBXf": ("a GnuPG keybox", *_OPENPGP_KEY[1:]),
    rb"(\xfe\xed\xfe\xed|\xce\xce\xce\xce)\0\0\0": (
        "a Java key store (JKS or JCEKS)",
        f"convert it with: {_KEYTOOL}",
    ),
    rb"\0\0\0[\x01\x02]\0\0\0\x14": _BOUNCY_CASTLE,
    # BCFKS: three sequences deep, where PKCS#8 has it two deep, the OID of PBES2.
    rb"\x30\x82..\x30\x82..\x30\x81.\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d": _BOUNCY_CASTLE,
}
# What a text holds, what it is, and the hints.
_TEXT = {
    r"\((\d+:)?(protected-|shadowed-)?private-key\s*\(": (
        "a key of GnuPG's agent",
        "if it has no passphrase (see gpg --passwd), an Ed448 private key is the hex in (d #...#): "
        "save that alone, and give it with --private",
    ),
    r"BEGIN SSH2 ENCRYPTED PRIVATE KEY": (
        "an ssh.com private key",
        "convert it with: puttygen KEY -o COPY",
    ),
    r'\bkey_type="': ("a text dump from puttygen", "give the .ppk file that it was made from"),
    r"\bd=\d+\s+hl=\d": (
        "a text dump from openssl asn1parse",
        "give the file that it was made from",
    ),
    r"\A\s*0{7,8}: [0-9a-f]{2}": ("a text dump from xxd", "turn it back with: xxd -r DUMP COPY"),
    r"\A\s*0{6,8} +[0-9a-f]{2}": (
        "a text dump with offsets, as from hexdump or od",
        "give the file that it was made from",
    ),
    r"\b(Private|Public)-Key: \(\d+ bit": (
        "a text dump of an RSA, DSA or EC key from OpenSSL",
        "check the path",
    ),
}


def _error(name: str, *hints: str) -> InputError:
    return PassedOverError(f"this is {name}, a format that is not read", *hints)


def file_error(data: bytes, content: str) -> InputError | None:
    """Name a file in which no key was found."""
    for start, description in _BINARY.items():
        if re.match(start, data, re.DOTALL):
            return _error(*description)
    for mark, description in _TEXT.items():
        if re.search(mark, content):
            return _error(*description)
    return None


def block_error(block: Block) -> InputError | None:
    if block.label.startswith("PGP ") and "KEY" in block.label:
        return _error(*_OPENPGP_KEY)
    if block.label.startswith("PGP "):
        return InputError(
            "this is not a key: it is an OpenPGP message or signature", "check the path"
        )
    header = re.search(r"DEK-Info:\s*([A-Z0-9-]{1,20}),\s*([0-9A-F]{16,32})", block.text)
    if header is None:
        return None
    cipher, iv = header.groups()
    return _error(
        f"a key under the old PEM encryption (DEK-Info, {cipher})",
        "encrypt it anew with: openssl pkey -in KEY -aes256 -out NEW",
        "if OpenSSL cannot read the key, as with Bouncy Castle's, decrypt it with: "
        f"grep -v '[-:]' KEY | openssl enc -d -a -{cipher.lower()} -md md5 -S {iv[:16]} -iv {iv} "
        "-out COPY",
        _PROTECT_HINT,
    )
