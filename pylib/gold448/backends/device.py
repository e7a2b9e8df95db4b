"""The backend that computes on a device: each operation as requests of the wire protocol."""

from __future__ import annotations

import abc
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any

from gold448.algorithms import ED448, Algorithm
from gold448.backends.base import (
    Exchanger,
    Message,
    Signer,
    Verdict,
    Verifier,
    chunks_of,
    message_changed,
    zero_secret,
)
from gold448.errors import DeviceError, InputError
from gold448.link import messages
from gold448.link.channel import Channel, RefusedError

_LARGEST_CHUNK = 1 << 14  # whatever the device claims, to keep a request's timeout short
CHECK_FIRMWARE = "check the device's firmware with: gold448 conform"


class DeviceBackend(abc.ABC):
    """Needs a subclass that holds the connection. Results are checked only for their form."""

    channel: Channel

    @property
    @abc.abstractmethod
    def name(self) -> str:
        """The board, and where it is."""

    @property
    @abc.abstractmethod
    def max_chunk(self) -> int:
        """The most bytes of a message that one request can carry."""

    @abc.abstractmethod
    def message_limit(self, *, signing: bool) -> int:
        """The longest message that it signs, or verifies. 0 if it streams, and so takes any."""

    @abc.abstractmethod
    def offers(self, capability: str) -> bool:
        """Whether the device has a capability."""

    @abc.abstractmethod
    def operation(self, *capabilities: str) -> AbstractContextManager[Channel]:
        """Hold the device for one operation, and leave no secret on it if that is abandoned."""

    @property
    def chunk_size(self) -> int:
        """The size of the pieces in which a stream is sent."""
        return min(self.max_chunk, _LARGEST_CHUNK)

    def signer(self, seed: bytes) -> Signer:
        """Bind an Ed448 seed, which is sent anew for each use."""
        return _Signer(self, {"secret": seed})

    def verifier(self, public: bytes) -> Verifier:
        """Bind an Ed448 public key."""
        return _Verifier(self, public)

    def exchanger(self, algorithm: Algorithm, secret: bytes) -> Exchanger:
        """Bind a secret, which is sent anew for each use."""
        return _Exchanger(self, algorithm, {"secret": secret})

    def slot_signer(self, slot: int) -> Signer:
        """Bind whichever Ed448 key is in a slot when it is used."""
        return _Signer(self, {"slot": slot})

    def slot_exchanger(self, algorithm: Algorithm, slot: int) -> Exchanger:
        """Bind whichever key of this algorithm is in a slot when it is used."""
        return _Exchanger(self, algorithm, {"slot": slot})

    def _fetch(self, body: str, size: int, **request: Any) -> bytes:
        value = bytes(getattr(self.channel.call(body, **request), body))
        if len(value) != size:
            raise DeviceError(
                f"{self.name} returned a {body} of {len(value)} bytes instead of {size}",
                CHECK_FIRMWARE,
            )
        return value

    def _public(self, algorithm: Algorithm, key: dict[str, Any]) -> bytes:
        with self.operation(algorithm.capability):
            return self._fetch("public_key", algorithm.key_size, **{f"{algorithm.id}_public": key})

    def _judge(self, **request: Any) -> Verdict:
        name = messages.enum_name("Verdict", self.channel.call("verdict", **request).verdict)
        if name not in Verdict.__members__:
            raise DeviceError(f"{self.name} returned the verdict {name}", CHECK_FIRMWARE)
        return Verdict[name]

    def _content(self, message: Message, context: bytes, *, signing: bool) -> dict[str, Any]:
        if limit := min(self.message_limit(signing=signing), self.max_chunk):
            # A file that knows its size is refused unread, so that no transfer is announced.
            if (getattr(message, "size", None) or 0) > limit:
                raise self._too_long(limit, signing)
            message = _head(message, limit + 1)
            if len(message) > limit:
                raise self._too_long(limit, signing)
        if isinstance(message, bytes) and len(message) <= self.max_chunk:
            return {"context": context, "message": message}
        return {"context": context, "stream": {}}

    def _too_long(self, limit: int, signing: bool) -> InputError:
        verb, outcome = ("signs", "signed") if signing else ("verifies", "verified")
        hints = ["to compute on the host, leave out --device"]
        if self.offers("ed448ph"):
            who = "the verifier must do so too" if signing else "the signer must have done so too"
            hints.insert(0, f"with --prehash (Ed448ph) it takes any length; {who}")
        return InputError(
            f"{self.name} {verb} messages of up to {limit} bytes, and this one is longer; "
            f"nothing was {outcome}",
            *hints,
        )

    def _send(self, message: Message, position: dict[str, int]) -> None:
        """Stream one pass over `message`, and advance `position`."""
        size = self.chunk_size
        for piece in chunks_of(message):
            for start in range(0, len(piece), size):
                data = bytes(piece[start : start + size])
                self.channel.call("done", chunk={"position": position, "data": data})
                position["offset"] += len(data)


def _head(message: Message, size: int) -> bytes:
    """The first `size` bytes, or the whole of a shorter message."""
    head = b""
    for piece in chunks_of(message):
        head += piece[: size - len(head)]
        if len(head) == size:
            break
    return head


@contextmanager
def _refusal_means(code: str, meaning: InputError) -> Iterator[None]:
    """Blame the caller's input for one refusal. To another request, it is the device's fault."""
    try:
        yield
    except RefusedError as error:
        if error.code == code:
            raise meaning from None
        raise


def _changed_message() -> AbstractContextManager[None]:
    return _refusal_means("MESSAGE_CHANGED", message_changed())


@dataclass(frozen=True, eq=False)
class _Signer:
    device: DeviceBackend
    key: dict[str, Any] = field(repr=False)

    def public(self) -> bytes:
        return self.device._public(ED448, self.key)

    def sign(self, message: Message, context: bytes = b"") -> bytes:
        content = self.device._content(message, context, signing=True)
        with _changed_message(), self.device.operation(ED448.capability) as channel:
            request = self._load(channel, content)
            if "stream" not in content:
                return self._signature(sign=request)
            channel.call("done", sign=request)
            position = {"operation": request["operation"], "offset": 0}
            self.device._send(message, position)
            channel.call("done", rewind=position)
            self.device._send(message, position)
            return self._signature(finish=position)

    def sign_digest(self, digest: bytes, context: bytes = b"") -> bytes:
        with _changed_message(), self.device.operation(ED448.capability, "ed448ph") as channel:
            return self._signature(sign=self._load(channel, {"context": context, "digest": digest}))

    def _load(self, channel: Channel, content: dict[str, Any]) -> dict[str, Any]:
        """Load the key, and return the Sign request that uses it."""
        loaded = channel.call("public_key", load_signer=self.key)
        return {"operation": loaded.id, "content": content}

    def _signature(self, **request: Any) -> bytes:
        return self.device._fetch("signature", ED448.output_size, **request)


@dataclass(frozen=True, eq=False)
class _Verifier:
    device: DeviceBackend
    public_key: bytes

    def verify(self, signature: bytes, message: Message, context: bytes = b"") -> Verdict:
        content = self.device._content(message, context, signing=False)
        request = self._request(signature, content)
        with self.device.operation("ed448_verify") as channel:
            if "stream" not in content:
                return self.device._judge(verify=request)
            position = {"operation": channel.call("done", verify=request).id, "offset": 0}
            self.device._send(message, position)
            return self.device._judge(finish=position)

    def verify_digest(self, signature: bytes, digest: bytes, context: bytes = b"") -> Verdict:
        request = self._request(signature, {"context": context, "digest": digest})
        with self.device.operation("ed448_verify", "ed448ph"):
            return self.device._judge(verify=request)

    def _request(self, signature: bytes, content: dict[str, Any]) -> dict[str, Any]:
        return {"public_key": self.public_key, "signature": signature, "content": content}


@dataclass(frozen=True, eq=False)
class _Exchanger:
    device: DeviceBackend
    algorithm: Algorithm
    key: dict[str, Any] = field(repr=False)

    def public(self) -> bytes:
        return self.device._public(self.algorithm, self.key)

    def exchange(self, peer: bytes) -> bytes:
        request = {self.algorithm.wire_request: {"key": self.key, "peer": peer}}
        zero = _refusal_means("ZERO_SECRET", zero_secret(self.algorithm))
        with zero, self.device.operation(self.algorithm.capability):
            secret = self.device._fetch("shared_secret", self.algorithm.output_size, **request)
        if not int.from_bytes(secret):
            raise DeviceError(f"{self.device.name} returned a secret of zeros", CHECK_FIRMWARE)
        return secret
