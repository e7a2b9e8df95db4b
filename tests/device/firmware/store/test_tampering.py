"""A sealed store that someone has rewritten, in both copies and with the checksums repaired."""

import pytest

from support.store_format import PIN, RECORDS, SEALED, TOUCH, Key, Store, checksummed
from support.store_host import (
    NEW,
    NEW_PIN,
    OLD,
    OLD_PIN,
    SMALL,
    overwritten,
    put,
    set_pin,
    use,
)

GUARDED = Key(OLD.secret, OLD.label, TOUCH)
STORE = Store({0: GUARDED, 1: NEW, 7: SMALL}, OLD_PIN)
FLASH = STORE.flash()


def changed(cell, at, bits=1):
    return checksummed(cell[:at] + bytes([cell[at] ^ bits]) + cell[at + 1 : -4])


RECORD = FLASH[RECORDS[0]]
FORGERIES = {
    "another type": changed(RECORD, 1, 3),
    "no touch": changed(RECORD, 2, TOUCH),
    "not sealed": changed(RECORD, 2, SEALED),
    "another slot's record": FLASH[RECORDS[1]],
    "another slot's record, renumbered": changed(FLASH[RECORDS[1]], 0),
    "a plain record": NEW.record(0),
    "sealed under another PIN": GUARDED.record(0, NEW_PIN.store_key),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_record_is_refused_alone(main_host, name):
    host = main_host.boot(overwritten(FLASH, RECORDS[0], FORGERIES[name]))
    assert host.unlock(OLD_PIN.key) == "done"
    assert host.listing([0, 7]) == {0: "STORE_DAMAGED", 7: SMALL.public_key}
    assert host.tell(**use(0, OLD)) == host.tell(x448_public={"slot": 0}) == "STORE_DAMAGED"
    assert host.tell(**put(0, SMALL, replace=True)) == "slot"


def test_every_byte_of_a_record_is_authenticated(main_host):
    host = main_host.open(STORE)
    for at in range(len(RECORD) - 4):
        host.machine.flash.restore(overwritten(FLASH, RECORDS[0], changed(RECORD, at, 1 << at % 8)))
        assert host.tell(**use(0, OLD)) == "STORE_DAMAGED", at
    host.machine.flash.restore(FLASH)
    assert host.tell(**use(0, OLD)) == "TOUCH_NEEDED"


@pytest.mark.parametrize("change", [set_pin(NEW_PIN), {"remove_pin": {}}], ids=["change", "remove"])
@pytest.mark.parametrize("name", ["no touch", "a plain record"])
def test_rewriting_the_keys_does_not_adopt_a_forgery(main_host, name, change):
    host = main_host.boot(overwritten(FLASH, RECORDS[0], FORGERIES[name]))
    assert host.unlock(OLD_PIN.key) == "done"
    with host.recording() as steps:
        assert host.tell(**change) == "STORE_DAMAGED"
    assert steps == []


@pytest.mark.parametrize("at", [0, 16, 79], ids=["salt", "store key", "tag"])
def test_a_changed_pin_cell_opens_nothing(host, at):
    host.boot(overwritten(FLASH, PIN, changed(FLASH[PIN], at)))
    assert (host.unlock(OLD_PIN.key), host.tell(**use(1, NEW))) == ("PIN_WRONG", "PIN_NEEDED")


def test_ones_own_pin_or_none_gives_no_key(host):
    assert host.boot(overwritten(FLASH, PIN, NEW_PIN.cell())).unlock(NEW_PIN.key) == "done"
    assert host.tell(**use(1, NEW)) == "STORE_DAMAGED"
    assert host.boot(overwritten(FLASH, PIN, b"\xff" * 84)).tell(**use(1, NEW)) == "STORE_DAMAGED"
