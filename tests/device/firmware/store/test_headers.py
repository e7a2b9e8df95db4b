"""Finding the store: headers with a flipped bit, later versions, and other data."""

import random
import zlib

import pytest

from support.numbers import flipped
from support.store_format import BLANK, HEADER, SECTOR, Store, header
from support.store_host import NEW, NEW_PIN, OLD, OTHER, overwritten, publics, put, set_pin

KEYS = {0: OLD, 7: OTHER}


def with_flip(sector, bit):
    return flipped(sector[HEADER], bit) + sector[HEADER.stop :]


def test_a_flipped_bit_in_format_1s_only_header_costs_no_key(main_host):
    host, good = main_host.boot(2 * BLANK), Store(KEYS, generation=5, version=1).sector()
    for bit in range(128):
        flash = with_flip(good, bit) + BLANK if bit % 2 else BLANK + with_flip(good, bit)
        host.machine.flash.restore(flash)
        assert host.state() == "READY", bit
        if bit % 32 == 3:
            assert host.boot().listing(KEYS) == publics(KEYS)
            assert host.flash == flash
            host.ask(delete_slot=7)
            assert host.stored() == Store({0: OLD}, generation=6)


@pytest.mark.parametrize("bit", [0, 32, 33, 64, 65, 95, 127])
def test_a_flipped_bit_hides_neither_the_version_nor_the_generation(main_host, bit):
    assert main_host.boot(with_flip(header(3, 1) + BLANK[16:], bit) + BLANK).state() == "NEWER"
    old = Store({0: OLD}, generation=1, version=1).sector()
    new = Store({0: NEW}, generation=2, version=1).sector()
    for flash in with_flip(old, bit) + new, old + with_flip(new, bit):
        assert main_host.boot(flash).listing([0]) == {0: NEW.public_key}


def test_valid_headers_differ_in_at_least_five_bits():
    """No two sets of up to two flips have one effect on the checksum, and no set has none."""

    def syndrome(flips):
        flips = flips.to_bytes(16, "little")
        return zlib.crc32(flips[:12]) ^ int.from_bytes(flips[12:], "little")

    patterns = {0, *(1 << a | 1 << b for a in range(128) for b in range(128))}
    assert len(set(map(syndrome, patterns))) == len(patterns)


FORMAT1 = Store(KEYS, version=1).sector()
UNUSABLE = {
    "format 1's record": (
        Store(KEYS | {1: NEW}, version=1).sector().replace(b"new", b"now")
        + Store({1: NEW}, generation=0, version=1).sector(),
        "DAMAGED",
    ),
    "format 1's header": (b"H" + FORMAT1[1:] + BLANK, "FOREIGN"),
    "both headers": (overwritten(Store(KEYS).flash(), HEADER, bytes(16)), "FOREIGN"),
    "newer": (Store(KEYS).sector() + Store({0: NEW}, generation=2, version=3).sector(), "NEWER"),
    "one word": (BLANK + BLANK[:-4] + bytes(4), "FOREIGN"),
    "leftovers": (random.Random(0).randbytes(2 * SECTOR), "FOREIGN"),
}


@pytest.mark.parametrize("name", UNUSABLE)
def test_an_unusable_store_is_kept_until_it_is_erased(host, name):
    flash, found = UNUSABLE[name]
    with host.recording() as steps:
        assert host.boot(flash).state() == found
        for request in put(5, NEW), put(0, NEW, replace=True), {"delete_slot": 0}, set_pin(NEW_PIN):
            assert host.tell(**request) == f"STORE_{found}"
    assert steps == []
    assert host.tell(erase_store={}) == "done"
    assert (host.state(), host.stored()) == ("READY", None)
