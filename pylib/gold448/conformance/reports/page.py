"""One HTML page that needs no other file and runs no script."""

from __future__ import annotations

from collections.abc import Iterable
from xml.etree.ElementTree import Element, tostring

from gold448.conformance.reports.tree import child
from gold448.conformance.results import Report, SuiteResult

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem;
       color: #202124; background: white }
table { border-collapse: collapse; margin: .5rem 0 1rem }
th, td { text-align: left; vertical-align: top; padding: .25rem 1.5rem .25rem 0;
         border-bottom: 1px solid #e3e3e3 }
th { white-space: nowrap } td { overflow-wrap: anywhere }
.failure td { font-family: ui-monospace, monospace; font-size: 13px }
.passed { color: #137333; fill: #137333 } .failed { color: #c5221f; fill: #c5221f }
.skipped, .known { color: #8a5a00 } svg { max-width: 100%; font-size: 12px } line { stroke: #bbb }
"""
_PLOT_LEFT, _PLOT_WIDTH, _PLOT_TOP, _PLOT_HEIGHT = 90, 560, 14, 56


def render(report: Report) -> str:
    verdict = "passed" if report.ok else "failed"
    html = Element("html", lang="en")
    head, body = child(html, "head"), child(html, "body")
    child(head, "meta", charset="utf-8")
    child(head, "meta", name="viewport", content="width=device-width")
    policy = {"http-equiv": "Content-Security-Policy"}
    child(head, "meta", "", content="default-src 'none'; style-src 'unsafe-inline'", **policy)
    child(head, "title", f"gold448 conformance: {verdict}")
    child(head, "style", _STYLE)

    child(body, "h1", f"Conformance {verdict}", class_=verdict)
    if report.aborted:
        child(body, "p", f"The run did not finish: {report.aborted}", class_="failed")
    _pairs(body, report.facts().items())
    _summary(body, report.suites)
    for suite in report.suites:
        for finding in suite.failures:
            child(body, "h2", f"{suite.name}: {finding.case}", class_="failed")
            _pairs(body, finding.rows(), "failure")
    for suite in report.suites:
        for finding in suite.known_failures:
            child(body, "h2", f"Known failure: {suite.name}: {finding.case}", class_="known")
            _pairs(body, finding.rows(), "failure")
    _timings(body, report.suites)
    skips = [(f"{s.name}: {case}", text) for s in report.suites for case, text in s.skips]
    notes = [(f"{s.name}: {case}", text) for s in report.suites for case, text in s.notes]
    for title, rows in ("Skipped", skips), ("Where the RFC allows either answer", notes):
        if rows:
            child(body, "h2", title)
            _pairs(body, rows)
    return f"<!DOCTYPE html>\n{tostring(html, encoding='unicode', method='html')}\n"


def _pairs(parent: Element, rows: Iterable[tuple[str, object]], style: str = "") -> None:
    table = child(parent, "table", class_=style)
    for name, value in rows:
        row = child(table, "tr")
        child(row, "th", name)
        child(row, "td", value)


def _summary(parent: Element, suites: list[SuiteResult]) -> None:
    table = child(parent, "table")
    heading = child(table, "tr")
    for title in "Suite", "Result", "Passed", "Failed", "Known failures", "Skipped", "Seconds":
        child(heading, "th", title)
    for suite in suites:
        ran = suite.passed or suite.known_failures
        result = "failed" if suite.failures else "passed" if ran else "skipped"
        row = child(table, "tr")
        child(row, "th", suite.name)
        child(row, "td", result, class_=result)
        counts = len(suite.failures), len(suite.known_failures), len(suite.skips)
        for cell in suite.passed, *counts, f"{suite.seconds:.1f}":
            child(row, "td", cell)


def _timings(parent: Element, suites: list[SuiteResult]) -> None:
    series = {name: points for suite in suites for name, points in suite.timings.items() if points}
    if series:
        child(parent, "h2", "Cycles by secret")
        child(parent, "p", "One dot for each secret. Constant time is a flat row.")
    for name, points in series.items():
        counts = [cycles for _, cycles in points]
        least, spread = min(counts), max(counts) - min(counts)
        style = "failed" if spread else "passed"
        child(parent, "h3", f"{name}: " + (f"{spread:,} cycles apart" if spread else "all equal"))
        plot = child(parent, "svg", width=680, viewBox="0 0 680 84", role="img")

        def height(cycles: int, least: int = least, spread: int = spread) -> float:
            return _PLOT_TOP + _PLOT_HEIGHT * (1 - (cycles - least) / spread if spread else 0.5)

        for level in sorted({least, least + spread}):
            y = height(level)
            child(plot, "line", x1=_PLOT_LEFT, x2=_PLOT_LEFT + _PLOT_WIDTH, y1=y, y2=y)
            child(plot, "text", f"{level:,}", x=0, y=y + 4)
        for index, (secret, cycles) in enumerate(points):
            x = _PLOT_LEFT + _PLOT_WIDTH * (index + 0.5) / len(points)
            dot = child(
                plot, "circle", cx=f"{x:.1f}", cy=f"{height(cycles):.1f}", r=5, class_=style
            )
            child(dot, "title", f"{secret}: {cycles:,}")
