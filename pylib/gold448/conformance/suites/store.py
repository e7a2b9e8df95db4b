"""The key store, in the one empty slot that the user lends. Each case leaves it empty again.

Every change wears the flash, so a case asks all that it can of a key while that is there.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from gold448.algorithms import ALGORITHMS, Algorithm, Purpose
from gold448.backends.base import Verdict, public_of
from gold448.backends.reference import REFERENCE
from gold448.conformance.cases import Case, DeviationError, Skip, Subject, scripted
from gold448.conformance.rawlink import describe
from gold448.device.conversation import Conversation
from gold448.errors import DeviceError, InputError
from gold448.link import messages
from gold448.link.channel import RefusedError

_STORABLE = list(ALGORITHMS)
_EMPTY = "an empty slot"
_LABEL = b"gold448 conform"
_LONGEST_LABEL = "gold448 conform \u2013 test key \u00b10".encode()  # 32 bytes
_ENTROPY_SIZE = 32
_UNUSABLE = ("STORE_DAMAGED", "STORE_NEWER", "STORE_FOREIGN")
_NOTHING_WRITTEN = "nothing was written"


def check_slot(subject: Subject) -> None:
    """Raise InputError unless the scratch slot exists and may be empty."""
    device, slot = subject.device, subject.scratch_slot
    assert slot is not None
    if device is None or not subject.offers("key_store"):
        raise InputError(
            f"--scratch-slot needs a key store, and {device.name if device else 'the host'} "
            "has none",
            "leave out --scratch-slot, or name a device that stores keys, such as sim",
        )
    listing = f"to find an empty slot, run: gold448 device keys {device.spec.option}"
    if not 0 <= slot < device.info.slots:
        raise InputError(
            f"{device.name} has no slot {slot}: it has {device.info.slots}, numbered from 0",
            listing,
        )
    try:
        is_occupied = bool(device.request("slot", describe_slot=slot).slot.type)
    except DeviceError as error:
        code = error.code if isinstance(error, RefusedError) else None
        if code in _UNUSABLE:
            raise InputError(f"{error}; {_NOTHING_WRITTEN}", listing) from None
        # Other trouble fails the cases, none of which writes before it sees the slot empty.
        is_occupied = code == "SLOT_NEWER"
    if is_occupied:
        raise InputError(f"slot {slot} on {device.name} holds a key; {_NOTHING_WRITTEN}", listing)


def _summary(kind: str, label: bytes, generated: bool, hardened: bool, public: bytes) -> str:
    origin = ("generated" if generated else "imported") + ", hardened" * hardened
    return f"{kind}, {origin}, label {label!r}, public key {public.hex()}"


def _expect(step: str, actual: str, *allowed: str) -> None:
    if actual not in allowed:
        raise DeviationError(f"{step}: {' or '.join(allowed)}", actual)


class _Slot:
    """The scratch slot during one case. No request from here names another."""

    def __init__(self, subject: Subject, name: str) -> None:
        assert subject.device and subject.scratch_slot is not None
        self.device: Conversation = subject.device
        self.number = subject.scratch_slot
        self.key = {"slot": self.number}
        self.inputs: dict[str, bytes] = {}
        self._generator = subject.generator(f"store {name}")
        self._message_size = min(16, self.device.max_chunk, subject.longest("ed448_sign") or 16)
        self._may_hold_a_key = False
        self.public = b""  # as the device last described it

    def draw(self, name: str, size: int) -> bytes:
        """Return test data, which a failure will show."""
        return self.inputs.setdefault(name, self._generator.randbytes(size))

    def ask(self, body: str, **request: Any) -> str:
        try:
            reply = self.device.request(body, **request)
        except RefusedError as error:
            return f"error {error.code}"
        if body != "slot":
            return describe(reply)
        slot, self.public = reply.slot, bytes(reply.slot.public_key)
        if not slot.type and not slot.label and not self.public:
            return _EMPTY
        kind = messages.enum_name("KeyType", slot.type)
        return _summary(kind, slot.label, slot.generated, slot.hardened, self.public)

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
        right = _summary(algorithm.wire_type, label, generated, self.device.hardened, public)
        _expect(step, actual, right)
        _expect(f"describe_slot after {step}", self.describe(), right)
        return right

    def use(self, algorithm: Algorithm, secret: bytes | None) -> None:
        """Check the key against its public key, and against its secret if the host has that."""
        public = self.public
        _expect("its public key", self.public_key(algorithm), f"public_key {public.hex()}")
        if algorithm.purpose is Purpose.AGREEMENT:
            ours = REFERENCE.exchanger(algorithm, self.draw("peer", algorithm.key_size))
            request = {algorithm.wire_request: {"key": self.key, "peer": ours.public()}}
            right = f"shared_secret {ours.exchange(public).hex()}"
            _expect("exchange", self.ask("shared_secret", **request), right)
            return
        message = self.draw("message", self._message_size)
        signature = self.device.slot_signer(self.number).sign(message)
        if secret is not None:
            _expect("sign", signature.hex(), REFERENCE.signer(secret).sign(message).hex())
        elif REFERENCE.verifier(public).verify(signature, message) is not Verdict.VALID:
            raise DeviationError(f"sign: a signature by {public.hex()}", signature.hex())

    def refuses_use(self, algorithm: Algorithm, step: str, error: str) -> None:
        if not self.device.offers(algorithm.capability):
            return
        _expect(f"{algorithm} public key {step}", self.public_key(algorithm), error)
        if algorithm.purpose is Purpose.SIGNING:
            _expect(f"load_signer {step}", self.ask("public_key", load_signer=self.key), error)
        else:
            request = {"key": self.key, "peer": self.draw("peer", algorithm.key_size)}
            actual = self.ask("shared_secret", **{algorithm.wire_request: request})
            _expect(f"exchange {step}", actual, error)

    def lend_to(self, script: Callable[[_Slot], None]) -> None:
        _expect("describe_slot at the start", self.describe(), _EMPTY)
        try:
            script(self)
            self._clear()
        except BaseException:  # also Ctrl-C, which may come during the deletion above
            try:
                self._clear()
            except (DeviceError, DeviationError):
                pass  # The first failure is the one to report.
            finally:
                if self._may_hold_a_key:
                    self._warn()
            raise

    def _clear(self) -> None:
        if self._may_hold_a_key and self.describe() != _EMPTY:
            _expect("delete_slot at the end", self.delete(), "done")
            _expect("describe_slot after delete_slot", self.describe(), _EMPTY)
        self._may_hold_a_key = False

    def _warn(self) -> None:
        command = f"gold448 device delete slot:{self.number} {self.device.spec.option}"
        text = f"slot {self.number} may still hold a test key; to remove it, run: {command}"
        warnings.warn(text, RuntimeWarning, stacklevel=1)


def _is_empty(slot: _Slot) -> None:
    _expect("describe_slot", slot.describe(), _EMPTY)
    for algorithm in _STORABLE:
        slot.refuses_use(algorithm, "of an empty slot", "error SLOT_EMPTY")
    _expect("delete_slot of an empty slot", slot.delete(), "error SLOT_EMPTY")
    state = slot.device.request("store", describe_store={}).store
    _expect("describe_store", messages.enum_name("StoreState", state), "STORE_STATE_READY")


def _unfit_keys(algorithm: Algorithm, slot: _Slot) -> None:
    secret = slot.draw("secret", algorithm.key_size)
    _expect("a short secret", slot.store(algorithm, secret=secret[:-1]), "error LENGTH")
    _expect("no secret", slot.store(algorithm), "error UNSUPPORTED")
    actual = slot.store(algorithm, _LONGEST_LABEL + b"!", secret=secret)
    _expect("a label of 33 bytes", actual, "error LENGTH", "error MALFORMED")
    for other in ALGORITHMS:
        if not other.storable:
            actual = slot.store(other, secret=secret[: other.key_size])
            _expect(f"an {other} key", actual, "error UNSUPPORTED")
    _expect("describe_slot after the refusals", slot.describe(), _EMPTY)


def _import(algorithm: Algorithm, slot: _Slot) -> None:
    secret = slot.draw("secret", algorithm.key_size)
    slot.put(algorithm, _LONGEST_LABEL, secret=secret)
    slot.use(algorithm, secret)
    for other in _STORABLE:
        if other is not algorithm:
            slot.refuses_use(other, f"with an {algorithm} key", "error KEY_TYPE")


def _generation(algorithm: Algorithm, slot: _Slot) -> None:
    entropy = slot.draw("entropy", _ENTROPY_SIZE)
    first = slot.put(algorithm, entropy=entropy)
    slot.use(algorithm, None)
    # A key that depends only on the host's entropy is known to whoever watched the link.
    if slot.put(algorithm, entropy=entropy, replace=True) == first:
        raise DeviationError("another key from the same entropy", "the same key again")


def _replacement(old: Algorithm, new: Algorithm, slot: _Slot) -> None:
    held = slot.put(old, secret=slot.draw("first", old.key_size))
    secret = slot.draw("second", new.key_size)
    _expect("store_key without replace", slot.store(new, secret=secret), "error SLOT_OCCUPIED")
    actual = slot.store(new, secret=secret[:-1], replace=True)
    _expect("a short secret with replace", actual, "error LENGTH")
    _expect("describe_slot after the refusals", slot.describe(), held)
    slot.put(new, b"", secret=secret, replace=True)  # Nothing of the old label may remain.
    slot.use(new, secret)


def _deletion(algorithm: Algorithm, slot: _Slot) -> None:
    slot.put(algorithm, secret=slot.draw("secret", algorithm.key_size))
    _expect("delete_slot", slot.delete(), "done")
    _is_empty(slot)


def cases(subject: Subject) -> Iterator[Case | Skip]:
    if subject.device is None or not subject.offers("key_store"):
        yield Skip("all cases", "needs a device with a key store")
        return
    if subject.scratch_slot is None:
        yield Skip("all cases", "no empty slot was lent with --scratch-slot")
        return

    def case(name: str, script: Callable[[_Slot], None], *needs: str) -> Case:
        slot = _Slot(subject, name)
        return scripted(name, slot.inputs, partial(slot.lend_to, script), needs)

    offered = [each for each in _STORABLE if subject.offers(each.capability)] or _STORABLE
    first, last = offered[0], offered[-1]
    yield case("an empty slot", _is_empty)
    yield case("keys that do not fit", partial(_unfit_keys, first), first.capability)
    for each in _STORABLE:
        yield case(f"{each.id}: import and use", partial(_import, each), each.capability)
        needs = each.capability, "key_generation"
        yield case(f"{each.id}: generation and use", partial(_generation, each), *needs)
    yield case("replacement", partial(_replacement, first, last), first.capability)
    yield case("deletion", partial(_deletion, first), first.capability)
