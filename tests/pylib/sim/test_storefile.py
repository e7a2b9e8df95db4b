"""Several processes or connections meet at one store file, and no stored key is lost."""

import multiprocessing
import os
import resource

import pytest

import gold448

FORK = multiprocessing.get_context("fork")


def key(slot):
    return gold448.Ed448PrivateKey.from_private_bytes(bytes([slot]) * 57)


def slots(device):
    found = device.keys()
    assert all(k.public_key == key(k.slot).public_key().public_bytes_raw() for k in found)
    return [each.slot for each in found]


def in_children(jobs, *, together):
    children = [FORK.Process(target=job) for job in jobs]
    for child in children:
        child.start()
        if not together:
            child.join(120)
    for child in children:
        child.join(120)
        child.kill()
    assert [child.exitcode for child in children] == [0] * len(jobs)


@pytest.fixture
def spec(tmp_path):
    return f"sim:store={tmp_path}/flash"


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("first", [[], [0]], ids=["new", "existing"])
def test_the_children_of_one_connection_each_store_a_key(spec, first, together):
    with gold448.connect(spec) as device:
        for slot in first:
            device.import_key(slot, key(slot))
        jobs = [lambda slot=slot: device.import_key(slot, key(slot)) for slot in (1, 2, 3)]
        in_children(jobs, together=together)
        device.import_key(4, key(4))
    with gold448.connect(spec) as device:
        assert slots(device) == [*first, 1, 2, 3, 4]


def test_a_child_that_cannot_write_does_not_hold_up_the_others(spec):
    failed, done = FORK.Event(), FORK.Event()

    def without_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))
        with pytest.raises(gold448.DeviceError, match="cannot write"):
            device.import_key(1, key(1))
        failed.set()
        assert done.wait(60)

    def afterwards():
        assert failed.wait(60)
        device.import_key(2, key(2))
        done.set()

    with gold448.connect(spec) as device:
        device.import_key(0, key(0))
        in_children([without_room, afterwards], together=True)
        assert slots(device) == [0, 2]


def test_children_do_not_number_their_requests_alike():
    """On a shared port, one would take the other's reply for its own."""
    ids = FORK.SimpleQueue()
    with gold448.connect("sim") as device:
        in_children(
            [lambda: ids.put(device._device.request("info", hello={}).id)] * 2, together=False
        )
    assert ids.get() != ids.get()


def test_a_store_that_is_put_in_place_meanwhile_is_not_replaced(spec, tmp_path):
    with gold448.connect(spec) as late:
        with gold448.connect(f"{spec}-other") as early:
            early.import_key(0, key(0))
            os.rename(tmp_path / "flash-other", tmp_path / "flash")
            with pytest.raises(gold448.DeviceError, match="in use"):
                late.import_key(1, key(1))
        late.import_key(2, key(2))
        assert slots(late) == [0, 2]


def test_a_key_is_not_stored_in_a_file_that_has_gone(spec, tmp_path):
    with gold448.connect(spec) as device:
        device.import_key(0, key(0))
        os.unlink(tmp_path / "flash")
        with pytest.raises(gold448.DeviceError, match="deleted or replaced"):
            device.import_key(1, key(1))


def test_the_store_is_created_where_it_was_named(tmp_path, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path)
    with gold448.connect("sim:store=flash") as device:
        os.chdir("elsewhere")
        device.import_key(0, key(0))
        device.delete_key(0)
    assert (tmp_path / "flash").exists()
