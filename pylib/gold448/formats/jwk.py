"""JSON Web Keys and their sets (RFC 7517, RFC 8037)."""

from __future__ import annotations

import base64
import json
from functools import partial

from gold448.algorithms import ALGORITHMS
from gold448.errors import InputError
from gold448.formats import text
from gold448.formats.rawkey import (
    RECOPY_HINT,
    Entry,
    KeyFields,
    OtherAlgorithmError,
    PassedOverError,
    RawKey,
    not_a_key,
    quoted,
    values_of,
)

_MAX_DEPTH = 16


def entries(content: str) -> list[Entry]:
    """The keys in each JSON object of a text."""
    keys: list[dict[str, object]] = []
    decoder = json.JSONDecoder(strict=False)
    end = 0
    while (start := content.find("{", end)) >= 0:
        try:
            value, end = decoder.raw_decode(content, start)
        except RecursionError:
            raise _too_deep() from None
        except ValueError as error:
            where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise InputError(f"the JSON is truncated or damaged{where}", RECOPY_HINT) from None
        _collect(value, keys, 0)
    if not keys:
        raise not_a_key()
    return [
        Entry(partial(_read, key), "d" in key, str(key["kid"]) if "kid" in key else None)
        for key in keys
    ]


def _collect(value: object, keys: list[dict[str, object]], depth: int) -> None:
    if depth > _MAX_DEPTH:
        raise _too_deep()
    if isinstance(value, dict):
        if "kty" in value:
            keys.append({name: each for name, each in value.items() if each is not None})
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            _collect(each, keys, depth + 1)


def _too_deep() -> InputError:
    return InputError("the JSON is nested too deeply to be a key", "check the path")


def _read(key: dict[str, object]) -> KeyFields:
    kind, curve = key.get("kty"), key.get("crv")
    for algorithm in ALGORITHMS:
        if str(curve).strip().lower() != algorithm.jose_curve.lower():
            continue
        for name, right in (("kty", "OKP"), ("crv", algorithm.jose_curve)):
            if key.get(name) != right:
                raise PassedOverError(
                    f'this is not a key as RFC 8037 has it: the JWK\'s "{name}" is '
                    f'{quoted(key.get(name))}, and must be "{right}"',
                    "correct it, letter case included",
                )
        with values_of(algorithm):
            return KeyFields(algorithm, _member(key, "d"), _member(key, "x"))
    parts = (quoted(each) for each in (kind, curve) if each not in (None, "OKP"))
    raise OtherAlgorithmError(" ".join(parts) or "not stated")


def _member(key: dict[str, object], name: str) -> bytes | None:
    if name not in key:
        return None
    encoded = key[name]
    value = text.from_base64(encoded) if isinstance(encoded, str) else None
    if value is None:
        raise InputError(f'the JWK\'s "{name}" is truncated, or is not base64url', RECOPY_HINT)
    return value


def write(key: RawKey, public: bytes) -> str:
    members = {"kty": "OKP", "crv": key.algorithm.jose_curve, "x": _base64url(public)}
    if key.private:
        members["d"] = _base64url(key.value)
    return json.dumps(members, indent=2) + "\n"


def _base64url(value: bytes) -> str:
    return base64.urlsafe_b64encode(value).decode().rstrip("=")
