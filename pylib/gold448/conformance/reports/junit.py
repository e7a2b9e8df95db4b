"""JUnit XML, with a test case for each case."""

from __future__ import annotations

from xml.etree import ElementTree

from gold448.conformance.reports.tree import child
from gold448.conformance.results import CaseResult, Outcome, Report

# Each count's attribute, and the elements that it counts.
_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> str:
    root = ElementTree.Element("testsuites", name="gold448 conform")
    for suite in report.suites:
        element = _add_suite(root, report, suite.name, suite.seconds)
        for case in suite.cases:
            _add_case(element, suite.name, case)
    if report.aborted or not (report.ok or report.has_failures):
        # Without this, a CI server would show a run that checked too little as green.
        run = _add_suite(root, report, "run", 0)
        completed = child(run, "testcase", classname="gold448.run", name="completed", time="0.000")
        child(completed, "error", message=report.aborted or "no case was run")
    for element in root, *root:
        for count, tag in _COUNTS.items():
            element.set(count, str(len(element.findall(f".//{tag}"))))
    root.set("time", f"{sum(suite.seconds for suite in report.suites):.3f}")
    ElementTree.indent(root)
    text: bytes = ElementTree.tostring(root, encoding="us-ascii", xml_declaration=True)
    return text.decode() + "\n"


def _add_suite(
    root: ElementTree.Element, report: Report, name: str, seconds: float
) -> ElementTree.Element:
    timestamp = report.date.removesuffix("Z")  # JUnit's schema allows no time zone.
    element = child(root, "testsuite", name=name, time=f"{seconds:.3f}", timestamp=timestamp)
    properties = child(element, "properties")
    for fact, value in report.facts().items():
        child(properties, "property", name=fact, value=value)
    return element


def _add_case(parent: ElementTree.Element, suite: str, case: CaseResult) -> None:
    time = f"{case.seconds:.3f}"
    element = child(parent, "testcase", classname=f"gold448.{suite}", name=case.name, time=time)
    if case.finding:
        text = "\n".join(f"{label}: {value}" for label, value in case.finding.rows())
        if case.outcome is Outcome.KNOWN:  # JUnit has no such outcome; pytest too writes a skip.
            child(element, "skipped", text, type=case.outcome, message=case.outcome)
        else:
            child(element, "failure", text, message=case.finding.advice or "wrong answer")
    elif case.outcome is Outcome.SKIPPED:
        child(element, "skipped", message=case.note)
    elif case.note:
        child(element, "system-out", f"either answer is allowed: {case.note}")
