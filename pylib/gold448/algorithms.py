"""One record for each algorithm. Choices, format tables and sizes everywhere derive from these."""

from __future__ import annotations

import enum
import functools
from collections.abc import Iterable
from importlib import import_module
from typing import Any, NamedTuple

from gold448.errors import InputError

P448 = 2**448 - 2**224 - 1
P25519 = 2**255 - 19
L448 = 2**446 - 0x8335DC163BB124B65129C96FDE933D8D723A70AADC873D6D54A7BB0D  # the base points' order

# Of Ed448ph's digest and of a context (RFC 8032, section 5.2).
DIGEST_SIZE = 64
CONTEXT_MAX = 255


class Purpose(enum.StrEnum):
    SIGNING = "signing"
    AGREEMENT = "key agreement"


class Montgomery(NamedTuple):
    """The curve v^2 = u^3 + A*u^2 + u, with cofactor*order points (RFC 7748, section 4)."""

    a: int
    cofactor: int
    order: int
    base: int  # the base point's u


class Algorithm(NamedTuple):
    name: str  # as in its RFC, and in the names of the key classes
    purpose: Purpose
    prime: int
    key_size: int  # in bytes, of either half
    output_size: int  # of a signature or a shared secret
    oid: bytes  # RFC 8410, without tag and length
    jose_curve: str  # RFC 8037
    cose_curve: int  # RFC 9053
    wire_type: str  # its KeyType in gold448.proto
    wire_request: str  # the field of a Request that signs or agrees
    capability: str  # what a device must offer to use a private key
    hardened: bool = False  # the hardened mode has it
    lookalike: str | None = None  # an algorithm that we lack, whose bare keys have the same size
    gives_way: bool = False  # in a file, to the keys that version 0.1.0 chose over it
    montgomery: Montgomery | None = None  # for key agreement
    ssh_name: str | None = None  # RFC 8709
    dnssec_number: int | None = None  # RFC 8080

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Algorithm {self.name}>"

    @property
    def id(self) -> str:
        """Its name in --type, in JSON, in C and as a module."""
        return self.name.lower()

    @property
    def standard_private(self) -> Any:
        """`cryptography`'s class of private keys."""
        return _standard_class(self.name, "PrivateKey")

    @property
    def standard_public(self) -> Any:
        """`cryptography`'s class of public keys."""
        return _standard_class(self.name, "PublicKey")

    def check_hardened(self) -> None:
        if not self.hardened:
            others = either(each for each in serving(self.purpose) if each.hardened)
            raise InputError(
                f"the hardened mode does not offer {self}; no key was used",
                f"use {others}, or leave out --hardened (in Python, hardened=True)",
            )


@functools.cache
def _standard_class(name: str, half: str) -> Any:
    # Imported on use, since reading a key file needs no `cryptography`.
    module = import_module(f"cryptography.hazmat.primitives.asymmetric.{name.lower()}")
    return getattr(module, name + half)


ED448 = Algorithm(
    name="Ed448",
    purpose=Purpose.SIGNING,
    prime=P448,
    key_size=57,
    output_size=114,
    oid=bytes.fromhex("2b6571"),
    jose_curve="Ed448",
    cose_curve=7,
    wire_type="KEY_TYPE_ED448",
    wire_request="sign",
    capability="ed448_sign",
    hardened=True,
    ssh_name="ssh-ed448",
    dnssec_number=16,
)
X448 = Algorithm(
    name="X448",
    purpose=Purpose.AGREEMENT,
    prime=P448,
    key_size=56,
    output_size=56,
    oid=bytes.fromhex("2b656f"),
    jose_curve="X448",
    cose_curve=5,
    wire_type="KEY_TYPE_X448",
    wire_request="exchange",
    capability="x448",
    hardened=True,
    montgomery=Montgomery(a=156326, cofactor=4, order=L448, base=5),
)
X25519 = Algorithm(
    name="X25519",
    purpose=Purpose.AGREEMENT,
    prime=P25519,
    key_size=32,
    output_size=32,
    oid=bytes.fromhex("2b656e"),
    jose_curve="X25519",
    cose_curve=4,
    wire_type="KEY_TYPE_X25519",
    wire_request="x25519_exchange",
    capability="x25519",
    lookalike="Ed25519",
    gives_way=True,
    montgomery=Montgomery(
        a=486662, cofactor=8, order=2**252 + 0x14DEF9DEA2F79CD65812631A5CF5D3ED, base=9
    ),
)
ALGORITHMS = (ED448, X448, X25519)
DEFAULT = ED448  # of a new key


def named(name: str) -> Algorithm:
    """Return the algorithm of this name, in any case."""
    for algorithm in ALGORITHMS:
        if algorithm.id == str(name).lower():
            return algorithm
        if algorithm.lookalike and algorithm.lookalike.lower() == str(name).lower():
            raise InputError(
                f"{algorithm.lookalike} is not supported, and its keys are not {algorithm} keys",
                *(f"for {purpose}, use {either(serving(purpose))}" for purpose in Purpose),
            )
    choices = either(f'"{each}"' for each in ALGORITHMS)
    raise InputError(f"unknown algorithm {name!r}", f"use {choices}")


def serving(purpose: Purpose) -> tuple[Algorithm, ...]:
    return tuple(each for each in ALGORITHMS if each.purpose is purpose)


def either(choices: Iterable[object] = ALGORITHMS) -> str:
    """List choices for a message, as in "Ed448 or X448"."""
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last
