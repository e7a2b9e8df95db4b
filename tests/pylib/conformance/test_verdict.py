"""What makes a verdict evidence: required capabilities, going on after a refusal, and identity."""

import dataclasses
import json
import re
from datetime import UTC, datetime, timedelta
from importlib import metadata
from pathlib import Path
from xml.etree import ElementTree

import pytest

import buildsys
from gold448.conformance import runner
from gold448.conformance.rawlink import RawLink
from gold448.conformance.reports import OPENING_SIZE, is_report
from gold448.device import listing, spec
from gold448.errors import DeviceError
from gold448.link.channel import RefusedError
from support.patching import patched_tree

REPORTS = "--json json --junit xml --html html"
ONE_CASE = "--suite rfc --case 'x448 public: X448 Alice'"


def claim(device, **info):
    device.info = dataclasses.replace(device.info, **info)


def reports():
    return [Path(name).read_text() for name in ("json", "xml", "html")]


def test_a_missing_capability_fails_only_if_it_is_required(conform, device):
    claim(device, capabilities=frozenset({"x448"}))
    conform(f"{ONE_CASE} --require X448", 0, device)
    output = conform(f"{ONE_CASE} --require x448 --require ED448_sign {REPORTS}", 1, device)
    assert "FAIL in required: 2 passed, 1 failed" in output
    assert all("the device does not offer ed448_sign" in text for text in [output, *reports()])
    assert ElementTree.parse("xml").getroot().get("failures") == "1"
    conform(re.search(r"replay +(.*)", output)[1], 1, device)


def test_a_device_without_any_algorithm_fails(conform, device):
    claim(device, capabilities=frozenset({"cycles"}))
    output = conform("--suite protocol", 1, device)
    assert "FAIL in required" in output and "none is offered" in output


def test_the_links_hints_reach_the_user_in_mid_run(conform, device, plant):
    def stolen(*_arguments, **_fields):
        raise DeviceError("sim stopped answering", "close screen (pid 7)")

    plant(device.channel, "call", stolen)
    assert "close screen (pid 7)" in conform(ONE_CASE, 1, device)
    plant(RawLink, "send", stolen)
    assert "hint: close screen (pid 7)" in conform(ONE_CASE, 3, device)


def test_require_on_the_host_and_in_the_hardened_mode(conform):
    conform(f"{ONE_CASE} --require ed448ph --require strict_verify --require x25519")
    assert "the host does not offer key_store" in conform(f"{ONE_CASE} --require key_store", 1)
    output = conform("--device sim --hardened --require x25519 --fail-fast", 1)
    assert "the hardened mode does not offer x25519" in output
    assert "nothing could be checked" in conform("--suite timing --require x448", 1)
    assert "ed448_sign, ed448_verify" in conform("--require ed448", 2)


def refused(_real, _body, **_fields):
    raise RefusedError("sim", "INTERNAL")


def wrong_body(real, body, **_fields):
    return real(body, describe_store={})


def silent(_real, _body, **_fields):
    raise DeviceError("sim stopped answering")


@pytest.mark.parametrize("bug", [refused, wrong_body, silent])
def test_a_device_that_still_answers_hello_fails_each_case_and_aborts_nothing(device, plant, bug):
    claim(device, capabilities=frozenset({"x448", "diagnostics", "cycles", "key_store"}))
    plant(device.channel, "call", bug)
    suites = ["kernels", "rfc", "random", "timing", "store"]
    report = runner.run(device, runner.Plan(1, "quick", suites, scratch_slot=0))
    assert report.aborted is None
    assert [suite.name for suite in report.suites if suite.failures and not suite.passed] == suites


def test_one_impossible_field_leaves_the_other_to_be_tested(device, plant):
    def bug(real, body, **fields):
        reply = real(body, **fields)
        if fields["diagnose"]["routine"] == "ROUTINE_DESCRIBE":
            reply.representation.limbs = 0
        return reply

    plant(device.channel, "call", bug)
    for case, passes in (None, True), ("field_mul: batch 1", False):
        (suite,) = runner.run(device, runner.Plan(1, "quick", ["kernels"], case)).suites
        assert [each.case for each in suite.failures] == ["all p448 cases"]
        assert bool(suite.passed) == passes


def test_a_frame_without_a_reply_fails_its_case_alone(device, plant):
    def deaf(real, wire, seconds):
        reply = real(wire, seconds)
        return None if reply == "error MALFORMED" else reply

    claim(device, capabilities=frozenset())
    plant(RawLink, "_await_reply", deaf)
    report = runner.run(device, runner.Plan(1, suites=["protocol"]))
    failed = [each.case for each in report.suites[-1].failures]
    assert (report.aborted, failed) == (None, ["frames: not protobuf", "frames: id 0"])


@pytest.mark.slow
@pytest.mark.campaign
def test_so_does_a_request_that_crashes_the_firmware(conform, tmp_path):
    crash = r"if (peer[0] == 0xe6) __builtin_trap(); \g<0>"  # the first byte of vector 1's peer
    root = patched_tree(tmp_path, "core/xdh/x25519.c", r"fe_from_bytes\(&x, peer\);", crash)
    elf = buildsys.firmware(variant=buildsys.Variant(root=root))
    output = conform(f"--device sim:elf={elf} --suite rfc", 1)
    assert "rfc: x25519: X25519 vector 1" in output and "57 passed, 1 failed" in output


def test_messages_keep_within_a_devices_limits(device, plant):
    def record(real, body, **fields):
        for side in sizes.keys() & fields.keys():
            sizes[side].append(len(fields[side]["content"]["message"]))
        return real(body, **fields)

    def run(suite, case):
        return runner.run(device, runner.Plan(1, "quick", [suite], case)).suites[0]

    sizes = {"sign": [], "verify": []}
    claim(device, max_signed_message=11, max_verified_message=12)
    plant(device.channel, "call", record)
    reason = "the device's ed448_sign takes messages of at most 11 bytes"
    assert [why for _, why in run("rfc", "ed448 sign: Ed448 12 octets").skips] == [reason]
    assert run("rfc", "ed448 sign: Ed448 11 octets").passed
    assert run("rfc", "ed448 verify: Ed448 12 octets").passed
    assert run("random", "ed448 sign: any message").passed
    assert run("random", "ed448 verify: any good signature").passed
    assert (max(sizes["sign"]), max(sizes["verify"])) == (11, 12)


@pytest.mark.parametrize(
    ("topic", "capability", "limit"),
    [("signing", "ed448_sign", "signed"), ("verifying", "ed448_verify", "verified")],
)
def test_a_limit_that_is_claimed_and_not_kept_fails(device, topic, capability, limit):
    claim(device, capabilities=frozenset({capability}), **{f"max_{limit}_message": 64})
    (suite,) = runner.run(device, runner.Plan(1, suites=["protocol"])).suites
    outcomes = {case.name.removeprefix(f"{topic}: "): case.outcome for case in suite.cases}
    assert [each.case for each in suite.failures] == [
        f"{topic}: a stream, which it cannot take",
        f"{topic}: a message past its limit",
    ]
    assert outcomes["its longest message"] == outcomes["a repeated id without a stream"] == "passed"
    assert outcomes["a repeated id"] == "skipped"


def test_every_report_says_what_was_tested_and_when(conform, device, tmp_path, monkeypatch):
    (tmp_path / "by-id").symlink_to(tmp_path / "ttyACM1")
    ports = [listing.Candidate(f"{tmp_path}/ttyACM{n}", None, f"USB{n}", None) for n in range(3)]
    monkeypatch.setattr(listing, "candidates", lambda: ports)
    monkeypatch.setattr(device.channel.port, "_port", f"{tmp_path}/by-id")
    device.spec = spec.parse(f"{tmp_path}/by-id")
    claim(device, serial_number="chip 7")
    output = conform(f"{ONE_CASE} {REPORTS}", 0, device)
    date = json.loads(reports()[0])["date"]
    assert abs(datetime.now(UTC) - datetime.fromisoformat(date)) < timedelta(hours=1)
    for text in output, *reports():
        assert all(fact in text for fact in (date, device.info.build, "chip 7", "USB1"))


@pytest.mark.parametrize(("trouble", "status"), [("--mistyped", 2), ("--device ./absent", 3)])
def test_so_does_that_of_a_run_that_did_not_start(conform, trouble, status):
    conform(f"{ONE_CASE} {REPORTS}")
    conform(f"{trouble} {REPORTS}", status)
    for text in reports():
        assert re.search(rf"gold448_version\W.{{0,12}}{metadata.version('gold448')}", text)
        assert re.search(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", text)
        assert is_report(text.encode()[:OPENING_SIZE])
