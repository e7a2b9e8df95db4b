"""The C library on this computer, through cffi."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gold448.algorithms import CONTEXT_MAX, DIGEST_SIZE, ED448, Algorithm, Purpose, named, serving
from gold448.backends.base import Backend, Message, Stream, Verdict, message_changed, zero_secret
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

# Parsed once: these are allocated on every call.
_KEY = ffi.typeof("gold448_ed448_key *")
_PREPARED = ffi.typeof("gold448_prepared_key *")
_SIGNATURE = ffi.typeof(f"uint8_t[{ED448.output_size}]")
_ED448_PUBLIC = ffi.typeof(f"uint8_t[{ED448.key_size}]")
_KEY_SIZE = ffi.sizeof("gold448_ed448_key")

# For each algorithm of key agreement: the type of its values, and its two functions.
_AGREEMENTS = {
    each.name: (
        ffi.typeof(f"uint8_t[{each.key_size}]"),
        getattr(lib, f"gold448_{each.id}_public"),
        getattr(lib, f"gold448_{each.id}"),
    )
    for each in serving(Purpose.AGREEMENT)
}


def _check(status: int) -> None:
    if status == lib.GOLD448_OK:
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
    digest = ffi.new("uint8_t[]", DIGEST_SIZE)
    lib.gold448_prehash_init(state)
    for chunk in (message,) if isinstance(message, bytes) else message.chunks():
        lib.gold448_prehash_update(state, chunk, len(chunk))
    lib.gold448_prehash_final(state, digest)
    return bytes(ffi.buffer(digest))


def _wipe_key(key: Any, wipe: Any = lib.gold448_wipe, size: int = _KEY_SIZE) -> None:
    wipe(key, size)  # Through defaults, since the module's globals may be gone by now.


# Keys are expanded or decoded on first use, and stored only when complete. Threads that race for
# that each compute the same value, so there is no lock.


class NativeSigner:
    __slots__ = ("_key", "_seed")

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._key: Any = None

    def _expand(self) -> Any:
        key = ffi.gc(ffi.new(_KEY), _wipe_key)
        lib.gold448_ed448_key_init(key, self._seed)
        self._key = key
        return key

    def public(self) -> bytes:
        public = ffi.new(_ED448_PUBLIC)
        lib.gold448_ed448_public(public, self._key or self._expand())
        return bytes(ffi.buffer(public))

    def sign(self, message: Message, context: bytes = b"") -> bytes:
        if not isinstance(message, bytes):
            return self._sign_stream(message, context)
        key, out = self._key or self._expand(), ffi.new(_SIGNATURE)
        _check(lib.gold448_ed448_sign(out, key, message, len(message), context, len(context)))
        return bytes(ffi.buffer(out))

    def sign_digest(self, digest: bytes, context: bytes = b"") -> bytes:
        key, out = self._key or self._expand(), ffi.new(_SIGNATURE)
        _check(lib.gold448_ed448ph_sign(out, key, digest, context, len(context)))
        return bytes(ffi.buffer(out))

    def _sign_stream(self, stream: Stream, context: bytes) -> bytes:
        key, out = self._key or self._expand(), ffi.new(_SIGNATURE)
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
        return bytes(ffi.buffer(out))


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

    def verify(self, signature: bytes, message: Message, context: bytes = b"") -> Verdict:
        if isinstance(message, bytes):
            key = self._key or self._decode()
            status = lib.gold448_glue_verify(
                key, signature, message, len(message), context, len(context), False
            )
            return _VERDICTS[status]
        state = ffi.new("gold448_ed448_verifier *")
        _check(lib.gold448_ed448_verify_init(state, signature, self._public, context, len(context)))
        for chunk in message.chunks():
            _check(lib.gold448_ed448_verify_update(state, chunk, len(chunk)))
        return _VERDICTS[lib.gold448_ed448_verify_final(state)]

    def verify_digest(self, signature: bytes, digest: bytes, context: bytes = b"") -> Verdict:
        key = self._key or self._decode()
        status = lib.gold448_glue_verify(
            key, signature, digest, len(digest), context, len(context), True
        )
        return _VERDICTS[status]


class NativeExchanger:
    __slots__ = ("_agree", "_algorithm", "_derive_public", "_secret", "_value")

    def __init__(self, algorithm: Algorithm, secret: bytes) -> None:
        self._algorithm, self._secret = algorithm, secret
        self._value, self._derive_public, self._agree = _AGREEMENTS[algorithm.name]

    def public(self) -> bytes:
        public = ffi.new(self._value)
        self._derive_public(public, self._secret)
        return bytes(ffi.buffer(public))

    def exchange(self, peer: bytes) -> bytes:
        shared = ffi.new(self._value)
        try:
            if self._agree(shared, self._secret, peer) != lib.GOLD448_OK:
                raise zero_secret(self._algorithm)
            return bytes(ffi.buffer(shared))
        finally:
            lib.gold448_wipe(shared, len(shared))


def verify_batch(
    claims: Sequence[tuple[NativeVerifier, bytes, bytes]], context: bytes, prehash: bool
) -> list[Verdict]:
    """Judge each (key, signature, message), several at once if the kernel has vector lanes."""
    verifiers, signatures, messages = zip(*claims, strict=True)
    if prehash:
        messages = tuple(map(digest_of, messages))
    if not batches_are_sound():
        single = NativeVerifier.verify_digest if prehash else NativeVerifier.verify
        items = zip(verifiers, signatures, messages, strict=True)
        return [single(key, signature, message, context) for key, signature, message in items]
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


def exchange_batch(
    items: Sequence[tuple[Algorithm, bytes, bytes]],
) -> list[bytes | ZeroSecretError]:
    """Agree a secret for each (algorithm, private key, peer), likewise."""
    pairs: dict[str, list[tuple[bytes, bytes]]] = {}
    for algorithm, secret, peer in items:
        pairs.setdefault(algorithm.name, []).append((secret, peer))
    results = {name: iter(_exchanges(named(name), alike)) for name, alike in pairs.items()}
    return [next(results[algorithm.name]) for algorithm, _, _ in items]


def _exchanges(
    algorithm: Algorithm, pairs: Sequence[tuple[bytes, bytes]]
) -> list[bytes | ZeroSecretError]:
    count, size = len(pairs), algorithm.key_size
    many = getattr(lib, f"gold448_{algorithm.id}_many", None)
    statuses, shared = ffi.new("int[]", count), ffi.new("uint8_t[]", size * count)
    secrets = ffi.new("uint8_t[]", size * count)  # Unlike joined bytes, this can be wiped.
    try:
        if many and batches_are_sound():
            for i, (secret, _) in enumerate(pairs):
                secrets[size * i : size * (i + 1)] = secret
            many(statuses, shared, secrets, b"".join([peer for _, peer in pairs]), count)
        else:
            _, _, agree = _AGREEMENTS[algorithm.name]
            for i, (secret, peer) in enumerate(pairs):
                statuses[i] = agree(shared + size * i, secret, peer)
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

    def signer(self, seed: bytes) -> NativeSigner:
        return NativeSigner(seed)

    def verifier(self, public: bytes) -> NativeVerifier:
        return NativeVerifier(public)

    def exchanger(self, algorithm: Algorithm, secret: bytes) -> NativeExchanger:
        return NativeExchanger(algorithm, secret)


NATIVE = NativeBackend()


def backend_or_native(backend: Backend | None) -> Backend:
    if isinstance(backend, str):
        raise TypeError("backend must be an open device: pass what gold448.connect(name) returns")
    return NATIVE if backend is None else backend
