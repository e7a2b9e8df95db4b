"""Reports say what was found, and a device's text stays text in each."""

import json
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from gold448.conformance.reports import render
from gold448.conformance.results import CaseResult, Finding, Outcome, Report, SuiteResult

HOSTILE = '</td><script>alert("x")</script>]]>&amp;\x1b[2J\x00\u202e'
TAMED = '</td><script>alert("x")</script>]]>&amp;\\x1b[2J\\x00\\u202e'
PASSED = CaseResult("right", Outcome.PASSED, 0.25)


def report(text=HOSTILE):
    finding = Finding(text, {"seed": text}, "00", text, "gold448 conform --seed 7")
    suites = [
        SuiteResult(
            "rfc",
            [
                PASSED,
                CaseResult("either", Outcome.PASSED, note=text),
                CaseResult(text, Outcome.FAILED, finding=finding),
                CaseResult("listed", Outcome.KNOWN, finding=replace(finding, case="listed")),
            ],
        ),
        SuiteResult("acvp", [CaseResult("all", Outcome.SKIPPED, note=text)]),
        SuiteResult(
            "timing",
            [
                CaseResult("x448", Outcome.PASSED, cycles=[(text, 10), ("ones", 14)]),
                CaseResult("sign", Outcome.PASSED, cycles=[("a", 5)]),
            ],
        ),
    ]
    return Report({"board": text}, 7, "default", suites)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.texts.append(data)


def test_junit():
    root = ElementTree.fromstring(render(report(), "junit"))
    assert [root.get(name) for name in ("tests", "failures", "skipped")] == ["7", "1", "2"]
    assert root.find(".//testcase[@name='right']").get("time") == "0.250"
    assert root.find(".//testcase[@name='listed']/skipped").get("type") == "known failure"
    assert root.find(".//testcase[@name='all']/skipped").get("type") is None
    assert root.find(".//property[@name='board']").get("value") == TAMED
    assert f"actual: {TAMED}\nreplay: gold448 conform --seed 7" in root.find(".//failure").text


def test_json():
    text = render(report(), "json")
    assert text.isascii()
    assert json.loads(text)["ok"] is False
    assert json.loads(text)["suites"][0]["failures"][0]["actual"] == HOSTILE


def test_html_has_the_same_structure_whatever_the_device_says():
    page = Page(render(report(), "html"))
    assert page.tags == Page(render(report("plain"), "html")).tags
    assert {TAMED, "Conformance failed", "x448: 4 cycles apart"} <= set(page.texts)
    assert not [tag for tag, names in page.tags if tag == "script" or {"src", "href"} & set(names)]


@pytest.mark.parametrize(
    "incomplete",
    [
        Report({}, 1, "default", [SuiteResult("rfc", [PASSED])], aborted="lost the link"),
        Report({}, 1, "default", [SuiteResult("timing", [CaseResult("all", Outcome.SKIPPED)])]),
        Report({}, 1, "default", [SuiteResult("required", [PASSED])]),
    ],
)
def test_an_incomplete_run_is_never_green(incomplete):
    assert ElementTree.fromstring(render(incomplete, "junit")).get("errors") == "1"
    assert "Conformance failed" in render(incomplete, "html")
