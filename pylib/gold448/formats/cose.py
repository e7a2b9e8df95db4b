"""COSE_Key and COSE_KeySet (RFC 9052, RFC 9053).

The few CBOR items that a key needs are read here: a general decoder also evaluates tagged
values, such as huge numbers and patterns, at a cost that the file chooses.
"""

from __future__ import annotations

import io
from functools import partial

from gold448.algorithms import ALGORITHMS
from gold448.errors import InputError
from gold448.formats.rawkey import (
    RECOPY_HINT,
    Entry,
    KeyFields,
    OtherAlgorithmError,
    PassedOverError,
    not_a_key,
    values_of,
)

_KTY, _KID, _CRV, _X, _D = 1, 2, -1, -2, -4
_OKP, _EC2 = 1, 2
_BY_CURVE = {each.cose_curve: each for each in ALGORITHMS}
# Names for the message that refuses a key.
_TYPES = {_EC2: "EC", 3: "RSA", 4: "symmetric"}
_CURVES = {1: "P-256", 2: "P-384", 3: "P-521", 6: "Ed25519"}
_UNSIGNED, _NEGATIVE, _BYTES, _TEXT, _ARRAY, _MAP, _TAG, _SIMPLE = range(8)
_INDEFINITE = 31
_BREAK = object()
_MAX_DEPTH = 16


def entries(data: bytes) -> list[Entry]:
    value = _item(io.BytesIO(data), 0)
    keys = value if isinstance(value, list) else [value]
    found = [
        Entry(partial(_read, key), _D in key, _kid(key.get(_KID)))
        for key in keys
        if isinstance(key, dict) and _KTY in key
    ]
    if not found:
        raise not_a_key()
    return found


def _kid(value: object) -> str | None:
    if not isinstance(value, bytes):
        return None
    name = value.decode("ascii", "replace")
    return name if value.isascii() and name.isprintable() else value.hex()


def _read(key: dict[object, object]) -> KeyFields:
    kind, curve = key[_KTY], key.get(_CRV)
    if kind == _EC2 and isinstance(curve, int) and curve in _BY_CURVE:
        raise PassedOverError(
            f"this is not a key as RFC 9053 has it: the COSE key's kty is {_EC2} (EC2), "
            f"and for {_BY_CURVE[curve]} must be {_OKP} (OKP)",
            "correct it in the program that wrote the key",
        )
    if kind != _OKP or not isinstance(curve, int) or curve not in _BY_CURVE:
        name = _TYPES.get(kind, "unknown") if isinstance(kind, int) else "unknown"
        if kind in (_OKP, _EC2) and isinstance(curve, int):
            name = _CURVES.get(curve, name)
        raise OtherAlgorithmError(name)
    with values_of(_BY_CURVE[curve]):
        return KeyFields(_BY_CURVE[curve], _value(key.get(_D)), _value(key.get(_X)))


def _value(member: object) -> bytes | None:
    if not isinstance(member, bytes | None):
        raise InputError("the COSE key is damaged: its values are not byte strings", RECOPY_HINT)
    return member


def _take(stream: io.BytesIO, size: int) -> bytes:
    data = stream.read(min(size, 1 << 30))
    if len(data) < size:
        raise InputError("this is not a key, or is a truncated COSE key", RECOPY_HINT)
    return data


def _item(stream: io.BytesIO, depth: int) -> object:
    """Read one data item (RFC 8949, section 3). Tags and labels that are no integer are dropped."""
    if depth > _MAX_DEPTH:
        raise InputError("the CBOR is nested too deeply to be a key", "check the path")
    major, additional = divmod(_take(stream, 1)[0], 32)
    if additional == _INDEFINITE and major == _SIMPLE:
        return _BREAK
    if additional == _INDEFINITE and major in (_ARRAY, _MAP):
        items = list(iter(lambda: _item(stream, depth + 1), _BREAK))
    elif additional > 27:
        raise not_a_key()
    else:
        number = additional
        if additional >= 24:  # The number follows, in 1, 2, 4 or 8 bytes.
            number = int.from_bytes(_take(stream, 1 << (additional - 24)))
        if major in (_UNSIGNED, _NEGATIVE):
            return number if major == _UNSIGNED else -1 - number
        if major in (_BYTES, _TEXT):
            return _take(stream, number)
        if major == _TAG:
            return _item(stream, depth + 1)
        if major == _SIMPLE:
            return None
        items = [_item(stream, depth + 1) for _ in range(number * (2 if major == _MAP else 1))]
    if major == _ARRAY:
        return items
    pairs = zip(items[::2], items[1::2], strict=False)
    return {label: value for label, value in pairs if isinstance(label, int)}
