"""What a conformance run found. Any text in here may come from the device."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Finding:
    """A wrong answer. Its keys are test keys, so reports may show them."""

    case: str
    inputs: dict[str, str]
    expected: str
    actual: str
    replay: str  # a command that asks the same question again


@dataclass
class SuiteResult:
    name: str
    passed: int = 0
    failures: list[Finding] = field(default_factory=list)
    skips: list[tuple[str, str]] = field(default_factory=list)  # case, reason
    notes: list[tuple[str, str]] = field(default_factory=list)  # case, which allowed answer came
    timings: dict[str, list[tuple[str, int]]] = field(default_factory=dict)  # secret, cycles
    seconds: float = 0.0


@dataclass
class Report:
    device: dict[str, str]
    seed: int
    level: str
    suites: list[SuiteResult] = field(default_factory=list)
    aborted: str | None = None  # why the run could not finish

    @property
    def ok(self) -> bool:
        """Whether the run finished, checked something, and found nothing wrong."""
        return (
            self.aborted is None
            and any(suite.passed for suite in self.suites)
            and not any(suite.failures for suite in self.suites)
        )
