"""Format 2's changes: the bytes that each leaves, and the sectors that it erases."""

from dataclasses import replace

import pytest

from support.store_format import BLANK, PASS, RECORDS, TOUCH, TRY, Store, checksummed
from support.store_host import (
    NEW,
    NEW_PIN,
    OLD,
    OLD_PIN,
    OTHER,
    SMALL,
    erases,
    has_trace_of,
    overwritten,
    publics,
    put,
    set_pin,
    use,
)

KEYS = {0: OLD, 3: replace(SMALL, flags=TOUCH), 7: OTHER}
with_and_without_a_pin = pytest.mark.parametrize("pin", [None, OLD_PIN], ids=["plain", "sealed"])


def erased_by(host, request):
    with host.recording() as steps:
        assert host.tell(**request) in ("slot", "done")
    return erases(steps)


def test_the_first_key_erases_one_sector(host):
    assert erased_by(host.boot(2 * BLANK), put(0, OLD)) == [0]
    assert host.stored() == Store({0: OLD})


@with_and_without_a_pin
def test_new_keys_erase_nothing_and_are_the_models_bytes(host, pin):
    host.open(Store({}, pin))
    for slot, key in KEYS.items():
        assert erased_by(host, put(slot, key)) == []
    assert host.stored(pin) == Store(KEYS, pin, TRY + PASS if pin else b"")


@with_and_without_a_pin
def test_the_models_store_opens_and_start_up_writes_nothing(host, pin):
    with host.recording() as steps:
        host.boot(Store(KEYS, pin).flash(sector=1))
        assert (host.state(), host.listing()) == ("READY", publics(KEYS))
    assert steps == []
    assert not pin or host.unlock(pin.key) == "done"
    for slot, key in KEYS.items():
        assert host.ask(**use(slot, key)).public_key == key.public_key


@with_and_without_a_pin
def test_an_x25519_slot_agrees(host, pin):
    peer = replace(SMALL, secret=bytes(range(32)))
    assert host.open(Store({}, pin)).tell(**put(2, SMALL)) == "slot"
    reply = host.ask(x25519_exchange={"key": {"slot": 2}, "peer": peer.public_key})
    assert reply.shared_secret == peer.private_key.exchange(SMALL.private_key.public_key())
    assert host.tell(**use(2, OTHER)) == "KEY_TYPE"


@with_and_without_a_pin
@pytest.mark.parametrize(
    ("change", "after"),
    [({"delete_slot": 0}, {7: OTHER}), (put(0, NEW, replace=True), {0: NEW, 7: OTHER})],
    ids=["delete", "replace"],
)
def test_a_key_that_is_gone_leaves_the_flash(host, pin, change, after):
    as_stored = host.open(Store({0: OLD, 7: OTHER}, pin)).flash[RECORDS[0]][96:152]
    assert erased_by(host, change) == [1, 0]
    assert not has_trace_of(host.flash, as_stored)
    assert host.stored(pin) == Store(after, pin, generation=2)


def test_a_pin_is_set_changed_and_removed(host):
    host.open(Store(KEYS))
    store_keys = set()
    for pin in OLD_PIN, NEW_PIN:
        assert sorted(erased_by(host, set_pin(pin))) == [0, 1]
        found = host.stored(pin)
        assert (found.keys, found.pin.salt, found.log) == (KEYS, pin.salt, b"")
        store_keys.add(found.pin.store_key)
        for secret in pin.key, *store_keys, *(key.secret for key in KEYS.values()):
            assert not has_trace_of(host.flash, secret)
    assert len(store_keys) == 2
    assert erased_by(host, {"remove_pin": {}}) == [1, 0]
    assert host.stored() == Store(KEYS, generation=4)


def test_erasing_needs_no_pin_and_leaves_nothing(host):
    host.boot(Store(KEYS, OLD_PIN, TRY * 8).flash())
    assert erased_by(host, {"erase_store": {}}) == [1, 0, 1]
    assert (host.stored(), host.failures()) == (None, None)


@pytest.mark.parametrize(("kind", "flags"), [(0, 0), (4, 0), (1, 0x10), (2, 0x81)])
def test_a_record_that_is_not_understood_is_refused_alone_and_kept(main_host, kind, flags):
    record = checksummed(bytes([0, kind, flags]) + OLD.record(0)[3:-4])
    host = main_host.boot(overwritten(Store({1: SMALL}).flash(), RECORDS[0], record))
    for request in {"describe_slot": 0}, use(0, OLD), use(0, OTHER), set_pin(NEW_PIN):
        assert host.tell(**request) == "SLOT_NEWER"
    assert host.tell(**put(0, NEW)) == "SLOT_OCCUPIED"
    assert host.listing([1]) == {1: SMALL.public_key}
    assert host.tell(delete_slot=1) == "done"
    assert host.flash.count(record) == 2
    assert host.tell(delete_slot=0) == "done"
    assert host.stored() == Store(generation=3)
