"""Damage to one copy of anything costs nothing, and to both copies of a record only its key."""

import itertools
import random
from dataclasses import replace

import pytest

from support.boards import STM32
from support.campaigns import sampled
from support.numbers import flipped
from support.store_format import HEADER, LOG, MARKS, PASS, PIN, RECORDS, SECTOR, TRY, Store
from support.store_host import (
    NEW,
    NEW_PIN,
    OLD,
    OLD_PIN,
    SMALL,
    WRONG_PIN,
    StoreHost,
    overwritten,
    planted,
    publics,
    put,
    set_pin,
    use,
)

KEYS = {0: OLD, 7: SMALL}
SEALED = Store(KEYS, OLD_PIN, TRY * 2 + PASS + TRY * 3)
PLAIN = Store(KEYS)


def mark(number):
    return slice(LOG.start + 4 * number, LOG.start + 4 * number + 4)


PARTS = {"header": HEADER, "PIN": PIN, "record": RECORDS[0], "empty slot": RECORDS[1]}
PARTS |= {"pass": mark(2), "last try": mark(5), "next mark": mark(6), "log's end": mark(MARKS - 1)}
HARMS = {
    "a flip": lambda data, rng: flipped(data, rng.randrange(8 * len(data))),
    "zeros": lambda data, rng: bytes(len(data)),
    "ones": lambda data, rng: b"\xff" * len(data),
    "junk": lambda data, rng: rng.randbytes(len(data)),
    "inverted": lambda data, rng: bytes(byte ^ 0xFF for byte in data),
}


def damaged(store, part, harm, halves):
    flash, place = store.flash(), PARTS[part]
    data = HARMS[harm](flash[place], random.Random(f"{part} {halves}"))
    return overwritten(flash, place, data, halves)


def check_one_copy(host, store, part, harm, half):
    flash, case = damaged(store, part, harm, [half]), (part, harm, half)
    failures = store.failures if store.pin else None
    host.boot(store.flash()).machine.flash.restore(flash)
    for restarted in False, True:
        if restarted:
            host.boot(flash)
        assert (host.state(), host.failures()) == ("READY", failures), case
        if restarted and PARTS[part].start < LOG.start:
            healed = host.stored(store.pin)
            assert (healed.keys, healed.pin, healed.failures) == (KEYS, store.pin, store.failures)
            continue
        if store.pin:
            assert host.tell(**use(0, OLD)) == "PIN_NEEDED", case
            assert host.unlock(WRONG_PIN.key) == "PIN_WRONG", case
            assert host.failures() == failures + 1, case
            assert host.unlock(store.pin.key) == "done", case
        assert host.listing([0, 1, 7]) == publics(KEYS), case


@pytest.mark.parametrize(
    ("part", "harm", "half"),
    [("header", "zeros", 0), ("PIN", "ones", 0), ("record", "a flip", 0), ("last try", "ones", 0)],
)
def test_some_damage_to_one_copy(host, part, harm, half):
    check_one_copy(host, SEALED, part, harm, half)


@pytest.mark.slow
@pytest.mark.parametrize("board", sampled(STM32, STM32[1]))
@pytest.mark.parametrize("part", PARTS)
def test_any_damage_to_one_copy(board, part):
    host = StoreHost(board)
    stores = [SEALED, PLAIN] if PARTS[part].start < LOG.start else [SEALED]
    for store, harm, half in itertools.product(stores, HARMS, [0, 1]):
        check_one_copy(host, store, part, harm, half)


@pytest.mark.parametrize("half", [0, 1])
def test_losing_a_whole_half_costs_nothing(host, half):
    host.boot(overwritten(SEALED.flash(), HEADER, random.Random(0).randbytes(SECTOR // 2), [half]))
    assert host.stored(OLD_PIN) == replace(SEALED, log=TRY * 3, generation=2)


def test_junk_in_the_spare_sector_is_erased(host):
    host.boot(SEALED.sector() + random.Random(0).randbytes(SECTOR))
    assert host.stored(OLD_PIN) == SEALED


def test_a_try_wins_over_a_pass_in_its_other_copy(host):
    for half in 0, 1:
        assert host.boot(overwritten(SEALED.flash(), mark(5), PASS, [half])).failures() == 3


@pytest.mark.parametrize("store", [PLAIN, SEALED], ids=["plain", "sealed"])
@pytest.mark.parametrize(
    ("cure", "after"),
    [({"delete_slot": 0}, {7: SMALL}), (put(0, NEW, replace=True), {0: NEW, 7: SMALL})],
    ids=["delete", "replace"],
)
def test_both_copies_of_a_record_cost_only_its_key(main_host, store, cure, after):
    host = main_host.boot(damaged(store, "record", "junk", [0, 1]))
    assert (host.state(), host.failures()) == ("DAMAGED", store.pin and 3)
    assert not store.pin or host.unlock(store.pin.key) == "done"
    assert host.listing() == {0: "STORE_DAMAGED", 7: SMALL.public_key}
    assert (host.tell(**put(0, NEW)), host.tell(**put(1, SMALL))) == ("SLOT_OCCUPIED", "slot")
    assert host.tell(delete_slot=1) == "done"
    assert host.tell(**use(0, OLD)) == "STORE_DAMAGED"
    assert host.tell(**cure) in ("slot", "done")
    assert host.stored(store.pin).keys == after


def test_a_lost_record_does_not_stop_a_full_log_being_compacted(host):
    full = replace(SEALED, log=PASS * (MARKS - 3) + TRY * 3)
    host.boot(damaged(full, "record", "zeros", [0, 1]))
    assert (host.unlock(WRONG_PIN.key), host.failures()) == ("PIN_WRONG", 4)
    assert host.unlock(OLD_PIN.key) == "done"
    assert host.listing([0, 7]) == {0: "STORE_DAMAGED", 7: SMALL.public_key}
    assert host.tell(**set_pin(NEW_PIN)) == "STORE_DAMAGED"


@pytest.mark.parametrize("harm", ["a flip", "zeros"])
def test_both_copies_of_the_pin_refuse_everything_but_erasing(host, harm):
    with host.recording() as steps:
        assert host.boot(damaged(SEALED, "PIN", harm, [0, 1])).state() == "DAMAGED"
        for request in (
            use(0, OLD),
            put(1, NEW),
            {"delete_slot": 0},
            host.unlocking(OLD_PIN.key),
            set_pin(NEW_PIN),
            {"remove_pin": {}},
        ):
            assert host.tell(**request) == "STORE_DAMAGED"
    assert steps == []
    assert (host.tell(erase_store={}), host.stored()) == ("done", None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "bug"),
    [
        ("PIN", ("sectors.c", r"sector_read\(cell, count, sector, sector_half\(\) \+ at\);", "")),
        ("header", ("locate.c", r" && !read_header\(&header, sector, sector_half\(\)\)", "")),
        ("last try", ("tries.c", r" \|\| upper == MARK_TRY", "")),
    ],
)
def test_ignoring_a_mirror_is_caught(tmp_path, part, bug):
    host = StoreHost(STM32[0], planted(tmp_path, *bug))
    with pytest.raises(AssertionError):
        check_one_copy(host, SEALED, part, "ones", 0)
