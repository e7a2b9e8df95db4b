"""What a conformance run found. Any text in here may come from the device."""

from __future__ import annotations

import enum
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

REQUIRED = "required"  # stands in for a suite, to hold the verdicts of --require


class Outcome(enum.StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    KNOWN = "known failure"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Finding:
    """A wrong answer. Its keys are test keys, so reports may show them."""

    case: str
    inputs: dict[str, str]
    expected: str
    actual: str
    replay: str  # a command that asks the same question again
    host: str = ""  # its answer, where the expected one came from the user's file
    advice: str = ""

    def rows(self, actual: str = "actual") -> list[tuple[str, str]]:
        """Everything but the name, as labelled text. `actual` is the wrong answer's label."""
        extras = [row for row in (("host", self.host), ("advice", self.advice)) if row[1]]
        answers = [("expected", self.expected), (actual, self.actual)]
        return [*self.inputs.items(), *answers, *extras, ("replay", self.replay)]


@dataclass(frozen=True)
class CaseResult:
    name: str
    outcome: Outcome
    seconds: float = 0.0
    finding: Finding | None = None  # of a failure, known or not
    note: str = ""  # why it was skipped, or which of the allowed answers came
    cycles: Sequence[tuple[str, int]] = ()  # by secret
    can_be_listed: bool = False  # a line among the known failures would excuse it
    lost: str = ""  # how the device was lost in this case


@dataclass
class SuiteResult:
    name: str
    cases: list[CaseResult] = field(default_factory=list)
    seconds: float = 0.0

    def _those(self, outcome: Outcome) -> list[CaseResult]:
        return [case for case in self.cases if case.outcome is outcome]

    @property
    def passed(self) -> int:
        return len(self._those(Outcome.PASSED))

    @property
    def failures(self) -> list[Finding]:
        return [case.finding for case in self._those(Outcome.FAILED) if case.finding]

    @property
    def known_failures(self) -> list[Finding]:
        return [case.finding for case in self._those(Outcome.KNOWN) if case.finding]

    @property
    def skips(self) -> list[tuple[str, str]]:
        """Each skipped case, with the reason."""
        return [(case.name, case.note) for case in self._those(Outcome.SKIPPED)]

    @property
    def notes(self) -> list[tuple[str, str]]:
        """Each case that allows several answers, with the one that came."""
        return [(case.name, case.note) for case in self._those(Outcome.PASSED) if case.note]

    @property
    def timings(self) -> dict[str, list[tuple[str, int]]]:
        return {case.name: list(case.cycles) for case in self.cases if case.cycles}


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def _version() -> str:
    from importlib import metadata  # It is slow to import, and --help does without it.

    return metadata.version("gold448")


@dataclass
class Report:
    device: dict[str, str]
    seed: int
    level: str
    suites: list[SuiteResult] = field(default_factory=list)
    aborted: str | None = None  # why the run could not finish
    date: str = field(default_factory=_now)  # of its start
    gold448_version: str = field(default_factory=_version)

    @property
    def has_failures(self) -> bool:
        return any(suite.failures for suite in self.suites)

    @property
    def ok(self) -> bool:
        """Whether the run finished, checked some answer, and found nothing new that is wrong."""
        checked = any(s.passed or s.known_failures for s in self.suites if s.name != REQUIRED)
        return self.aborted is None and checked and not self.has_failures

    def facts(self) -> dict[str, str]:
        """What was tested, when, and with what."""
        run = {"date": self.date, "gold448_version": self.gold448_version}
        return self.device | run | {"seed": str(self.seed), "level": self.level}
