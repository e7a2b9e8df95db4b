"""Keys and signatures that are only their bytes: raw, hex or base64."""

from __future__ import annotations

import re
from collections.abc import Sequence

from gold448.algorithms import ALGORITHMS, Algorithm, Purpose, either, serving
from gold448.errors import InputError
from gold448.formats import der, digits, text
from gold448.formats.rawkey import RECOPY_HINT, PublicValue, RawKey

_LINE_ENDS = (b"", b"\n", b"\r\n")
_HALF_HINT = "say which half with --private or --public (in Python, private=True or False)"
_KEY_SIZES = {each: each.key_size for each in ALGORITHMS}
_SIGNATURE_SIZES = {each: each.output_size for each in serving(Purpose.SIGNING)}
_JOINED_SIZES = {2 * each.key_size: each for each in ALGORITHMS}
# In DER: the start of every OID of RFC 8410, 1.3.101.x.
_DER_MARK = b"\x06\x03\x2b\x65"
# In CBOR: "crv" (-1) with an OKP curve (4 to 7), then "x" (-2) or "d" (-4) with a byte string.
_COSE_MARK = re.compile(rb"\x20[\x04-\x07][\x21\x23]\x58")
# A whole COSE key of 32 bytes can have a raw key's size, and its labels any order: "kty" (1) with
# OKP (1), then those two.
_COSE_LABELS = (rb"\x01\x01", rb"\x20[\x04-\x07]", rb"[\x21\x23]\x58\x20")


def _has_size(data: bytes, size: int) -> bool:
    """Whether `data` is `size` bytes, and at most a line end after them."""
    return len(data) >= size and data[size:] in _LINE_ENDS


def _is_point(data: bytes, algorithm: Algorithm) -> bool:
    """Whether this can be a token's CKA_EC_POINT, which is a public key in an OCTET STRING."""
    if algorithm.purpose is Purpose.SIGNING and data.endswith(b"\n"):  # No such key ends so.
        return False
    size = algorithm.key_size
    return data[:2] == bytes([der.OCTET_STRING, size]) and len(data) == 2 + size


def _is_cose(data: bytes) -> bool:
    return bool(_COSE_MARK.search(data)) or all(re.search(each, data) for each in _COSE_LABELS)


def can_be_key(data: bytes) -> bool:
    """Whether these bytes can be a raw key. A DER or COSE key that was cut to that size cannot."""
    sized = any(_has_size(data, each.key_size) or _is_point(data, each) for each in ALGORITHMS)
    # A key's OID comes within 16 bytes, and a certificate's later.
    start = data if data[:1] == bytes([der.SEQUENCE]) else data[:16]
    return sized and not (_DER_MARK in start or _is_cose(data))


def joined_key(data: bytes, public_value: PublicValue) -> RawKey | None:
    """Return the private key, if `data` is one and its public half.

    No other bytes match by chance, so a match says the algorithm, and which half is which. It also
    says the byte order: wolfSSL writes X448 and X25519 keys big-endian unless it is told not to.
    """
    for total, algorithm in _JOINED_SIZES.items():
        if _has_size(data, total):
            from hmac import compare_digest  # Slow to import.

            for both in (data[:total], data[:total][::-1]):
                first, second = both[: total // 2], both[total // 2 :]
                for secret, public in ((first, second), (second, first)):
                    key = RawKey(algorithm, secret, private=True)
                    if compare_digest(public_value(key), public):
                        return key
    return None


def has_joined_size(data: bytes) -> bool:
    """Whether these bytes can be two halves. DER or a COSE key, whole or cut, cannot."""
    if len(data) not in _JOINED_SIZES or data[:2] == bytes([der.SEQUENCE, len(data) - 2]):
        return False
    return not (_DER_MARK in data or _is_cose(data))


def _listed(sizes: dict[Algorithm, int]) -> str:
    *others, last = (f"{algorithm} has {size}" for algorithm, size in sizes.items())
    return f"{', '.join(others)} and {last}" if others else last


def _with_lookalike(algorithm: Algorithm) -> str:
    return either(filter(None, (algorithm.lookalike, algorithm.name)))


def wrong_length(size: int) -> InputError:
    if algorithm := _JOINED_SIZES.get(size):
        guesses = [f"an {each} signature" for each, n in _SIGNATURE_SIZES.items() if n == size]
        guesses += [f"an {algorithm.lookalike} key or signature"] * bool(algorithm.lookalike)
        return InputError(
            f"this is not a key, or has the wrong length: {size} bytes, and not an {algorithm} key "
            "with its public half, since the halves do not match"
            + "".join(f"; it may be {each}" for each in guesses),
            "check the path, and the order of the arguments",
        )
    return InputError(
        f"this is not a key, or has the wrong length: {size} bytes, where {_listed(_KEY_SIZES)}",
        "check the path, and that the file is not truncated",
    )


def read_key(
    data: bytes, private: bool | None, wanted: Sequence[Algorithm], *, stated: bool, decoded: bool
) -> RawKey:
    """Read one of the `wanted` algorithms, which the user may have `stated`.

    Only a raw file, not one that was `decoded` from text, may have gained a line end.
    """
    sized = [
        each
        for each in ALGORITHMS
        if (len(data) == each.key_size if decoded else _has_size(data, each.key_size))
    ]
    points = [each for each in ALGORITHMS if _is_point(data, each)]
    is_raw_too = any(each in wanted for each in sized)
    if points and not (is_raw_too and (private or points[0] not in wanted)):
        _check_point(private, is_raw_too)
        data, sized = data[2:], points
    if not sized:
        raise wrong_length(len(data))
    possible = [each for each in sized if each in wanted]
    if not possible:
        raise InputError(
            f"the key has the wrong length: {len(data)} bytes, "
            f"where {_listed({each: each.key_size for each in wanted})}",
            f"check the path: this is the size of an {_with_lookalike(sized[0])} key",
        )
    algorithm = possible[0]
    if algorithm.lookalike and not stated:
        raise InputError(
            f"these {algorithm.key_size} bare bytes may be an {algorithm} key, "
            f"or an {algorithm.lookalike} key, which is not supported",
            f"if they are {algorithm}, say so with --type {algorithm.id} "
            f'(in Python, algorithm="{algorithm}")',
            *[f"also {_HALF_HINT}"] * (private is None),
        )
    if private is None:
        # A secret that is taken for a public key gets printed or sent.
        raise InputError(
            "these bare bytes do not say whether they are a private or a public key", _HALF_HINT
        )
    if len(possible) > 1:
        raise _ambiguous(possible)
    return RawKey(algorithm, data[: algorithm.key_size], private)


def _check_point(private: bool | None, is_raw_too: bool) -> None:
    if private:
        raise InputError(
            "this is a public key, in the form of a token's CKA_EC_POINT; a private key is needed",
            "check the path; if it is a private key, leave out its first two bytes",
        )
    if is_raw_too:
        raise InputError(
            "these bytes may be a token's CKA_EC_POINT, or a raw key and a line end",
            "write the key alone as hex",
        )


def _ambiguous(possible: list[Algorithm]) -> InputError:
    longest = max(each.key_size for each in possible)
    keys = (f"an {each} key" + " and a line end" * (each.key_size < longest) for each in possible)
    options = either(f"--type {each.id}" for each in possible)
    return InputError(
        f"these bare bytes may be {', or '.join(keys)}",
        f"say which with {options} (in Python, algorithm=)",
    )


def check_name(named_private: bool | None, private: bool) -> None:
    """Refuse an array whose name says the other half. The name alone never decides the half."""
    if named_private not in (None, private):
        named, wanted = ("public", "private") if private else ("private", "public")
        raise InputError(
            f"the array's name says that it is a {named} key, and a {wanted} key is wanted here",
            f"check the path, and --private or --public; if it is a {wanted} key, rename the array",
        )


def read_signature(data: bytes) -> bytes:
    sizes = _SIGNATURE_SIZES.values()
    content = text.decode(data)
    if text.is_printable(content):
        decoded = digits.decode(content)
        if decoded is None:
            raise InputError(
                "this is not a signature in raw, hex or base64 form, or is truncated",
                "check the path",
            )
        value = decoded.value
    else:
        value = next((data[:size] for size in sizes if _has_size(data, size)), data)
    if len(value) not in sizes:
        guess = "; it may be an Ed25519 signature" if len(value) == 64 else ""
        raise InputError(
            f"the signature has the wrong length: {len(value)} bytes, "
            f"where {_listed(_SIGNATURE_SIZES)}{guess}",
            f"check the path, or {RECOPY_HINT}",
        )
    return value
