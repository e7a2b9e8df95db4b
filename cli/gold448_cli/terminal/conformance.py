"""Shows a conformance run: a row for each suite as it ends, and then the findings."""

from __future__ import annotations

import sys
from collections import Counter

from gold448.conformance import Finding, Outcome, Report, SuiteResult
from gold448.system import is_terminal
from gold448_cli.terminal import console
from gold448_cli.terminal.console import printable

_SHOWN_PER_SUITE = 3
_ROW = "{:<10}{:>8}{:>8}{:>8}{:>9}{:>9}"


class Screen:
    """Everything passes through `say`, so a device's text cannot steer the terminal."""

    def __init__(self, *, to_stderr: bool) -> None:
        self._to_stderr = to_stderr
        self._is_live = is_terminal(sys.stderr)

    def say(self, line: str = "") -> None:
        self._status("")
        (console.aside if self._to_stderr else console.say)(printable(line))

    def _status(self, text: str) -> None:
        if self._is_live:
            console.aside(f"\r{text:<40}\r", end="")

    def begin(self, name: str, level: str, seed: int) -> None:
        self.say(f"Testing {name} at the {level} level with seed {seed}")
        self.say()
        self.say(_ROW.format("suite", "passed", "failed", "known", "skipped", "seconds"))

    def progress(self, suite: SuiteResult, done: int, total: int) -> None:
        if done < total:
            self._status(f"{suite.name:<10}case {done + 1} of {total}")
        elif total:
            counts = suite.passed, len(suite.failures), len(suite.known_failures), len(suite.skips)
            self.say(_ROW.format(suite.name, *counts, f"{suite.seconds:.1f}"))

    def summarise(self, report: Report) -> None:
        self.say()
        for suite in report.suites:
            for reason, count in Counter(reason for _, reason in suite.skips).items():
                self.say(f"skipped in {suite.name}: {reason}" + f" ({count} cases)" * (count > 1))
            for case, answer in suite.notes:
                self.say(f"either answer is allowed: {case}: {answer}")
            for finding in suite.known_failures:
                self.say(f"known failure: {suite.name}: {finding.case}")
        for suite in report.suites:
            self._show_failures(suite)
        self._list_failures(report)
        self.say()
        facts = report.facts()
        for name, value in facts.items():
            self.say(f"{name:<{max(map(len, facts)) + 2}}{value}")
        self.say()
        self.say(_verdict(report))

    def _show_failures(self, suite: SuiteResult) -> None:
        failed = [case for case in suite.cases if case.outcome is Outcome.FAILED]
        for number, case in enumerate(failed):
            # What the list of failures leaves out is shown in any event.
            if case.finding and (number < _SHOWN_PER_SUITE or not case.can_be_listed):
                self._show(suite.name, case.finding)
        if more := sum(case.can_be_listed for case in failed[_SHOWN_PER_SUITE:]):
            self.say(f"{suite.name}: and {more} more, which --html or --json would show")

    def _list_failures(self, report: Report) -> None:
        lines = [
            f"  {suite.name}: {case.name}"
            for suite in report.suites
            for case in suite.cases
            if case.outcome is Outcome.FAILED and case.can_be_listed
        ]
        if lines:
            for line in "", "Failed cases, as lines for --known-failures:", *lines:
                self.say(line)

    def _show(self, suite: str, finding: Finding) -> None:
        self.say()
        self.say(f"{suite}: {finding.case}")
        for name, text in finding.rows(actual="got"):
            self.say(f"  {name:<10}{text or '(empty)'}")


def _verdict(report: Report) -> str:
    passed = sum(suite.passed for suite in report.suites)
    failed = sum(len(suite.failures) for suite in report.suites)
    skipped = sum(len(suite.skips) for suite in report.suites)
    counts = f"{passed} passed, {failed} failed, {skipped} skipped"
    if known := sum(len(suite.known_failures) for suite in report.suites):
        counts += f", {known} known failure" + "s" * (known > 1)
    if report.aborted:
        return f"ABORTED {report.aborted}; {counts}"
    if failed:
        return f"FAIL in {', '.join(s.name for s in report.suites if s.failures)}: {counts}"
    return f"PASS: {counts}" if report.ok else f"FAIL: nothing could be checked; {counts}"
