"""Today's code opens the key store and the key files that a release wrote."""

import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import ed448

import gold448
from release import record, stored
from release.installation import TODAY
from support import store_format
from support.store_host import has_trace_of

SIGNATURES = {
    "plain": {},
    "context": {"context": stored.CONTEXT.encode()},
    "prehash": {"prehash": True},
}


def unpacked(name):
    """A fixture that makes a record's files in the current folder, and gives its keys."""

    @pytest.fixture
    def keys(commit, tmp_path, monkeypatch):
        kept = record.read_stored(commit, name)
        stored.unpack(kept["files"], tmp_path)
        monkeypatch.chdir(tmp_path)
        return kept["keys"]

    return keys


slots = unpacked("store.json")
keys = unpacked("key-files.json")


def use(key):
    """A key's signature or shared secret, in hex, as the record has them."""
    if isinstance(key, gold448.Ed448PrivateKey):
        return key.sign(stored.MESSAGE).hex()
    return key.exchange(gold448.load_private_key(Path("peer").read_bytes()).public_key()).hex()


def results(spec, slots, **options):
    with gold448.connect(spec, **options) as device:
        return {slot: use(device.key(slot)) for slot in slots}


@pytest.fixture(params=["stm32f407", "nucleo-f411re"])
def sim(request):
    return f"sim:board={request.param},store=store"


@pytest.fixture
def usable(slots, sim):
    """The recorded keys that this board can use: the F411 has no hardened mode."""
    return [key for key in slots if "f407" in sim or not key["hardened"]]


def recorded(keys):
    return {key["slot"]: key["result"] for key in keys}


def test_the_store_lists_the_same_keys(slots):
    listed = json.loads(TODAY.gold448("device keys --json --device sim:store=store"))
    for today, then in zip(listed, slots, strict=True):
        del then["result"]
        assert today.items() >= then.items()


def test_every_stored_key_gives_the_same_result_and_the_file_is_untouched(usable, sim):
    before = Path("store").read_bytes()
    assert results(sim, recorded(usable)) == recorded(usable)
    assert Path("store").read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("profile", ["fast", "compact"])
def test_the_other_profiles_give_them_too(slots, profile):
    assert results(f"sim:store=store,profile={profile}", recorded(slots)) == recorded(slots)


def test_the_store_can_be_changed(usable, sim):
    new = ed448.Ed448PrivateKey.generate()
    with gold448.connect(sim) as device:
        device.import_key(4, new)
        device.import_key(1, new, replace=True)
        device.delete_key(0)
    expected = recorded(usable) | dict.fromkeys([1, 4], new.sign(stored.MESSAGE).hex())
    del expected[0]
    assert results(sim, expected) == expected


def test_a_pin_can_be_set(usable, sim, cheap_scrypt):
    before = store_format.read(Path("store").read_bytes()[32:])
    with gold448.connect(sim) as device:
        for slot in before.keys.keys() - recorded(usable).keys():
            device.delete_key(slot)  # Sealing would have to derive its public key.
        device.set_pin("a new PIN")
    flash = Path("store").read_bytes()
    assert not any(has_trace_of(flash, key.secret) for key in before.keys.values())
    assert results(sim, recorded(usable), pin="a new PIN") == recorded(usable)


@pytest.mark.parametrize("kind", ["ed448", "x448"])
def test_plain_key_files(keys, kind):
    private, public = ([*Path().glob(f"{kind}.{half}.*")] for half in ("private", "public"))
    assert private and public
    found = {path: gold448.load_private_key(path.read_bytes()).public_key() for path in private}
    found |= {path: gold448.load_public_key(path.read_bytes(), private=False) for path in public}
    for path, key in found.items():
        assert key.public_bytes_raw().hex() == keys[kind]["public_key"], path


def test_encrypted_key_files_with_their_password_files(keys):
    paths = [*Path().glob("*.encrypted*.*")]
    assert paths
    for path in paths:
        kind, password, _ = path.name.split(".")
        shown = json.loads(
            TODAY.gold448(f"pubkey {path} --password-file password.{password} --json")
        )
        assert shown.items() >= keys[kind].items(), path


@pytest.mark.parametrize("mode", SIGNATURES)
def test_signatures(keys, mode):
    signature = Path(f"signature.{mode}").read_bytes()
    key = gold448.load_private_key(Path("ed448.private.pem").read_bytes())
    key.public_key().verify(signature, stored.MESSAGE, **SIGNATURES[mode])
    assert key.sign(stored.MESSAGE, **SIGNATURES[mode]) == signature
