"""X25519 keys (RFC 7748), usable wherever `cryptography`'s are."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cryptography.hazmat.primitives.asymmetric import x25519 as _standard
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PublicKey

from gold448.algorithms import X25519
from gold448.keys.agreement import AgreementKey

__all__ = ["X25519PrivateKey", "X25519PublicKey"]

if TYPE_CHECKING:  # As in ed448.py.
    _StandardPrivateKey = _standard.X25519PrivateKey
else:
    _StandardPrivateKey = object


@_standard.X25519PrivateKey.register
class X25519PrivateKey(AgreementKey[X25519PublicKey], _StandardPrivateKey):
    """Agrees 32-byte secrets, on the host or on the device given as `backend`."""

    __slots__ = ()

    _ALGORITHM = X25519
