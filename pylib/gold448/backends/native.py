"""The C library on this computer, through cffi."""

from __future__ import annotations

from gold448._native import ffi, lib
from gold448.backends.base import Message, Stream, Verdict
from gold448.errors import InputError, ZeroSecretError
from gold448.messages import message_changed

_VERDICTS = {
    lib.GOLD448_OK: Verdict.VALID,
    lib.GOLD448_ERR_MISMATCH: Verdict.MISMATCH,
    lib.GOLD448_ERR_KEY_ENCODING: Verdict.KEY_ENCODING,
    lib.GOLD448_ERR_KEY_SMALL_ORDER: Verdict.KEY_SMALL_ORDER,
    lib.GOLD448_ERR_R_ENCODING: Verdict.R_ENCODING,
    lib.GOLD448_ERR_R_SMALL_ORDER: Verdict.R_SMALL_ORDER,
    lib.GOLD448_ERR_S_RANGE: Verdict.S_RANGE,
}

# Parsed once: these are allocated on every call.
_KEY = ffi.typeof("gold448_ed448_key *")
_SIGNATURE = ffi.typeof("uint8_t[114]")
_ED448_PUBLIC = ffi.typeof("uint8_t[57]")
_X448_VALUE = ffi.typeof("uint8_t[56]")


def _check(status: int) -> None:
    if status == lib.GOLD448_OK:
        return
    if status == lib.GOLD448_ERR_MESSAGE_CHANGED:
        raise message_changed()
    if status == lib.GOLD448_ERR_CONTEXT_LENGTH:
        raise InputError("the context has more than 255 bytes")
    raise RuntimeError(f"the C library failed with status {status}")


def zero_secret() -> ZeroSecretError:
    return ZeroSecretError(
        "the peer's public key has small order, so the shared secret would be all zeros",
        "ask the peer for a proper X448 public key",
    )


def check_public(public: bytes) -> Verdict:
    """Say whether verification would accept these 57 bytes as a public key."""
    return _VERDICTS[lib.gold448_ed448_check_public(public)]


def digest_of(message: Message) -> bytes:
    """Return the digest that Ed448ph signs. Reads the message once."""
    state = ffi.new("gold448_hash *")
    digest = ffi.new("uint8_t[64]")
    lib.gold448_prehash_init(state)
    for chunk in (message,) if isinstance(message, bytes) else message.chunks():
        lib.gold448_prehash_update(state, chunk, len(chunk))
    lib.gold448_prehash_final(state, digest)
    return bytes(ffi.buffer(digest))


class NativeSigner:
    __slots__ = ("_key",)
    _wipe = staticmethod(lib.gold448_wipe)  # Module globals may be gone when __del__ runs.
    _size = ffi.sizeof("gold448_ed448_key")

    def __init__(self, seed: bytes) -> None:
        self._key = ffi.new(_KEY)
        lib.gold448_ed448_key_init(self._key, seed)

    def __del__(self) -> None:
        self._wipe(self._key, self._size)

    def public(self) -> bytes:
        public = ffi.new(_ED448_PUBLIC)
        lib.gold448_ed448_public(public, self._key)
        return bytes(ffi.buffer(public))

    def sign(self, message: Message, context: bytes = b"") -> bytes:
        if not isinstance(message, bytes):
            return self._sign_stream(message, context)
        out = ffi.new(_SIGNATURE)
        _check(lib.gold448_ed448_sign(out, self._key, message, len(message), context, len(context)))
        return bytes(ffi.buffer(out))

    def sign_digest(self, digest: bytes, context: bytes = b"") -> bytes:
        out = ffi.new(_SIGNATURE)
        _check(lib.gold448_ed448ph_sign(out, self._key, digest, context, len(context)))
        return bytes(ffi.buffer(out))

    def _sign_stream(self, stream: Stream, context: bytes) -> bytes:
        out = ffi.new(_SIGNATURE)
        state = ffi.new("gold448_ed448_signer *")

        def one_pass() -> None:
            for chunk in stream.chunks():
                _check(lib.gold448_ed448_sign_update(state, chunk, len(chunk)))

        try:
            _check(lib.gold448_ed448_sign_init(state, self._key, context, len(context)))
            one_pass()
            _check(lib.gold448_ed448_sign_rewind(state))
            one_pass()
            _check(lib.gold448_ed448_sign_final(state, out))
        finally:
            lib.gold448_wipe(state, ffi.sizeof("gold448_ed448_signer"))
        return bytes(ffi.buffer(out))


class NativeVerifier:
    __slots__ = ("_public",)

    def __init__(self, public: bytes) -> None:
        self._public = public

    def verify(self, signature: bytes, message: Message, context: bytes = b"") -> Verdict:
        if isinstance(message, bytes):
            status = lib.gold448_ed448_verify(
                signature, self._public, message, len(message), context, len(context)
            )
            return _VERDICTS[status]
        state = ffi.new("gold448_ed448_verifier *")
        _check(lib.gold448_ed448_verify_init(state, signature, self._public, context, len(context)))
        for chunk in message.chunks():
            _check(lib.gold448_ed448_verify_update(state, chunk, len(chunk)))
        return _VERDICTS[lib.gold448_ed448_verify_final(state)]

    def verify_digest(self, signature: bytes, digest: bytes, context: bytes = b"") -> Verdict:
        status = lib.gold448_ed448ph_verify(signature, self._public, digest, context, len(context))
        return _VERDICTS[status]


class NativeExchanger:
    __slots__ = ("_secret",)

    def __init__(self, secret: bytes) -> None:
        self._secret = secret

    def public(self) -> bytes:
        public = ffi.new(_X448_VALUE)
        lib.gold448_x448_public(public, self._secret)
        return bytes(ffi.buffer(public))

    def exchange(self, peer: bytes) -> bytes:
        shared = ffi.new(_X448_VALUE)
        try:
            if lib.gold448_x448(shared, self._secret, peer) != lib.GOLD448_OK:
                raise zero_secret()
            return bytes(ffi.buffer(shared))
        finally:
            lib.gold448_wipe(shared, len(shared))


class NativeBackend:
    name = "the host"

    def signer(self, seed: bytes) -> NativeSigner:
        return NativeSigner(seed)

    def verifier(self, public: bytes) -> NativeVerifier:
        return NativeVerifier(public)

    def exchanger(self, secret: bytes) -> NativeExchanger:
        return NativeExchanger(secret)


NATIVE = NativeBackend()
