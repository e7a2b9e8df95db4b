"""PKCS#12 stores (RFC 7292).

`cryptography` opens a store and checks its MAC. But it does so at any cost, and gives only the
first key. So the bags are listed here first, for their KDFs, their keys and the keys' names.
"""

from __future__ import annotations

import warnings
from typing import NamedTuple

from cryptography import x509
from cryptography.exceptions import InternalError, UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    pkcs12,
)

from gold448.errors import InputError, PasswordError
from gold448.formats import der, pbes2, pkix
from gold448.formats.der import CONTEXT_0, INTEGER, OCTET_STRING, OID, SEQUENCE, SET
from gold448.formats.rawkey import RECOPY_HINT, Entry, PassedOverError

_DATA = bytes.fromhex("2a864886f70d010701")
_ENCRYPTED_DATA = bytes.fromhex("2a864886f70d010706")
_KEY_BAG = bytes.fromhex("2a864886f70d010c0a0101")
_SHROUDED_KEY_BAG = bytes.fromhex("2a864886f70d010c0a0102")
_NESTED_BAGS = bytes.fromhex("2a864886f70d010c0a0106")
_FRIENDLY_NAME = bytes.fromhex("2a864886f70d010914")
_MAX_COST = 3  # in units of a key's limit: for the MAC, the certificates and one key
_UNPACK_HINT = "if you trust the file, unpack it with: openssl pkcs12 -legacy -in STORE -out NEW"
_EXPORT_HINT = "export the key as PKCS#8 with the program that made the store"


class _Key(NamedTuple):
    document: bytes
    name: str | None

    def __repr__(self) -> str:
        return "<key bag>"


class _Listing:
    """What can be seen of a store. Making one refuses a store that costs too much."""

    def __init__(self, document: bytes) -> None:
        self.keys: list[_Key] = []
        self.safes: list[tuple[pbes2.Scheme, bytes]] = []  # the encrypted ones
        self.cost = 0.0
        content = der.split(document)[1]
        _, signed = der.take(content, INTEGER, SEQUENCE)
        for _, mac in der.fields(content)[2:]:
            self._add_mac(mac)
        for _, safe in der.fields(der.take(_data(signed), SEQUENCE)[0]):
            if der.take(safe, OID) == [_ENCRYPTED_DATA]:
                self._add_safe(der.take(safe, OID, CONTEXT_0)[1])
            else:
                self.add_bags(_data(safe))

    def _pay(self, cost: float) -> None:
        self.cost += cost
        if self.cost > _MAX_COST:
            raise pbes2.too_costly("too much work over all its parts")

    def _scheme(self, identifier: bytes) -> pbes2.Scheme:
        scheme = pbes2.read_scheme(identifier)
        self._pay(scheme.cost)
        return scheme

    def _add_mac(self, mac: bytes) -> None:
        digest, _ = der.take(mac, SEQUENCE, OCTET_STRING)
        (identifier,) = der.take(digest, SEQUENCE)
        if SEQUENCE in dict(der.fields(identifier)):  # PBMAC1, which has a KDF of its own.
            self._scheme(identifier)
        for _, count in der.fields(mac)[2:]:
            self._pay(pbes2.iteration_cost(count))

    def _add_safe(self, wrapped: bytes) -> None:
        _, info = der.take(der.take(wrapped, SEQUENCE)[0], INTEGER, SEQUENCE)
        _, identifier = der.take(info, OID, SEQUENCE)
        self.safes.append((self._scheme(identifier), der.octets(der.elements(info)[-1])))

    def add_bags(self, contents: bytes) -> None:
        for _, bag in der.fields(der.take(contents, SEQUENCE)[0]):
            kind, value = der.take(bag, OID, CONTEXT_0)
            if kind == _NESTED_BAGS:
                raise InputError(
                    "this PKCS#12 store has nested bags, which are not read", _EXPORT_HINT
                )
            if kind == _SHROUDED_KEY_BAG:
                self._scheme(der.take(der.take(value, SEQUENCE)[0], SEQUENCE)[0])
            if kind in (_KEY_BAG, _SHROUDED_KEY_BAG):
                self.keys.append(_Key(value, _name(bag)))


def _data(info: bytes) -> bytes:
    kind, wrapped = der.take(info, OID, CONTEXT_0)
    if kind != _DATA:
        raise InputError(
            "this PKCS#12 store is protected by a key pair, which is not supported", _EXPORT_HINT
        )
    return der.octets(wrapped)


def _name(bag: bytes) -> str | None:
    for _, attribute in der.fields(dict(der.fields(bag)).get(SET, b"")):
        kind, values = der.take(attribute, OID, SET)
        if kind == _FRIENDLY_NAME:
            return der.split(values)[1].decode("utf-16-be", "replace")
    return None


def entries(document: bytes, password: bytes | None) -> list[Entry]:
    """The store's private keys, or if it has none, the leaves of its certificates."""
    try:
        # Programs that are asked for a store without a password use the empty one.
        return _open(document, password or b"", is_given=password is not None)
    except PasswordError:
        if password is None:
            raise pbes2.no_password() from None
        raise
    except pbes2.SchemeError as error:
        raise InputError(str(error), _UNPACK_HINT) from None


def _open(document: bytes, password: bytes, *, is_given: bool) -> list[Entry]:
    listing = _Listing(document)
    for scheme, encrypted in listing.safes:
        if scheme.kdf:
            listing.add_bags(scheme.decrypt(encrypted, password))
        elif not is_given:  # A key of any cost may be inside, so a stranger's file is left shut.
            raise pbes2.no_password()
    bags = [
        entry._replace(kid=key.name)
        for key in listing.keys
        for entry in pkix.entries([key.document], password)
    ]
    if not is_given:
        _refuse_other_algorithms(bags)
    try:
        with warnings.catch_warnings(action="ignore"):  # of BER, and of flaws in certificates
            key, own, others = pkcs12.load_key_and_certificates(document, password)
    except (ValueError, TypeError, UnsupportedAlgorithm, InternalError, x509.InvalidVersion):
        is_right = any(scheme.kdf for scheme, _ in listing.safes)
        raise _why_not(bags, password, is_right=is_right) from None
    found = bags
    if key is not None and len(bags) <= 1:
        plain = key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())
        name = bags[0].kid if bags else None
        found = [each._replace(kid=name) for each in pkix.entries([plain], None)]
    elif not bags:
        certificates = [each.public_bytes(Encoding.DER) for each in (own, *others) if each]
        found = pkix.entries(certificates, None)
    if not found:
        raise InputError("this PKCS#12 store has no key and no certificate", "check the path")
    needed = is_given and listing.cost > 0
    return [each._replace(encrypted=False, decrypted=needed) for each in found]


def _refuse_other_algorithms(bags: list[Entry]) -> None:
    """`cryptography` tests an RSA key's primes, and their size sets how long that takes."""
    try:
        for bag in bags:
            bag.load()
    except PassedOverError:
        if len(bags) > 1:  # Another may be of use, once the user vouches for the store.
            raise pbes2.no_password() from None
        raise


def _why_not(bags: list[Entry], password: bytes, *, is_right: bool) -> InputError:
    """`cryptography` gives one error for every fault. Reading the first key may tell more."""
    if bags and bags[0].encrypted:
        try:
            bags[0].load()
            is_right = True
        except PasswordError:
            if is_right:
                return InputError(
                    "the password opens the PKCS#12 store, but its key has another, or is damaged",
                    _EXPORT_HINT,
                )
        except PassedOverError as error:
            return error
        except InputError:  # Its cipher is one that only `cryptography`'s PKCS#12 reader has.
            pass
    if not is_right:
        return pbes2.wrong_password(password)
    return InputError(
        "the password is right, but the PKCS#12 store fails its MAC or has a part that is not read",
        f"upgrade cryptography, whose old versions read fewer stores, or {RECOPY_HINT}",
    )
