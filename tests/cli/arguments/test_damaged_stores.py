"""What the command line says about a store that it cannot read, and whether its advice works."""

import json
import re
from pathlib import Path

import pytest

from support.store_format import HALF, PIN, RECORDS, SECTOR, Key, Store, checksummed
from support.token import RIGHT, stored_pin

SIM = "--device sim:store=flash"
KEYS = {0: Key(bytes(range(57))), 1: Key(bytes(range(100, 156)))}


@pytest.fixture
def load(run, cheap_scrypt):
    """Gives the file `flash` these contents, and returns all that it then holds."""
    run(f"convert ed {SIM} -o slot:0")
    Path("pin").write_text(RIGHT)
    header = flash()[: -2 * SECTOR]

    def load(contents):
        Path("flash").write_bytes(header + contents)
        return flash()

    return load


def flash():
    return Path("flash").read_bytes()


def flipped(store, part, *, checksum=False):
    """The store's flash with a bit flipped in both copies of a part, and perhaps a new checksum."""
    half = bytearray(store.sector()[:HALF])
    half[part.stop - 5] ^= 1
    if checksum:
        half[part] = checksummed(half[part][:-4])
    return 2 * bytes(half) + store.flash()[SECTOR:]


def listed(run, status=0):
    return [key["slot"] for key in json.loads(run(f"device keys {SIM} --json", status).stdout)]


def advised(stderr):
    return re.search(r"alone, run: gold448 (.*)", stderr)[1]


@pytest.mark.slow
@pytest.mark.parametrize("cure", ["advised", "keygen -o slot:1", "convert bob -o slot:1"])
@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (flipped(Store(KEYS), RECORDS[1]), "damaged in slot 1"),
        (Store(KEYS, version=1).flash().replace(KEYS[1].secret, bytes(56)), "damaged in slot 1"),
        (Store(KEYS | {1: Key(bytes(56), flags=0x10)}).flash(), "slot 1 that needs newer firmware"),
    ],
    ids=["damaged", "format 1", "newer"],
)
def test_one_unreadable_key_goes_alone_and_only_with_force(run, load, contents, cause, cure):
    before = load(contents)
    if cure == "advised":
        assert listed(run, 3) == [0]
        run(f"sign -k slot:0 m {SIM}")
        assert "1 key intact" in run(f"device erase {SIM}", 2).stderr
        assert "slot 0 holds a signing key" in run(f"sign -k slot:2 m {SIM}", 2).stderr
    refused = "device delete slot:1" if cure == "advised" else cure
    stderr = run(f"{refused} {SIM}", 3).stderr
    assert cause in stderr and flash() == before
    run(advised(stderr) if cure == "advised" else f"{cure} {SIM} --force")
    assert listed(run) == ([0] if cure == "advised" else [0, 1])


@pytest.mark.slow
def test_a_wrong_tag_is_traced_to_its_slot(run, load):
    load(flipped(Store(KEYS, stored_pin()), RECORDS[1], checksum=True))
    for line in (
        "derive -k slot:1 --peer bob.pub",
        "device pin change --new-pin-file pin",
        "device pin remove",
    ):
        stderr = run(f"{line} {SIM} --pin-file pin", 3).stderr
        assert "damaged in slot 1" in stderr and "slot 0 can still be used" in stderr
    run(f"{advised(stderr)} --pin-file pin")
    run(f"device pin remove {SIM} --pin-file pin")


@pytest.mark.slow
def test_where_only_erasing_helps_a_change_says_so(run, load):
    before = load(flipped(Store(KEYS, stored_pin()), PIN))
    for line in "keygen -o slot:2", "device delete slot:1 --force", "sign -k slot:0 m":
        stderr = run(f"{line} {SIM}", 3).stderr
        assert "device erase" in stderr and "device delete" not in stderr
    run(f"device info {SIM}")
    run(f"device erase {SIM}", 2)
    assert flash() == before
    run(f"device erase {SIM} --force")
    assert listed(run) == []


@pytest.mark.parametrize(
    ("contents", "text"),
    [(Store(KEYS, version=3).flash(), "newer firmware"), (b"U" * 2 * SECTOR, "other data")],
    ids=["newer", "foreign"],
)
def test_an_unreadable_store_is_reported_and_only_erased_on_request(run, load, contents, text):
    before = load(contents)
    for line in (
        "device keys",
        "sign -k slot:0 m",
        "keygen -o slot:2 --force",
        "device pin set --new-pin-file pin",
    ):
        assert text in run(f"{line} {SIM}", 3).stderr
    run(f"sign -k ed m {SIM}")
    assert text in run(f"device erase {SIM}", 2).stderr
    assert flash() == before
    run(f"device erase {SIM} --force")
    run(f"keygen -o slot:2 {SIM}")
