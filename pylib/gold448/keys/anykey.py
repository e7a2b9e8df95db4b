"""Verifies one signature against several keys, reading a pipe only once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from cryptography.exceptions import InvalidSignature

from gold448.backends.base import Verdict, Verifier
from gold448.backends.native import NativeVerifier, digest_of
from gold448.keys import sources


def find_signer(
    keys: Sequence[Verifier],
    signature: bytes,
    data: sources.Data,
    context: bytes,
    prehash: bool,
) -> int:
    """Return the index of the first key that accepts the signature, or raise InvalidSignature."""
    one_pass = prehash or (len(keys) == 1 and isinstance(keys[0], NativeVerifier))
    with sources.opened(data, one_pass=one_pass) as message:
        if prehash:
            return find_digest_signer(keys, signature, digest_of(message), context)
        return _first_valid(key.verify(signature, message, context) for key in keys)


def find_digest_signer(
    keys: Sequence[Verifier], signature: bytes, digest: bytes, context: bytes
) -> int:
    """As `find_signer`, for Ed448ph and a ready digest."""
    return _first_valid(key.verify_digest(signature, digest, context) for key in keys)


def _first_valid(verdicts: Iterable[Verdict]) -> int:
    for index, verdict in enumerate(verdicts):
        if verdict is Verdict.VALID:
            return index
    raise InvalidSignature(verdict.value)
