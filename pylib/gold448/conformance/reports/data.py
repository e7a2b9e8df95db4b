"""JSON, for programs. docs/compatibility.md promises its keys and their types."""

from __future__ import annotations

import json
from dataclasses import asdict

from gold448.conformance.results import Report, SuiteResult


def render(report: Report) -> str:
    document = {
        "ok": report.ok,  # `is_report` knows a report by these first two.
        "device": report.device,
        "date": report.date,
        "gold448_version": report.gold448_version,
        "seed": report.seed,
        "level": report.level,
        "suites": [_suite(suite) for suite in report.suites],
        "aborted": report.aborted,
    }
    return json.dumps(document, indent=2) + "\n"


def _suite(suite: SuiteResult) -> dict[str, object]:
    return {
        "name": suite.name,
        "passed": suite.passed,
        "failures": [asdict(each) for each in suite.failures],
        "known_failures": [asdict(each) for each in suite.known_failures],
        "skips": suite.skips,
        "notes": suite.notes,
        "timings": suite.timings,
        "seconds": suite.seconds,
        "cases": [
            {"name": case.name, "outcome": case.outcome, "seconds": round(case.seconds, 6)}
            for case in suite.cases
        ],
    }
