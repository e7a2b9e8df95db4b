"""A store in format 1 is used where it is, and migrated whole by its first change."""

from dataclasses import replace

import pytest

from support.numbers import flipped
from support.store_format import BLANK, GENERATED, HARDENED, SECTOR, Key, Store
from support.store_host import (
    NEW,
    NEW_PIN,
    OLD,
    OTHER,
    SMALL,
    erases,
    overwritten,
    publics,
    put,
    set_pin,
    use,
)

KEYS = {0: OLD, 7: OTHER}
STORE = Store(KEYS, generation=5, version=1)
CONFIRMATION = slice(816, 820)


@pytest.mark.parametrize("sector", [0, 1])
def test_use_and_refused_changes_write_nothing(host, sector):
    with host.recording() as steps:
        host.open(STORE, sector)
        assert (host.state(), host.failures(), host.listing()) == ("READY", None, publics(KEYS))
        for slot, key in KEYS.items():
            assert host.ask(**use(slot, key)).public_key == key.public_key
        for request, error in [
            (put(0, NEW), "SLOT_OCCUPIED"),
            (put(8, NEW), "NO_SUCH_SLOT"),
            (put(1, NEW, type=OTHER.type), "LENGTH"),
            (put(1, NEW, type=SMALL.type), "LENGTH"),
            (put(1, NEW, type=4), "UNSUPPORTED"),
            ({"delete_slot": 1}, "SLOT_EMPTY"),
            ({"delete_slot": 8}, "NO_SUCH_SLOT"),
            ({"describe_slot": 2**32 - 1}, "NO_SUCH_SLOT"),
            (use(1, OLD), "SLOT_EMPTY"),
            (use(0, OTHER), "KEY_TYPE"),
            (set_pin(replace(NEW_PIN, salt=b"short")), "LENGTH"),
            ({"remove_pin": {}}, "STATE"),
            (host.unlocking(NEW_PIN.key), "STATE"),
        ]:
            assert host.tell(**request) == error
    assert steps == []


FULL = {slot: Key(bytes([slot]) * (56 + slot % 2), b"%d" % slot, slot % 2) for slot in range(7)}


@pytest.mark.parametrize(
    ("change", "after"),
    [
        (put(7, SMALL), FULL | {7: SMALL}),
        (put(0, NEW, replace=True), FULL | {0: NEW}),
        ({"delete_slot": 6}, {slot: FULL[slot] for slot in range(6)}),
        (set_pin(NEW_PIN), FULL),
    ],
    ids=["add", "replace", "delete", "set a PIN"],
)
def test_the_first_change_migrates_every_key(host, change, after):
    host.open(replace(STORE, keys=FULL), sector=1)
    with host.recording() as steps:
        assert host.tell(**change) in ("slot", "done")
    found = host.stored(NEW_PIN)
    assert (found.version, found.generation, found.keys) == (2, 6, after)
    assert bool(found.pin) == ("set_pin" in change)
    assert erases(steps) == [0, 1]


def test_migration_keeps_the_hardened_flag(host):
    key = replace(OLD, flags=GENERATED | HARDENED)
    assert host.open(replace(STORE, keys={0: key, 7: OTHER})).tell(delete_slot=7) == "done"
    assert host.stored() == Store({0: key}, generation=6)


@pytest.mark.parametrize(
    ("confirmation", "wins"),
    [(b"\xff" * 4, OLD), (b"\xff\xfe\xff\xff", NEW)],
    ids=["none", "begun"],
)
def test_of_two_whole_copies_the_newer_needs_its_confirmation(host, confirmation, wins):
    old, new = STORE.sector(), Store({0: NEW}, generation=6, version=1).sector()
    new = overwritten(new, CONFIRMATION, confirmation, halves=[0])
    for flash in old + new, new + old:
        assert host.boot(flash).listing([0]) == {0: wins.public_key}
        assert BLANK in (host.flash[:SECTOR], host.flash[SECTOR:])


def test_a_flipped_bit_anywhere_in_a_record_disables_only_that_slot(main_host):
    host = main_host.open(STORE)
    for at in range(16, 116):
        host.machine.flash.restore(
            flipped(STORE.sector()[:116], 8 * at + at % 8) + STORE.flash()[116:]
        )
        assert host.tell(**use(0, OLD)) == "STORE_DAMAGED"
    assert host.listing() == {0: "STORE_DAMAGED", 7: OTHER.public_key}


@pytest.mark.parametrize("giving_up", [{"delete_slot": 0}, put(0, NEW, replace=True)])
def test_a_damaged_store_is_migrated_only_by_giving_up_a_damaged_key(host, giving_up):
    flash = replace(STORE, keys=KEYS | {3: NEW}).flash()
    for key in OLD, NEW:
        flash = flash.replace(key.secret, bytes(57))
    host.boot(flash)
    for request in put(5, NEW), {"delete_slot": 7}, set_pin(NEW_PIN):
        assert host.tell(**request) == "STORE_DAMAGED"
    assert host.flash == flash
    assert host.tell(**giving_up) in ("done", "slot")
    replaced = {0: NEW.public_key} if "store_key" in giving_up else {}
    assert host.boot().listing() == replaced | {3: "STORE_DAMAGED", 7: OTHER.public_key}
    assert (host.tell(delete_slot=3), host.tell(**set_pin(NEW_PIN))) == ("done", "done")
