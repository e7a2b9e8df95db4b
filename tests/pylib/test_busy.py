"""A second job waits a little for a store or a port, and then gives up."""

import logging
import os

import pytest

import gold448
from gold448.link import busy
from support.privacy import is_owners_alone

pytestmark = pytest.mark.windows

KEY = gold448.Ed448PrivateKey.from_private_bytes(bytes(57))


class Clock:
    """Passes time only in sleeps, and does `meanwhile` once `after` seconds have gone."""

    def __init__(self, after=None, meanwhile=None):
        self.now, self.after, self.meanwhile = 0, after, meanwhile

    def monotonic(self):
        return self.now

    def sleep(self, _):
        self.now += 1
        if self.now == self.after:
            self.meanwhile()


@pytest.mark.parametrize("exists", [False, True], ids=["new", "existing"])
def test_the_second_connection_sees_what_the_first_stored(tmp_path, monkeypatch, caplog, exists):
    caplog.set_level(logging.INFO, "gold448.device")
    spec = f"sim:store={tmp_path / 'flash'}"
    with gold448.connect(spec) as first:
        if exists:
            first.import_key(0, KEY)
        monkeypatch.setattr(busy, "time", clock := Clock())
        with pytest.raises(gold448.DeviceError, match="is in use"):
            gold448.connect(spec)
        assert clock.now == 10
        monkeypatch.setattr(
            busy, "time", Clock(9, lambda: (first.import_key(1, KEY), first.close()))
        )
        with gold448.connect(spec) as second:
            stored = second.keys()
            assert [each.slot for each in stored] == [0, 1][not exists :]
    assert caplog.text.count("is in use; waiting up to 10 s") == 2
    assert os.listdir(tmp_path) == ["flash"] and is_owners_alone(tmp_path / "flash")


def test_a_store_that_is_never_written_leaves_nothing(tmp_path):
    gold448.connect(f"sim:store={tmp_path / 'flash'}").close()
    assert os.listdir(tmp_path) == []


def test_no_other_failure_is_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(busy, "time", clock := Clock())
    with pytest.raises(gold448.DeviceError, match="there is no port"):
        gold448.connect(str(tmp_path / "port"))
    assert clock.now == 0
