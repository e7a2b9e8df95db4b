"""--known-failures, on a host that verifies nothing under a context of the RFC's."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gold448.backends.base import Verdict
from gold448.backends.native import NativeVerifier
from gold448.conformance import known

FAILING = "rfc: ed448 verify: Ed448 1 octet (with context)"
PASSING = "rfc: ed448 verify: Ed448 Blank"
RUN = "--suite rfc --seed 1 --known-failures known"


@pytest.fixture(autouse=True)
def faulty_host(plant):
    def bug(real, key, signature, message, context=b""):
        return Verdict.MISMATCH if context == b"foo" else real(key, signature, message, context)

    plant(NativeVerifier, "verify", bug)


def listing(*lines):
    Path("known").write_text("\n".join(lines))


def test_a_comment_may_follow_a_case(conform):
    listing(f"{FAILING}  # no contexts")
    assert "1 known failure" in conform(RUN)


def test_the_terminals_list_is_a_file_that_passes_and_every_report_shows_it(conform):
    listing(conform("--suite rfc", 1).partition("--known-failures:\n")[2].partition("\n\n")[0])
    output = conform(f"{RUN} --fail-fast --json json --junit xml --html html")
    assert f"known failure: {FAILING}" in output
    assert re.search(r"PASS: \d+ passed, 0 failed, 0 skipped, 1 known failure\n", output)
    (suite,) = json.loads(Path("json").read_text())["suites"]
    (finding,) = suite["known_failures"]
    assert (finding["actual"], suite["failures"]) == ("invalid", [])
    assert suite["cases"][-1]["name"].startswith("x25519")  # --fail-fast went on
    root = ElementTree.parse("xml").getroot()
    assert (root.get("failures"), root.get("tests")) == ("0", str(len(suite["cases"])))
    assert "actual: invalid" in root.find(".//skipped[@type='known failure']").text
    assert f"Known failure: {FAILING}" in Path("html").read_text()
    conform(finding["replay"], 1)


def test_a_listed_case_that_passes_fails_and_names_its_line(conform):
    listing("# accepted", FAILING, "", PASSING)
    output = conform(RUN, 1)
    assert "remove line 4 of known\n" in output
    assert "as lines for --known-failures" not in output
    assert "now passes" in conform(re.search(r"replay +(.*)", output)[1], 1)


def test_an_unlisted_failure_still_fails(conform):
    listing("# nothing")
    assert FAILING in conform(RUN, 1)


@pytest.mark.parametrize(
    "line", ["rfc: ed448 verify: * (with context)", "*verify*(with context)", FAILING[5:]]
)
def test_wildcards_and_bare_names(conform, line):
    listing(line)
    output = conform(RUN, 1 if line.startswith("*") else 0)
    assert f"known failure: {FAILING}" in output
    # The second also takes in Ed448ph's case, which passes.
    assert ("or narrow it" in output) == line.startswith("*")


def test_only_the_star_is_special():
    line = known.Line(Path("known"), 1, "edges: u = [a]? *")
    assert line.matches("edges", "u = [a]? 1")
    assert not line.matches("edges", "u = ax 1")


def test_a_typo_is_refused_even_in_a_suite_that_is_left_out(conform):
    listing(FAILING, "random: x448: any pear")
    output = conform(RUN, 2)
    assert "line 2 of known matches no case" in output
    assert "did you mean: random: x448: any peer" in output


def test_cases_that_this_run_leaves_out_are_no_typos(conform):
    others = "random: x448: any peer", "kernels: field_mul: batch 1", "acvp: ed448 verify: *"
    listing(FAILING, "rfc: x448: iterated to round 1000", *others)
    conform(RUN)
    conform(f"{RUN} --case '{PASSING[5:]}'")
    conform(f"{RUN} --case '{FAILING[5:]}'")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_the_file_as_editors_save_it(tmp_path, encoding, newline):
    text = newline.join(["# caf\xe9", "", f"\t{FAILING.replace(': ', ':  ')} ", ""])
    (tmp_path / "known").write_bytes(text.encode(encoding))
    assert [line[1:] for line in known.load(tmp_path / "known")] == [(3, FAILING)]


def test_other_files_are_refused_and_never_repeated_or_replaced(conform):
    assert "cannot read known" in conform(RUN, 2)
    Path("known").write_bytes(b"# fine\n\x80\x01\xff")
    assert "line 2 of known is not UTF-8 text" in conform(RUN, 2)
    listing("rfc: a secret")
    assert "a secret" not in conform(RUN, 2)
    listing()
    assert "also an input" in conform(f"{RUN} --json known", 2)
    conform("--suite rfc --json known", 1)
    before = Path("known").read_bytes()
    conform(f"{RUN} --json known", 2)
    assert Path("known").read_bytes() == before


def test_a_lost_device_is_never_a_known_failure(conform, device, plant):
    def unplugged(*_):
        raise OSError("unplugged")

    plant(device.channel.port, "write", unplugged)
    listing("rfc: *")
    output = conform(RUN, 3, device)
    assert "0 passed, 1 failed, 0 skipped\n" in output
    assert "known failure" not in output
