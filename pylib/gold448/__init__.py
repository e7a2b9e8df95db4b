"""Ed448 signatures, and X448 and X25519 key agreement, on the host or on a device.

The names in `__all__`, `ed448`, `x448` and `x25519` are the public interface. Each loads on first
use, so that a program pays only for what it touches.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from gold448.errors import (
    CrossCheckError,
    DeviceError,
    InputError,
    MessageChangedError,
    PasswordError,
    PinError,
    StoreError,
    TouchError,
    ZeroSecretError,
)

__all__ = [
    "CrossCheckError",
    "Device",
    "DeviceError",
    "Ed448PrivateKey",
    "Ed448PublicKey",
    "InputError",
    "InvalidSignature",
    "KeyInfo",
    "MessageChangedError",
    "PasswordError",
    "PinError",
    "StoreError",
    "TouchError",
    "X448PrivateKey",
    "X448PublicKey",
    "X25519PrivateKey",
    "X25519PublicKey",
    "ZeroSecretError",
    "connect",
    "exchange_many",
    "load_private_key",
    "load_public_key",
    "verify_many",
]

if TYPE_CHECKING:
    from cryptography.exceptions import InvalidSignature

    from gold448 import ed448, x448, x25519  # noqa: F401
    from gold448.device.connection import Device, connect
    from gold448.ed448 import Ed448PrivateKey, Ed448PublicKey
    from gold448.keyinfo import KeyInfo
    from gold448.keys.batches import exchange_many, verify_many
    from gold448.keys.loading import load_private_key, load_public_key
    from gold448.x448 import X448PrivateKey, X448PublicKey
    from gold448.x25519 import X25519PrivateKey, X25519PublicKey
else:
    # Not in __all__, where they would shadow `cryptography`'s.
    _MODULES = ("ed448", "x448", "x25519")
    _HOMES = {
        "Device": "gold448.device.connection",
        "Ed448PrivateKey": "gold448.ed448",
        "Ed448PublicKey": "gold448.ed448",
        "InvalidSignature": "cryptography.exceptions",
        "KeyInfo": "gold448.keyinfo",
        "X448PrivateKey": "gold448.x448",
        "X448PublicKey": "gold448.x448",
        "X25519PrivateKey": "gold448.x25519",
        "X25519PublicKey": "gold448.x25519",
        "connect": "gold448.device.connection",
        "exchange_many": "gold448.keys.batches",
        "load_private_key": "gold448.keys.loading",
        "load_public_key": "gold448.keys.loading",
        "verify_many": "gold448.keys.batches",
    }

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return import_module(f"gold448.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'gold448' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__, *_MODULES})
