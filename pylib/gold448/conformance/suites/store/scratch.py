"""The scratch slot during one case: the requests that name it, and its clearing afterwards."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, Self, TypeVar

from gold448.algorithms import ALGORITHMS, Algorithm, Purpose
from gold448.backends.base import Verdict, public_of
from gold448.backends.reference import REFERENCE
from gold448.conformance.cases import Case, DeviationError, Subject, scripted
from gold448.conformance.rawlink import describe
from gold448.device.conversation import Conversation
from gold448.errors import Gold448Error
from gold448.link import messages
from gold448.link.channel import RefusedError

T = TypeVar("T")

EMPTY = "an empty slot"
_LABEL = b"gold448 conform"


def expect(step: str, actual: str, *allowed: str) -> None:
    if actual not in allowed:
        raise DeviationError(f"{step}: {' or '.join(allowed)}", actual)


def offered(subject: Subject) -> list[Algorithm]:
    """Never empty, so that a case can name the capability for which it is skipped."""
    return [each for each in ALGORITHMS if subject.offers(each.capability)] or list(ALGORITHMS)


def _summary(kind: str, label: bytes, public: bytes, *flags: bool) -> str:
    generated, hardened, touch = flags
    origin = "generated" if generated else "imported"
    limits = ", hardened" * hardened + ", needs a touch" * touch
    return f"{kind}, {origin}{limits}, label {label!r}, public key {public.hex()}"


class Slot:
    """No request from here names another slot."""

    def __init__(self, subject: Subject, name: str) -> None:
        assert subject.device and subject.scratch_slot is not None
        self.device: Conversation = subject.device
        self.number = subject.scratch_slot
        self.key = {"slot": self.number}
        self.inputs: dict[str, bytes] = {}
        self.public = b""  # as the device last described it
        self._lock = subject.lock
        self._generator = subject.generator(f"store {name}")
        self._message_size = min(16, self.device.max_chunk, subject.longest("ed448_sign") or 16)
        self._may_hold_a_key = False

    @classmethod
    def case(cls, subject: Subject, name: str, script: Callable[[Self], None], *needs: str) -> Case:
        slot = cls(subject, name)
        return scripted(name, slot.inputs, partial(slot._lend_to, script), needs)

    def draw(self, name: str, size: int) -> bytes:
        """Return test data, which a failure will show."""
        return self.inputs.setdefault(name, self._generator.randbytes(size))

    def ask(self, body: str, **request: Any) -> str:
        try:
            reply = self._unlocked(lambda: self.device.request(body, **request))
        except RefusedError as error:
            return f"error {error.code}"
        if body != "slot":
            return describe(reply)
        slot, self.public = reply.slot, bytes(reply.slot.public_key)
        if not (slot.type or slot.label or self.public or slot.require_touch):
            return EMPTY
        kind = messages.enum_name("KeyType", slot.type)
        flags = slot.generated, slot.hardened, slot.require_touch
        return _summary(kind, slot.label, self.public, *flags)

    def hello(self) -> None:
        with self.device.operation() as channel:
            channel.hello()

    def describe(self) -> str:
        return self.ask("slot", describe_slot=self.number)

    def delete(self) -> str:
        return self.ask("done", delete_slot=self.number)

    def store(self, algorithm: Algorithm, label: bytes = _LABEL, **fields: Any) -> str:
        self._may_hold_a_key = True
        request = {"slot": self.number, "type": algorithm.wire_type, "label": label, **fields}
        return self.ask("slot", store_key=request)

    def public_key(self, algorithm: Algorithm) -> str:
        return self.ask("public_key", **{f"{algorithm.id}_public": self.key})

    def put(self, algorithm: Algorithm, label: bytes = _LABEL, **fields: Any) -> str:
        """Import or generate a key, check what the device says of it, and return that."""
        actual, generated = self.store(algorithm, label, **fields), "entropy" in fields
        step = "store_key with replace" if fields.get("replace") else "store_key"
        if generated:
            public = self.public.ljust(algorithm.key_size, b"\0")[: algorithm.key_size]
        else:
            public = public_of(REFERENCE, algorithm, fields["secret"])
        flags = generated, self.device.hardened, fields.get("require_touch", False)
        right = _summary(algorithm.wire_type, label, public, *flags)
        expect(step, actual, right)
        expect(f"describe_slot after {step}", self.describe(), right)
        return right

    def secret(self, algorithm: Algorithm) -> bytes:
        return self.draw(f"{algorithm.id} key", algorithm.key_size)

    def request_use(self, algorithm: Algorithm) -> str:
        """Send the one request that a signature or a shared secret starts with."""
        if algorithm.purpose is Purpose.SIGNING:
            return self.ask("public_key", load_signer=self.key)
        peer = public_of(REFERENCE, algorithm, self._peer(algorithm))
        request = {algorithm.wire_request: {"key": self.key, "peer": peer}}
        return self.ask("shared_secret", **request)

    def granted_use(self, algorithm: Algorithm) -> str:
        """The right answer to `request_use`, for the key that was last described."""
        if algorithm.purpose is Purpose.SIGNING:
            return f"public_key {self.public.hex()}"
        shared = REFERENCE.exchanger(algorithm, self._peer(algorithm)).exchange(self.public)
        return f"shared_secret {shared.hex()}"

    def use(self, algorithm: Algorithm, secret: bytes | None) -> None:
        """Check the key against its public key, and against its secret if the host has that."""
        public = self.public
        expect("its public key", self.public_key(algorithm), f"public_key {public.hex()}")
        if algorithm.purpose is Purpose.AGREEMENT:
            expect("exchange", self.request_use(algorithm), self.granted_use(algorithm))
            return
        message = self.draw("message", self._message_size)
        signature = self._unlocked(lambda: self.device.slot_signer(self.number).sign(message))
        if secret is not None:
            expect("sign", signature.hex(), REFERENCE.signer(secret).sign(message).hex())
        elif REFERENCE.verifier(public).verify(signature, message) is not Verdict.VALID:
            raise DeviationError(f"sign: a signature by {public.hex()}", signature.hex())

    def refuses_use(self, algorithm: Algorithm, step: str, error: str) -> None:
        if self.device.offers(algorithm.capability):
            expect(f"{algorithm} public key {step}", self.public_key(algorithm), error)
            expect(f"{algorithm} use {step}", self.request_use(algorithm), error)

    def _peer(self, algorithm: Algorithm) -> bytes:
        return self.draw(f"{algorithm.id} peer", algorithm.key_size)

    def _unlocked(self, work: Callable[[], T]) -> T:
        """The user's PIN is sent again after each hello, but never once it has been refused."""
        return self._lock.run(work) if self._lock else work()

    def _lend_to(self, script: Callable[[Self], None]) -> None:
        self._check_free()
        try:
            script(self)
            self._clear()
        except BaseException:  # also Ctrl-C, which may come during the clearing above
            try:
                self._recover()
            except (Gold448Error, DeviationError):
                pass  # The first failure is the one to report.
            finally:
                for text in self._leftovers():
                    warnings.warn(text, RuntimeWarning, stacklevel=1)
            raise

    def _check_free(self) -> None:
        expect("describe_slot at the start", self.describe(), EMPTY)

    def _clear(self) -> None:
        if self._may_hold_a_key and self.describe() != EMPTY:
            expect("delete_slot at the end", self.delete(), "done")
            expect("describe_slot after delete_slot", self.describe(), EMPTY)
        self._may_hold_a_key = False

    def _recover(self) -> None:
        self._clear()

    def _leftovers(self) -> list[str]:
        command = f"gold448 device delete slot:{self.number} {self.device.spec.option}"
        text = f"slot {self.number} may still hold a test key; to remove it, run: {command}"
        return [text] * self._may_hold_a_key
