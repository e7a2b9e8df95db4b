"""gold448 and the other libraries on this computer, each behind the same few calls."""

from __future__ import annotations

from collections.abc import Callable
from ctypes.util import find_library
from typing import Any

import cffi
import cryptography
from cryptography.hazmat.primitives.asymmetric import ed448, x448

from gold448.bench.workload import Sample

# By operation. A verification returns None if it succeeds; the others return their result.
Calls = dict[str, Callable[[], object]]
Library = Callable[[Sample], Calls]

_DECAF = """
int decaf_x448(uint8_t *shared, const uint8_t *base, const uint8_t *scalar);
void decaf_x448_derive_public_key(uint8_t *out, const uint8_t *scalar);
void decaf_ed448_derive_public_key(uint8_t *pubkey, const uint8_t *privkey);
void decaf_ed448_derive_keypair(void *keypair, const uint8_t *privkey);
void decaf_ed448_keypair_sign(uint8_t *signature, const void *keypair,
    const uint8_t *message, size_t size, uint8_t prehashed, const uint8_t *ctx, uint8_t ctx_size);
int decaf_ed448_verify(const uint8_t *signature, const uint8_t *pubkey,
    const uint8_t *message, size_t size, uint8_t prehashed, const uint8_t *ctx, uint8_t ctx_size);
"""
_DECAF_SUCCESS = -1


def key_classes(ed: Any, x: Any) -> Library:
    """For a pair of modules with `cryptography`'s interface, as gold448's have."""

    def calls(given: Sample) -> Calls:
        seed, public, message, signature, scalar = given[:5]
        new_signer = ed.Ed448PrivateKey.from_private_bytes
        new_verifier = ed.Ed448PublicKey.from_public_bytes
        new_exchanger = x.X448PrivateKey.from_private_bytes
        signer, verifier, exchanger = new_signer(seed), new_verifier(public), new_exchanger(scalar)
        peer = x.X448PublicKey.from_public_bytes(given.peer)
        return {
            "x448": lambda: exchanger.exchange(peer),
            "x448_public": lambda: new_exchanger(scalar).public_key().public_bytes_raw(),
            "ed448_keygen": lambda: new_signer(seed).public_key().public_bytes_raw(),
            "ed448_sign": lambda: signer.sign(message),
            "ed448_verify": lambda: verifier.verify(signature, message),
            "ed448_verify_new_key": lambda: new_verifier(public).verify(signature, message),
        }

    return calls


def installed() -> dict[str, tuple[str, Library]]:
    """Each peer that is present, by name, with its version."""
    found = {
        "cryptography": (cryptography.__version__, key_classes(ed448, x448)),
        "PyCryptodome": _pycryptodome(),
        "libdecaf": _libdecaf(),
    }
    return {name: peer for name, peer in found.items() if peer}


def _pycryptodome() -> tuple[str, Library] | None:
    try:
        import Crypto
        from Crypto.Protocol.DH import import_x448_private_key, import_x448_public_key
        from Crypto.Protocol.DH import key_agreement as agree
        from Crypto.Signature import eddsa
    except (ImportError, OSError):  # X448 came with version 3.21.
        return None

    def calls(given: Sample) -> Calls:
        seed, public, message, signature, scalar = given[:5]
        ours, peer = import_x448_private_key(scalar), import_x448_public_key(given.peer)

        def new_verifier() -> Any:
            return eddsa.new(eddsa.import_public_key(public), "rfc8032")

        def raw_public(key: Any) -> object:
            return key.public_key().export_key(format="raw")

        signer, verifier = eddsa.new(eddsa.import_private_key(seed), "rfc8032"), new_verifier()
        return {
            "x448": lambda: agree(static_priv=ours, static_pub=peer, kdf=bytes),
            "x448_public": lambda: raw_public(import_x448_private_key(scalar)),
            "ed448_keygen": lambda: raw_public(eddsa.import_private_key(seed)),
            "ed448_sign": lambda: signer.sign(message),
            "ed448_verify": lambda: verifier.verify(message, signature),
            "ed448_verify_new_key": lambda: new_verifier().verify(message, signature),
        }

    return Crypto.__version__, calls


def _libdecaf() -> tuple[str, Library] | None:
    """Bare calls into buffers made beforehand: less than any real binding would do."""
    if not (path := find_library("decaf")):
        return None
    ffi = cffi.FFI()
    ffi.cdef(_DECAF)
    try:
        lib: Any = ffi.dlopen(path)
        sign = lib.decaf_ed448_keypair_sign  # decaf_ed448_sign takes twice as long.
    except (OSError, AttributeError):
        return None

    def writing(function: Any, size: int, *arguments: object) -> Callable[[], object]:
        out = ffi.new("uint8_t[]", size)
        view = ffi.buffer(out)

        def call() -> object:
            function(out, *arguments)
            return view[:]

        return call

    def calls(given: Sample) -> Calls:
        text = (given.message, len(given.message), 0, b"", 0)
        keypair = ffi.new("uint8_t[114]")
        lib.decaf_ed448_derive_keypair(keypair, given.seed)

        def verify() -> object:
            status = lib.decaf_ed448_verify(given.signature, given.public, *text)
            return None if status == _DECAF_SUCCESS else status

        return {
            "x448": writing(lib.decaf_x448, 56, given.peer, given.scalar),
            "x448_public": writing(lib.decaf_x448_derive_public_key, 56, given.scalar),
            "ed448_keygen": writing(lib.decaf_ed448_derive_public_key, 57, given.seed),
            "ed448_sign": writing(sign, 114, keypair, *text),
            "ed448_verify": verify,
            "ed448_verify_new_key": verify,
        }

    return path, calls
