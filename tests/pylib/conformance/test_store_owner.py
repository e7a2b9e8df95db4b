"""The store suite on a board that is in use: its owner's keys, PIN and tries come to no harm."""

import re
from pathlib import Path

import pytest

from gold448.conformance import runner
from gold448.conformance.results import Outcome
from gold448.device.pin import Lock
from gold448.link.channel import RefusedError

RUN = "--suite store --scratch-slot 3 --seed 1"
PIN = "the owner's"
KEY = {"slot": 2, "type": "KEY_TYPE_X25519", "secret": bytes(range(32))}
WRITES = {"store_key", "delete_slot"}
WHOLE_STORE = {"set_pin", "remove_pin", "erase_store"}


def pin(device):
    return device.request("pin", describe_pin={}).pin


def names(requests):
    return [name for fields in requests for name in fields]


@pytest.fixture
def locked(device, cheap_scrypt, monkeypatch):
    """A device with a PIN, which is in the variable PIN, and no key."""
    Lock(device).set(PIN)
    device.channel.hello()
    monkeypatch.setenv("PIN", PIN)
    return device


@pytest.mark.slow
def test_with_the_pin_the_slot_is_tested_and_the_pin_is_not(conform, locked, record):
    before, requests = pin(locked), record()
    Path("pin").write_text(f"{PIN}\n")
    output = conform(f"{RUN} --pin-file pin", 0, locked)
    assert "11 passed, 0 failed, 9 skipped" in output and PIN not in output
    assert not WHOLE_STORE & {*names(requests)}
    assert not any("unlock" in each and "refused" in each for each in requests)
    assert (pin(locked).salt, pin(locked).tries_left) == (before.salt, 8)


@pytest.mark.slow
def test_the_other_suites_need_no_pin(conform, locked):
    before = pin(locked)
    conform("--suite protocol --suite store --seed 1", 0, locked)
    assert pin(locked) == before


@pytest.mark.parametrize(
    ("options", "message", "tries"),
    [
        (RUN, "give it with --pin-file or --pin-env", 8),
        (f"{RUN} --pin-env WRONG", "wrong PIN for sim; 7 tries are left", 7),
        (f"{RUN} --pin-env WRONG --case absent", "has no case", 8),
        (f"{RUN} --pin-env UNSET", "variable is not set", 8),
        ("--pin-env WRONG", "--pin-env is for the store suite, so it needs --scratch-slot", 8),
    ],
)
def test_without_it_nothing_runs(conform, locked, record, monkeypatch, options, message, tries):
    monkeypatch.setenv("WRONG", "a guess")
    requests = record()
    assert message in conform(f"{options} --device sim", 2, locked)
    assert not (WRITES | WHOLE_STORE) & {*names(requests)}
    assert pin(locked).tries_left == tries


def test_a_pin_for_a_store_without_one_is_a_usage_error(conform, device):
    assert "has no PIN; nothing was written" in conform(f"{RUN} --pin-env PATH", 2, device)


def test_a_device_that_later_refuses_the_pin_gets_no_second_try(conform, locked, plant):
    def forget(real, body, **fields):
        if "unlock" in fields:
            unlocks.append(fields)
            if len(unlocks) > 1:
                fields["unlock"] = fields["unlock"] | {"key": bytes(32)}
        reply = real(body, **fields)
        locked.channel.hello()
        return reply

    unlocks = []
    plant(locked.channel, "call", forget)
    output = conform(f"{RUN} --device sim --pin-env PIN", 1, locked)
    assert pin(locked).tries_left == 7
    assert re.search(r"replay .* --scratch-slot 3 --pin-env PIN ", output)


def test_ctrl_c_unlocks_again_to_remove_the_test_key(conform, locked, plant):
    def interrupt(real, body, **fields):
        if "load_signer" in fields:
            raise KeyboardInterrupt
        return real(body, **fields)

    plant(locked.channel, "call", interrupt)
    conform(f"{RUN} --device sim --pin-env PIN --case 'ed448: import and use'", 130, locked)
    assert not locked.request("slot", describe_slot=3).slot.type


def test_a_slot_that_cannot_be_read_counts_as_a_key(conform, device, plant):
    def damaged(real, body, **fields):
        if fields.get("describe_slot") == 7:
            raise RefusedError("sim", "STORE_DAMAGED")
        return real(body, **fields)

    plant(device.channel, "call", damaged)
    assert "only on a store with no key" in conform(f"{RUN} --case 'pin: none is set'", 1, device)


@pytest.mark.usefixtures("cheap_scrypt")
@pytest.mark.parametrize(
    "change", [lambda d: d.request("slot", store_key=KEY), lambda d: Lock(d).set(PIN)]
)
def test_what_the_owner_adds_after_the_listing_is_seen(device, record, change):
    """As a test of the user's own may, between pytest's collection and a case."""
    plan = runner.Plan(1, suites=["store"], case="pin: lockout and erasure", scratch_slot=3)
    (step,) = runner.prepare(device, plan)["store"]
    change(device)
    requests = record()
    assert step.judge().outcome is Outcome.FAILED
    assert {*names(requests)} <= {"describe_pin", "describe_slot"}


def test_a_key_that_appears_during_a_case_is_not_erased(device, plant):
    def add(real, body, **fields):
        reply = real(body, **fields)
        if "set_pin" in fields:
            real("slot", store_key=KEY)
        return reply

    plant(device.channel, "call", add)
    plan = runner.Plan(1, suites=["store"], case="pin: lockout and erasure", scratch_slot=3)
    with pytest.warns(RuntimeWarning, match="may still"):
        assert runner.run(device, plan).has_failures
    assert device.request("slot", describe_slot=2).slot.type
