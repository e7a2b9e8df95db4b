"""The runner on devices that lack capabilities or get lost, and on QEMU."""

import contextlib
import dataclasses
import json
import os

import pytest
from click.testing import CliRunner

import buildsys
from gold448.conformance import runner
from gold448.conformance.choices import LEVELS, Level
from gold448.conformance.rawlink import RawLink
from gold448.device import listing
from gold448.device.conversation import Conversation
from gold448.device.spec import parse
from gold448_cli.main import main
from support import qemu
from support.patching import patched_tree


def offer(device, capabilities):
    device.info = dataclasses.replace(device.info, capabilities=frozenset(capabilities))


@pytest.fixture
def few_cases(monkeypatch):
    """Leaves the quick level one case of each kind."""
    monkeypatch.setitem(LEVELS, "quick", Level(examples=1, operands=1, secrets=2, rounds=1))


@pytest.mark.usefixtures("few_cases")
@pytest.mark.parametrize(("offered", "lacked"), [("x448", "x25519"), ("x25519", "x448")])
def test_a_missing_capability_is_a_skip(device, offered, lacked):
    offer(device, {offered})
    report = runner.run(device, runner.Plan(1, "quick"))
    assert report.ok
    assert all(suite.skips for suite in report.suites)
    reasons = {reason for suite in report.suites for _, reason in suite.skips}
    assert f"the device does not offer {lacked}" in reasons


@pytest.mark.usefixtures("few_cases")
def test_a_field_is_skipped_without_its_algorithms_or_its_routines(device, monkeypatch):
    def skipped():
        (suite,) = runner.run(device, runner.Plan(1, "quick", ["kernels"])).suites
        assert suite.passed and not suite.failures
        return [case for case, _ in suite.skips]

    offer(device, {"x25519", "diagnostics"})
    assert skipped() == ["all p448 cases"]

    def as_an_unknown_routine(body, diagnose, **fields):
        unknown = "P25519" in diagnose["routine"]
        return real(body, diagnose={"routine": 99} if unknown else diagnose, **fields)

    real = device.channel.call
    offer(device, {"x448", "x25519", "diagnostics"})
    with monkeypatch.context() as patch:
        patch.setattr(device.channel, "call", as_an_unknown_routine)
        assert skipped() == ["all p25519 cases"]


@pytest.mark.parametrize(("name", "case"), [("timing", "x25519"), ("kernels", "all p25519 cases")])
def test_the_hardened_mode_skips_x25519(name, case):
    with contextlib.closing(Conversation.open("sim", hardened=True)) as device:
        (suite,) = runner.run(device, runner.Plan(1, "quick", [name], case)).suites
    assert suite.skips == [(case, "the hardened mode does not offer x25519")]


@pytest.mark.slow
def test_firmware_with_only_x25519_is_tested_and_measured(tmp_path):
    others = r"(gold448_table = \{\s+)\.x448 = .*?(?=\.x25519 =)"
    root = patched_tree(tmp_path, "firmware/table.c", others, r"\1")
    elf = buildsys.firmware(variant=buildsys.Variant(root=root, flags=("-Wno-unused-function",)))

    def report(*words):
        result = CliRunner().invoke(main, [*words, "--device", f"sim:elf={elf}"])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    suites = report("conform", "--level", "quick", "--json", "-")["suites"]
    assert [each["name"] for each in suites if not each["passed"]] == ["acvp", "hardened", "store"]
    for name, row in report("bench", "--json", "--profile")["operations"].items():
        figures = row["cycles"], row["stack_bytes"], row["profile"]
        assert list(map(bool, figures)) == [name.startswith("x25519")] * 3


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
        assert wire.call(hello={}) == "info"
    assert wire.send(b"\0\x02x\0", damaged=True) == "error DAMAGED_FRAME"
    assert wire.call(hello={}) == "info"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("profile", "hardened", "suites"),
    [
        ("fast", False, ["rfc", "hardened", "timing"]),  # The other boards give fast the rest.
        ("fast", True, ["rfc", "random"]),
        ("compact", False, []),
    ],
    ids=["fast", "fast, hardened", "compact"],
)
def test_the_other_profiles_pass(profile, hardened, suites):
    """tests/cli runs the default, small-cache, in both modes."""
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
    skipped = {suite.name for suite in report.suites if suite.skips}
    assert skipped <= {"acvp", "hardened", "timing", "store"}


@pytest.mark.parametrize("name", ["listed", "link"])
def test_a_report_has_the_usb_serial_number_and_resolves_no_other_port(
    device, monkeypatch, tmp_path, name
):
    ours, resolved, realpath = str(tmp_path / "listed"), [], os.path.realpath
    (tmp_path / "link").symlink_to(ours)
    ports = [listing.Candidate("other", None, "A", None), listing.Candidate(ours, None, "B", None)]
    monkeypatch.setattr(listing, "candidates", lambda: ports)
    monkeypatch.setattr(os.path, "realpath", lambda path: resolved.append(path) or realpath(path))
    monkeypatch.setattr(device, "spec", parse(str(tmp_path / name)))
    monkeypatch.setattr(device.channel.port, "_port", device.spec.text)
    assert runner.identify(device)["usb_serial_number"] == "B"
    assert "other" not in resolved  # On Windows that would open it.
