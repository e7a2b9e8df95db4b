"""The rules of docs/protocol.md: bad frames, unknown messages, wrong order and retries."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from gold448.algorithms import CONTEXT_MAX, ED448, Algorithm, Purpose, serving
from gold448.backends.reference import REFERENCE
from gold448.conformance import operations
from gold448.conformance.cases import Case, DeviationError, Skip, Subject, scripted
from gold448.conformance.rawlink import RawLink
from gold448.link import frames, messages

_LONGEST_TRIED = 1 << 16  # whatever limit a device claims
_UNKNOWN_FIELD = bytes.fromhex("c23e00")  # field 1000, of length 0
_STATE, _OFFSET, _LENGTH = "error STATE", "error OFFSET", "error LENGTH"
_MALFORMED, _UNSUPPORTED = "error MALFORMED", "error UNSUPPORTED"


class _Session:
    """One case's requests, which end at the first wrong reply. Its message is `data` twice."""

    def __init__(self, subject: Subject, signing: bool, sent: dict[str, bytes]) -> None:
        device, generator = subject.device, subject.generator("protocol")
        assert device
        self.wire = RawLink(device, sent)
        self.signing = signing
        self.seed = generator.randbytes(ED448.key_size)
        self.data = generator.randbytes(min(device.info.max_chunk, 20))
        signer = REFERENCE.signer(self.seed)
        self.public, self.signature = signer.public(), signer.sign(2 * self.data)
        self.operation = self.offset = 0

    def expect(self, actual: str, *allowed: str) -> None:
        if actual not in allowed:
            raise DeviationError(f"{' or '.join(allowed)}, to the last frame", actual)

    def ask(self, *allowed: str, **fields: Any) -> None:
        self.expect(self.wire.call(**fields), *allowed)

    def send(self, payload: bytes, *allowed: str) -> None:
        self.expect(self.wire.send(frames.encode(payload)), *allowed)

    def damaged(self, corrupt: Callable[[bytes], bytes], **fields: Any) -> None:
        reply = self.wire.send(corrupt(self.wire.payload(**fields)), damaged=True)
        self.expect(reply, "error DAMAGED_FRAME")

    def position(self, shift: int = 0) -> dict[str, int]:
        return {"operation": self.operation, "offset": self.offset + shift}

    def load(self) -> None:
        self.ask(f"public_key {self.public.hex()}", load_signer={"secret": self.seed})
        self.operation = self.wire.id

    def open(self) -> None:
        if self.signing:
            self.load()
            self.ask("done", sign={"operation": self.operation, "content": {"stream": {}}})
        else:
            request = {"public_key": self.public, "signature": self.signature}
            self.ask("done", verify={**request, "content": {"stream": {}}})
            self.operation = self.wire.id

    def chunk(self, data: bytes | None = None, times: int = 1) -> None:
        data = self.data if data is None else data
        payload = self.wire.payload(chunk={"position": self.position(), "data": data})
        for _ in range(times):
            self.send(payload, "done")
        self.offset += len(data)

    def refused_chunk(self, error: str, shift: int = 0) -> None:
        self.ask(error, chunk={"position": self.position(shift), "data": self.data})

    def last_pass(self) -> None:
        """Open a stream, and go to the start of the pass that `finish` ends."""
        self.open()
        if self.signing:
            self.chunk()
            self.chunk()
            self.ask("done", rewind=self.position())

    def halfway(self) -> None:
        self.last_pass()
        self.chunk()

    def finish(self, times: int = 1) -> None:
        right = f"signature {self.signature.hex()}" if self.signing else "verdict VALID"
        payload = self.wire.payload(finish=self.position())
        for _ in range(times):
            self.send(payload, right)


_Script = Callable[[_Session], None]
_Scripts = Iterable[tuple[str, _Script]]


def _bad_checksum(payload: bytes) -> bytes:
    frame = frames.encode(payload)
    return frame[:-2] + bytes([frame[-2] % 255 + 1, 0])


# What the line may make of a payload's frame.
_DAMAGE: dict[str, Callable[[bytes], bytes]] = {
    "a bad checksum": _bad_checksum,
    "a frame cut short": lambda payload: frames.encode(payload)[:-3] + b"\0",
    "bad COBS": lambda _: b"\0\xf0abc\0",
    "a long run of noise": lambda _: b"\0" + b"\x55" * 3000 + b"\0",
}


def _frame_scripts() -> Iterator[tuple[str, _Script]]:
    def same_id(session: _Session) -> None:
        session.send(messages.encode_request(id=session.wire.id), _UNSUPPORTED)

    def empty_frames(session: _Session) -> None:
        hello = frames.encode(session.wire.payload(hello={}))
        session.expect(session.wire.send(bytes(3) + hello, damaged=True), "info")

    yield "an unknown request", lambda s: s.send(s.wire.payload() + _UNKNOWN_FIELD, _UNSUPPORTED)
    yield "an unknown field", lambda s: s.send(s.wire.payload(hello={}) + _UNKNOWN_FIELD, "info")
    yield "a request with no body", lambda s: s.ask(_UNSUPPORTED)
    yield "not protobuf", lambda s: s.send(b"\xff" * 12, _MALFORMED)
    yield "id 0", lambda s: s.send(messages.encode_request(id=0, hello={}), _MALFORMED)
    yield "the last id on another request", same_id
    yield "empty frames", empty_frames
    for name, corrupt in _DAMAGE.items():
        yield name, partial(_Session.damaged, corrupt=corrupt, hello={})


def _stream_scripts() -> Iterator[tuple[str, _Script]]:
    def damaged(corrupt: Callable[[bytes], bytes]) -> _Script:
        def script(session: _Session) -> None:
            session.halfway()
            session.damaged(corrupt, chunk={"position": session.position(), "data": session.data})
            session.chunk()
            session.finish()

        return script

    def ended_by(event: _Script) -> _Script:
        """After `event`, the operation must be over, so that its next chunk is refused."""

        def script(session: _Session) -> None:
            session.halfway()
            event(session)
            session.refused_chunk(_STATE)

        return script

    def repeated(session: _Session) -> None:
        session.last_pass()
        session.chunk(times=3)
        session.chunk()
        session.finish(times=2)
        session.ask(_STATE, finish=session.position())

    def other_operation(session: _Session) -> None:
        position = session.position() | {"operation": session.operation + 1000}
        session.ask(_STATE, chunk={"position": position, "data": session.data})

    def unopened(session: _Session) -> None:
        session.operation = session.wire.id
        session.refused_chunk(_STATE)
        session.ask(_STATE, finish=session.position())

    for name, corrupt in _DAMAGE.items():
        yield name, damaged(corrupt)
    yield "a repeated id", repeated
    yield "no operation", unopened
    yield "a chunk from the past", ended_by(lambda s: s.refused_chunk(_OFFSET, -len(s.data)))
    yield "a chunk from the future", ended_by(lambda s: s.refused_chunk(_OFFSET, 1))
    yield "an offset 2^32 too far", ended_by(lambda s: s.refused_chunk(_OFFSET, 2**32))
    yield "finish at another offset", ended_by(lambda s: s.ask(_OFFSET, finish=s.position(1)))
    yield "a chunk of another operation", ended_by(other_operation)
    yield "a rewind in the last pass", ended_by(lambda s: s.ask(_STATE, rewind=s.position()))
    yield "a hello midway", ended_by(lambda s: s.ask("info", hello={}))
    yield "an error midway", ended_by(lambda s: s.ask(_UNSUPPORTED))


def _two_pass_scripts() -> Iterator[tuple[str, _Script]]:
    def second_pass(pieces: Callable[[bytes], list[bytes]]) -> _Script:
        def script(session: _Session) -> None:
            session.last_pass()
            for piece in pieces(session.data):
                session.chunk(piece)
            session.ask("error MESSAGE_CHANGED", finish=session.position())
            session.ask(_STATE, finish=session.position())

        return script

    def first_pass(event: _Script) -> _Script:
        def script(session: _Session) -> None:
            session.open()
            session.chunk()
            event(session)

        return script

    yield "a changed second pass", second_pass(lambda d: [d, d[:-1] + bytes([d[-1] ^ 1])])
    yield "a shorter second pass", second_pass(lambda d: [d])
    yield "a longer second pass", second_pass(lambda d: [d, d, d])
    yield "no second pass", first_pass(lambda s: s.ask(_STATE, finish=s.position()))
    yield "rewind at another offset", first_pass(lambda s: s.ask(_OFFSET, rewind=s.position(1)))
    yield "sign twice", first_pass(_refused_sign)


def _refused_sign(session: _Session) -> None:
    session.ask(_STATE, sign={"operation": session.operation, "content": {"message": b"x"}})


def _one_shot_scripts(limit: int, max_chunk: int) -> Iterator[tuple[str, _Script]]:
    """For a side that cannot stream, and takes messages of up to `limit` bytes."""

    def prepare(session: _Session, size: int | None) -> tuple[bytes, str]:
        """Return the request for a message of this size or for a stream, and its right reply."""
        message = (session.data * (size or 0))[:size]
        signature = REFERENCE.signer(session.seed).sign(message)
        content: dict[str, Any] = {"stream": {}} if size is None else {"message": message}
        if session.signing:
            session.load()
            request = {"operation": session.operation, "content": content}
            return session.wire.payload(sign=request), f"signature {signature.hex()}"
        request = {"public_key": session.public, "signature": signature, "content": content}
        return session.wire.payload(verify=request), "verdict VALID"

    def repeated(session: _Session) -> None:
        payload, right = prepare(session, 1)
        for _ in range(3):
            session.send(payload, right)
        if session.signing:
            _refused_sign(session)

    def longest(session: _Session) -> None:
        if limit > max_chunk:
            raise DeviationError(f"a limit within max_chunk, {max_chunk}", f"a limit of {limit}")
        session.send(*prepare(session, min(limit, _LONGEST_TRIED)))

    def too_long(session: _Session) -> None:
        payload, _ = prepare(session, limit + 1)
        session.send(payload, _LENGTH, *[_MALFORMED] * (limit >= max_chunk))

    yield "a stream, which it cannot take", lambda s: s.send(prepare(s, None)[0], _UNSUPPORTED)
    yield "a repeated id without a stream", repeated
    yield "its longest message", longest
    if limit <= _LONGEST_TRIED:
        yield "a message past its limit", too_long


def _signing_scripts(streams: bool) -> Iterator[tuple[str, _Script]]:
    def early_chunk(session: _Session) -> None:
        session.load()
        chunk = {"position": session.position(), "data": session.data}
        session.ask(_STATE, *[_UNSUPPORTED] * (not streams), chunk=chunk)

    yield "sign with no key", _refused_sign
    yield "a chunk before sign", early_chunk
    yield "a short seed", lambda s: s.ask(_LENGTH, load_signer={"secret": s.seed[:-1]})


def _verifying_scripts() -> Iterator[tuple[str, _Script]]:
    def verify(session: _Session, public: bytes, signature: bytes, context: bytes = b"") -> None:
        content = {"message": b"x", "context": context}
        request = {"public_key": public, "signature": signature, "content": content}
        session.ask(_LENGTH, *[_MALFORMED] * bool(context), verify=request)

    yield "a short key", lambda s: verify(s, s.public[:-1], s.signature)
    yield "a short signature", lambda s: verify(s, s.public, s.signature[:-1])
    context = b"c" * (CONTEXT_MAX + 1)
    yield f"a context of {len(context)} bytes", lambda s: verify(s, s.public, s.signature, context)


def _agreement_scripts(algorithm: Algorithm) -> Iterator[tuple[str, _Script]]:
    size, public = algorithm.key_size, f"{algorithm.id}_public"

    def refused(session: _Session, length: int, **request: Any) -> None:
        session.ask(_LENGTH, *[_MALFORMED] * (length > size), **request)

    def secret_of(length: int) -> _Script:
        return lambda s: refused(s, length, **{public: {"secret": s.seed[:length]}})

    def peer_of(length: int) -> _Script:
        def script(session: _Session) -> None:
            request = {"key": {"secret": session.seed[:size]}, "peer": session.seed[:length]}
            refused(session, length, **{algorithm.wire_request: request})

        return script

    yield "a short secret", secret_of(size - 1)
    yield "no secret", lambda s: s.ask(_UNSUPPORTED, **{public: {}})
    yield "a short peer", peer_of(size - 1)
    for other in serving(Purpose.AGREEMENT):
        if other.key_size != size:  # The request names the curve; a length never does.
            yield f"an {other} secret", secret_of(other.key_size)
            yield f"an {other} peer", peer_of(other.key_size)


def cases(subject: Subject) -> Iterator[Case | Skip]:
    device = subject.device
    if device is None:
        yield Skip("all cases", "needs a device")
        return

    def built(topic: str, needs: tuple[str, ...], scripts: _Scripts) -> Iterator[Case]:
        for name, script in scripts:
            sent: dict[str, bytes] = {}
            run = partial(_run, script, subject, topic == "signing", sent)
            yield scripted(f"{topic}: {name}", sent, run, needs)

    def side(
        topic: str, operation: operations.Operation, streamed: _Scripts, others: _Scripts
    ) -> Iterator[Case | Skip]:
        limit = subject.longest(operation.needs[0])
        if limit is None:
            yield from built(topic, operation.needs, streamed)
        else:
            reason = f"the device's {operation.needs[0]} takes no stream"
            yield from (Skip(f"{topic}: {name}", reason) for name, _ in streamed)
            yield from built(topic, operation.needs, _one_shot_scripts(limit, device.max_chunk))
        yield from built(topic, operation.needs, others)

    yield from built("frames", (), _frame_scripts())
    streamed = [*_stream_scripts(), *_two_pass_scripts()]
    streams = subject.longest(ED448.capability) is None
    yield from side("signing", operations.sign(), streamed, _signing_scripts(streams))
    yield from side("verifying", operations.verify(), _stream_scripts(), _verifying_scripts())
    for each in serving(Purpose.AGREEMENT):
        yield from built(each.id, operations.exchange(each).needs, _agreement_scripts(each))


def _run(script: _Script, subject: Subject, signing: bool, sent: dict[str, bytes]) -> None:
    session = _Session(subject, signing, sent)
    session.ask("info", hello={})
    script(session)
    session.ask("info", hello={})
