"""JUnit XML. A suite's passes are one test case; each failure and skip is its own."""

from __future__ import annotations

from xml.etree import ElementTree

from gold448.conformance.reports.tree import child
from gold448.conformance.results import Report, SuiteResult


def render(report: Report) -> str:
    root = ElementTree.Element("testsuites", name="gold448 conform")
    for suite in report.suites:
        _add_suite(root, report, suite)
    if report.aborted or not any(suite.passed or suite.failures for suite in report.suites):
        # Without this, a CI server would show a run that checked too little as green.
        run = child(root, "testsuite", name="run", tests=1, failures=0, errors=1, skipped=0)
        case = child(run, "testcase", classname="gold448.run", name="completed")
        child(case, "error", message=report.aborted or "no case was run")
    for count in "tests", "failures", "errors", "skipped":
        root.set(count, str(sum(int(each.attrib[count]) for each in root)))
    ElementTree.indent(root)
    text: bytes = ElementTree.tostring(root, encoding="us-ascii", xml_declaration=True)
    return text.decode() + "\n"


def _add_suite(root: ElementTree.Element, report: Report, suite: SuiteResult) -> None:
    failed, skipped = len(suite.failures), len(suite.skips)
    counts = {"tests": bool(suite.passed) + failed + skipped, "failures": failed, "errors": 0}
    time = f"{suite.seconds:.3f}"
    element = child(root, "testsuite", "", name=suite.name, time=time, skipped=skipped, **counts)
    properties = child(element, "properties")
    for name, value in {**report.device, "seed": report.seed, "level": report.level}.items():
        child(properties, "property", name=name, value=value)

    def case(name: str) -> ElementTree.Element:
        return child(element, "testcase", classname=f"gold448.{suite.name}", name=name)

    if suite.passed:
        case("passing cases").set("assertions", str(suite.passed))
    for finding in suite.failures:
        answers = {"expected": finding.expected, "actual": finding.actual, "replay": finding.replay}
        lines = (f"{name}: {value}" for name, value in [*finding.inputs.items(), *answers.items()])
        child(case(finding.case), "failure", "\n".join(lines), message="wrong answer")
    for name, reason in suite.skips:
        child(case(name), "skipped", message=reason)
    if suite.notes:
        child(element, "system-out", "\n".join(f"{name}: {note}" for name, note in suite.notes))
