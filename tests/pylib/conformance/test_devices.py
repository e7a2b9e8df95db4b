"""The runner on devices that lack capabilities or get lost, and on QEMU."""

import contextlib
import dataclasses

import pytest

from gold448.conformance import runner
from gold448.conformance.rawlink import RawLink
from gold448.device.conversation import Conversation
from support import qemu


@pytest.fixture
def device():
    with contextlib.closing(Conversation.open("sim")) as opened:
        yield opened


def offer(device, capabilities):
    device.info = dataclasses.replace(device.info, capabilities=frozenset(capabilities))


def test_a_missing_capability_is_a_skip(device):
    offer(device, {"x448"})
    report = runner.run(device, runner.Plan(1, "quick"))
    assert report.ok
    assert all(suite.skips for suite in report.suites)


def test_a_choice_is_noted_unless_the_device_claims_to_be_strict(device):
    plan = runner.Plan(1, suites=["edges"], case="ed448 verify: A of order 4")
    assert runner.run(device, plan).suites[0].notes == []
    offer(device, {"ed448_verify"})
    assert runner.run(device, plan).suites[0].notes == [(plan.case, "invalid")]


@pytest.mark.parametrize("suite", ["kernels", "rfc", "protocol", "random", "timing"])
def test_a_lost_device_is_no_pass(device, monkeypatch, suite):
    def unplugged(_data):
        raise OSError("unplugged")

    def unplug(*_):
        monkeypatch.setattr(device.channel.port, "write", unplugged)

    report = runner.run(device, runner.Plan(1, "quick", [suite]), unplug)
    assert not report.ok
    assert suite in report.aborted
    assert len(report.suites[0].failures) == 1


def test_a_stray_byte_fails_no_raw_request(device):
    wire, line = RawLink(device), device.channel.port.machine.wire
    for _ in range(2):
        line.to_board.append(0xFF)
        assert wire.is_alive()
    assert wire.send(b"\0\x02x\0", damaged=True) == "error DAMAGED_FRAME"
    assert wire.call(hello={}) == "info"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("profile", "hardened"), [("fast", False), ("fast", True), ("compact", False)]
)
def test_the_other_profiles_pass(profile, hardened):
    """tests/cli runs the default, small-cache, in both modes."""
    suites = ["rfc", "random"] if hardened else ()
    with contextlib.closing(
        Conversation.open(f"sim:profile={profile}", hardened=hardened)
    ) as device:
        report = runner.run(device, runner.Plan(1, "quick", suites))
    assert report.ok, report


@pytest.mark.slow
def test_qemu_passes():
    with qemu.serve() as path, contextlib.closing(Conversation.open(path)) as device:
        report = runner.run(device, runner.Plan(1, "quick"))
    assert report.ok, report
    assert {suite.name for suite in report.suites if suite.skips} <= {"acvp", "timing"}
