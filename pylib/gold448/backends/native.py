"""The C library on this computer, through cffi."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from gold448.algorithms import (
    ALGORITHMS,
    CONTEXT_MAX,
    DIGEST_SIZE,
    ED448,
    Algorithm,
    Purpose,
    serving,
)
from gold448.backends.base import (
    Backend,
    Message,
    Stream,
    Verdict,
    chunks_of,
    message_changed,
    zero_secret,
)
from gold448.backends.kernel import batches_are_sound, ffi, lib
from gold448.errors import DeviceError, InputError, ZeroSecretError

_VERDICTS = {
    lib.GOLD448_OK: Verdict.VALID,
    lib.GOLD448_ERR_MISMATCH: Verdict.MISMATCH,
    lib.GOLD448_ERR_KEY_ENCODING: Verdict.KEY_ENCODING,
    lib.GOLD448_ERR_KEY_SMALL_ORDER: Verdict.KEY_SMALL_ORDER,
    lib.GOLD448_ERR_R_ENCODING: Verdict.R_ENCODING,
    lib.GOLD448_ERR_R_SMALL_ORDER: Verdict.R_SMALL_ORDER,
    lib.GOLD448_ERR_S_RANGE: Verdict.S_RANGE,
}

# Looked up and parsed once, since every call needs some of these.
_unpack: Callable[[Any, int], bytes] = ffi.unpack
_KEY = ffi.typeof("gold448_ed448_key *")
_PREPARED = ffi.typeof("gold448_prepared_key *")
_OUTPUT = ffi.typeof(f"char[{max(each.output_size for each in ALGORITHMS)}]")
_PUBLIC_SIZE, _SIGNATURE_SIZE = ED448.key_size, ED448.output_size

# For each algorithm of key agreement: the size of its values, and its two functions.
_AGREEMENTS = {
    each.name: (
        each.key_size,
        getattr(lib, f"gold448_{each.id}_public"),
        getattr(lib, f"gold448_{each.id}"),
    )
    for each in serving(Purpose.AGREEMENT)
}


def _check(status: int) -> None:
    if not status:
        return
    if status == lib.GOLD448_ERR_MESSAGE_CHANGED:
        raise message_changed()
    if status == lib.GOLD448_ERR_CONTEXT_LENGTH:
        raise InputError(f"the context has more than {CONTEXT_MAX} bytes")
    if status == lib.GOLD448_ERR_FAULT:
        raise DeviceError(
            "the private key was damaged in memory; nothing was signed",
            "load the key again; if this repeats, test this computer's memory",
        )
    raise RuntimeError(f"the C library failed with status {status}")


def check_public(public: bytes) -> Verdict:
    """Say whether verification would accept these 57 bytes as a public key."""
    return _VERDICTS[lib.gold448_ed448_check_public(public)]


def digest_of(message: Message) -> bytes:
    """Return the digest that Ed448ph signs. Reads the message once."""
    state = ffi.new("gold448_hash *")
    digest = ffi.new(_OUTPUT)
    lib.gold448_prehash_init(state)
    for chunk in chunks_of(message):
        lib.gold448_prehash_update(state, chunk, len(chunk))
    lib.gold448_prehash_final(state, digest)
    return _unpack(digest, DIGEST_SIZE)


# Keys are expanded or decoded on first use, and stored only when complete. Threads that race for
# that each compute the same value, so there is no lock.


class NativeSigner:
    __slots__ = ("_key", "_public", "_seed")

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._key: Any = None

    def _expand(self) -> Any:
        key, out = ffi.gc(ffi.new(_KEY), lib.gold448_glue_key_wipe), ffi.new(_OUTPUT)
        lib.gold448_glue_key_init(key, out, self._seed)
        self._public = _unpack(out, _PUBLIC_SIZE)
        self._key = key
        return key

    def public(self) -> bytes:
        if self._key is None:
            self._expand()
        return self._public

    def sign(self, message: Message, context: bytes = b"") -> bytes:
        if not isinstance(message, bytes):
            return self._sign_stream(message, context)
        key, out = self._key or self._expand(), ffi.new(_OUTPUT)
        _check(lib.gold448_ed448_sign(out, key, message, len(message), context, len(context)))
        return _unpack(out, _SIGNATURE_SIZE)

    def sign_digest(self, digest: bytes, context: bytes = b"") -> bytes:
        key, out = self._key or self._expand(), ffi.new(_OUTPUT)
        _check(lib.gold448_ed448ph_sign(out, key, digest, context, len(context)))
        return _unpack(out, _SIGNATURE_SIZE)

    def _sign_stream(self, stream: Stream, context: bytes) -> bytes:
        key, out = self._key or self._expand(), ffi.new(_OUTPUT)
        state = ffi.new("gold448_ed448_signer *")

        def one_pass() -> None:
            for chunk in stream.chunks():
                _check(lib.gold448_ed448_sign_update(state, chunk, len(chunk)))

        try:
            _check(lib.gold448_ed448_sign_init(state, key, context, len(context)))
            one_pass()
            _check(lib.gold448_ed448_sign_rewind(state))
            one_pass()
            _check(lib.gold448_ed448_sign_final(state, out))
        finally:
            lib.gold448_wipe(state, ffi.sizeof("gold448_ed448_signer"))
        return _unpack(out, _SIGNATURE_SIZE)


class NativeVerifier:
    __slots__ = ("_key", "_public")

    def __init__(self, public: bytes) -> None:
        self._public = public
        self._key: Any = None

    def _decode(self) -> Any:
        key = ffi.new(_PREPARED)
        lib.gold448_prepared_key_init(key, self._public)
        self._key = key
        return key

    def _verify(self, signature: bytes, data: bytes, context: bytes, prehashed: bool) -> Verdict:
        if key := self._key:
            status = lib.gold448_glue_verify(
                key, signature, data, len(data), context, len(context), prehashed
            )
        else:  # Decoding the key beside the signature's R is quicker than one after the other.
            key = ffi.new(_PREPARED)
            status = lib.gold448_glue_first_verify(
                key, self._public, signature, data, len(data), context, len(context), prehashed
            )
            self._key = key
        return _VERDICTS[status]

    def verify(self, signature: bytes, message: Message, context: bytes = b"") -> Verdict:
        if isinstance(message, bytes):
            return self._verify(signature, message, context, False)
        state = ffi.new("gold448_ed448_verifier *")
        _check(lib.gold448_ed448_verify_init(state, signature, self._public, context, len(context)))
        for chunk in message.chunks():
            _check(lib.gold448_ed448_verify_update(state, chunk, len(chunk)))
        return _VERDICTS[lib.gold448_ed448_verify_final(state)]

    def verify_digest(self, signature: bytes, digest: bytes, context: bytes = b"") -> Verdict:
        return self._verify(signature, digest, context, True)


class NativeExchanger:
    __slots__ = ("_agree", "_algorithm", "_derive_public", "_secret", "_size")

    def __init__(self, algorithm: Algorithm, secret: bytes) -> None:
        self._algorithm, self._secret = algorithm, secret
        self._size, self._derive_public, self._agree = _AGREEMENTS[algorithm.name]

    def public(self) -> bytes:
        public = ffi.new(_OUTPUT)
        self._derive_public(public, self._secret)
        return _unpack(public, self._size)

    def exchange(self, peer: bytes) -> bytes:
        shared = ffi.new(_OUTPUT)
        try:
            if self._agree(shared, self._secret, peer):
                raise zero_secret(self._algorithm)
            return _unpack(shared, self._size)
        finally:
            lib.gold448_wipe(shared, self._size)


def verify_batch(
    claims: Sequence[tuple[NativeVerifier, bytes, bytes]], context: bytes, prehash: bool
) -> list[Verdict]:
    """Judge each (key, signature, message), several at once if the kernel has vector lanes."""
    verifiers, signatures, messages = zip(*claims, strict=True)
    if prehash:
        messages = tuple(map(digest_of, messages))
    if not batches_are_sound():
        items = zip(verifiers, signatures, messages, strict=True)
        return [key._verify(signature, data, context, prehash) for key, signature, data in items]
    statuses = ffi.new("int[]", len(claims))
    lib.gold448_glue_verify_many(
        statuses,
        [verifier._key or verifier._decode() for verifier in verifiers],
        b"".join(signatures),
        list(map(ffi.from_buffer, messages)),
        list(map(len, messages)),
        len(claims),
        context,
        len(context),
        prehash,
    )
    return [_VERDICTS[status] for status in statuses]


def exchange_batch(pairs: Sequence[tuple[NativeExchanger, bytes]]) -> list[bytes | ZeroSecretError]:
    """Agree a secret for each (private key, peer), likewise."""
    names = [key._algorithm.name for key, _ in pairs]
    results = {
        name: iter(_exchanges([pair for pair in pairs if pair[0]._algorithm.name == name]))
        for name in set(names)
    }
    return [next(results[name]) for name in names]


def _exchanges(pairs: Sequence[tuple[NativeExchanger, bytes]]) -> list[bytes | ZeroSecretError]:
    """The keys are all of one algorithm."""
    keys, peers = zip(*pairs, strict=True)
    algorithm, size, count = keys[0]._algorithm, keys[0]._size, len(keys)
    many = getattr(lib, f"gold448_{algorithm.id}_many", None)
    statuses, shared = ffi.new("int[]", count), ffi.new("uint8_t[]", size * count)
    # Unlike joined bytes, this can be wiped.
    secrets = ffi.from_buffer(bytearray().join([key._secret for key in keys]))
    try:
        if many and batches_are_sound():
            many(statuses, shared, secrets, b"".join(peers), count)
        else:
            for i, (key, peer) in enumerate(pairs):
                statuses[i] = key._agree(shared + size * i, key._secret, peer)
        view = ffi.buffer(shared)
        return [
            zero_secret(algorithm) if status else view[size * i : size * (i + 1)]
            for i, status in enumerate(statuses)
        ]
    finally:
        lib.gold448_wipe(secrets, len(secrets))
        lib.gold448_wipe(shared, len(shared))


class NativeBackend:
    name = "the host"
    signer = NativeSigner
    verifier = NativeVerifier
    exchanger = NativeExchanger


NATIVE: Backend = NativeBackend()


def checked_backend(backend: Backend) -> Backend:
    if isinstance(backend, str):
        raise TypeError("backend must be an open device: pass what gold448.connect(name) returns")
    return backend
