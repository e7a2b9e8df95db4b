"""The store suite's cases for the button, on a sim whose button is pressed, held or left alone."""

import dataclasses
import re
from types import SimpleNamespace

import pytest

from gold448.conformance.suites.store import touch
from gold448.device.spec import parse
from gold448.link.channel import RefusedError

RUN = "--suite store --scratch-slot 3 --seed 1 --case"
WITHOUT, WITH = "'touch: no use without a press'", "'touch: one use for each press'"


@pytest.fixture
def finger(device, monkeypatch):
    """Sets what is done to the button, and what conform is told. Its pauses take no time."""

    def finger(real, told=None):
        machine.button.use(real)
        device.spec = parse(f"sim:button={told or real}")

    machine = device.channel.port.machine
    monkeypatch.setattr(touch, "time", SimpleNamespace(sleep=machine.idle))
    yield finger
    machine.button.use("none")


@pytest.mark.parametrize(("how", "case"), [("held", WITHOUT), ("press", WITHOUT), ("press", WITH)])
def test_it_passes(conform, device, finger, how, case):
    finger(how)
    assert "1 passed" in conform(f"{RUN} {case}", 0, device)


def test_nobody_is_asked_to_press(conform, device):
    assert "with its option button=press" in conform(f"{RUN} {WITH}", 1, device)


@pytest.mark.parametrize(
    ("real", "told", "case", "step"),
    [("press", "none", WITHOUT, "more requests"), ("none", "press", WITH, "Ed448 use after a")],
)
def test_a_button_that_is_misread_fails(conform, device, finger, real, told, case, step):
    finger(real, told)
    assert re.search(f"expected +{step}", conform(f"{RUN} {case}", 1, device))


def ignores_the_flag(real, body, **fields):
    if "store_key" in fields:
        fields["store_key"] = fields["store_key"] | {"require_touch": False}
    return real(body, **fields)


def only_shows_the_flag(real, body, **fields):
    reply = ignores_the_flag(real, body, **fields)
    if reply.HasField("slot") and reply.slot.type:
        reply.slot.require_touch = True
    return reply


def guards_the_public_key(real, body, **fields):
    if "x448_public" in fields:
        raise RefusedError("sim", "TOUCH_NEEDED")
    return real(body, **fields)


@pytest.mark.parametrize(
    ("bug", "step"),
    [
        (ignores_the_flag, "store_key with replace: KEY_TYPE_ED448, imported, needs a touch"),
        (only_shows_the_flag, "Ed448 use without a press"),
        (guards_the_public_key, "X448 public key without a press"),
    ],
)
def test_a_planted_bug_fails(conform, device, plant, bug, step):
    plant(device.channel, "call", bug)
    assert re.search(f"expected +{step}", conform(f"{RUN} {WITHOUT}", 1, device))
    assert not device.request("slot", describe_slot=3).slot.type


def test_so_does_a_press_that_lasts(conform, device, finger, plant):
    def remember(real, body, **fields):
        if "load_signer" not in fields:
            return real(body, **fields)
        granted[:] = granted or [real(body, **fields)]
        return granted[0]

    granted = []
    finger("press")
    plant(device.channel, "call", remember)
    assert "a second Ed448 use after one press" in conform(f"{RUN} {WITH}", 1, device)


def test_and_one_that_outlasts_a_hello(conform, device, finger, plant):
    finger("press")
    plant(device.channel, "hello", lambda *_, **__: None)
    device.info = dataclasses.replace(device.info, capabilities={"key_store", "touch", "x25519"})
    assert "use after a press and a hello" in conform(f"{RUN} {WITH}", 1, device)
