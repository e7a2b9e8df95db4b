"""Importing, generating, using, replacing and deleting a key."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from gold448.algorithms import ALGORITHMS, Algorithm
from gold448.conformance.cases import Case, DeviationError, Subject
from gold448.conformance.suites.store.scratch import EMPTY, Slot, expect, offered
from gold448.link import messages

_LONGEST_LABEL = "gold448 conform \u2013 test key \u00b10".encode()  # 32 bytes
_ENTROPY_SIZE = 32


def _is_empty(slot: Slot) -> None:
    expect("describe_slot", slot.describe(), EMPTY)
    for algorithm in ALGORITHMS:
        slot.refuses_use(algorithm, "of an empty slot", "error SLOT_EMPTY")
    expect("delete_slot of an empty slot", slot.delete(), "error SLOT_EMPTY")
    state = slot.device.request("store", describe_store={}).store
    expect("describe_store", messages.enum_name("StoreState", state), "STORE_STATE_READY")


def _unfit_keys(algorithm: Algorithm, slot: Slot) -> None:
    expect("no secret", slot.store(algorithm), "error UNSUPPORTED")
    actual = slot.store(algorithm, _LONGEST_LABEL + b"!", secret=slot.secret(algorithm))
    expect("a label of 33 bytes", actual, "error LENGTH", "error MALFORMED")
    for each in ALGORITHMS:
        secret = slot.secret(each)
        if slot.device.offers(each.capability):
            expect(f"a short {each} secret", slot.store(each, secret=secret[:-1]), "error LENGTH")
            actual = slot.store(each, secret=secret + b"!")
            expect(f"a long {each} secret", actual, "error LENGTH", "error MALFORMED")
        else:
            expect(f"an {each} key", slot.store(each, secret=secret), "error UNSUPPORTED")
    expect("describe_slot after the refusals", slot.describe(), EMPTY)


def _import(algorithm: Algorithm, slot: Slot) -> None:
    secret = slot.secret(algorithm)
    slot.put(algorithm, _LONGEST_LABEL, secret=secret)
    slot.use(algorithm, secret)
    for other in ALGORITHMS:
        if other is not algorithm:
            slot.refuses_use(other, f"with an {algorithm} key", "error KEY_TYPE")


def _generation(algorithm: Algorithm, slot: Slot) -> None:
    entropy = slot.draw("entropy", _ENTROPY_SIZE)
    first = slot.put(algorithm, entropy=entropy)
    slot.use(algorithm, None)
    # A key that depends only on the host's entropy is known to whoever watched the link.
    if slot.put(algorithm, entropy=entropy, replace=True) == first:
        raise DeviationError("another key from the same entropy", "the same key again")


def _replacement(old: Algorithm, new: Algorithm, slot: Slot) -> None:
    held = slot.put(old, secret=slot.draw("first", old.key_size))
    secret = slot.draw("second", new.key_size)
    expect("store_key without replace", slot.store(new, secret=secret), "error SLOT_OCCUPIED")
    actual = slot.store(new, secret=secret[:-1], replace=True)
    expect("a short secret with replace", actual, "error LENGTH")
    expect("describe_slot after the refusals", slot.describe(), held)
    slot.put(new, b"", secret=secret, replace=True)  # Nothing of the old label may remain.
    slot.use(new, secret)


def _deletion(algorithm: Algorithm, slot: Slot) -> None:
    slot.put(algorithm, secret=slot.secret(algorithm))
    expect("delete_slot", slot.delete(), "done")
    _is_empty(slot)


def cases(subject: Subject) -> Iterator[Case]:
    case = partial(Slot.case, subject)
    first, last = offered(subject)[0], offered(subject)[-1]
    yield case("an empty slot", _is_empty)
    yield case("keys that do not fit", partial(_unfit_keys, first), first.capability)
    for each in ALGORITHMS:
        yield case(f"{each.id}: import and use", partial(_import, each), each.capability)
        needs = each.capability, "key_generation"
        yield case(f"{each.id}: generation and use", partial(_generation, each), *needs)
    yield case("replacement", partial(_replacement, first, last), first.capability)
    yield case("deletion", partial(_deletion, first), first.capability)
