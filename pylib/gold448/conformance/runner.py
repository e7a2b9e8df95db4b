"""Runs suites against a backend, and records what they find."""

from __future__ import annotations

import shlex
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from gold448.backends import Backend, on_host
from gold448.conformance.cases import Case, KnownAnswer, Skip, Subject
from gold448.conformance.choices import LEVELS, SUITE_NAMES
from gold448.conformance.rawlink import RawLink
from gold448.conformance.results import Finding, Report, SuiteResult
from gold448.conformance.suites import acvp
from gold448.device.conversation import Conversation
from gold448.errors import DeviceError, Gold448Error, InputError

INTERRUPTED = "interrupted"
_SUITES: dict[str, Callable[[Subject], Iterator[Case | Skip]]] = {
    name: import_module(f"gold448.conformance.suites.{name}").cases for name in SUITE_NAMES
}

# The suite so far, then how many of its cases are done, and how many it has.
Progress = Callable[[SuiteResult, int, int], None]


@dataclass(frozen=True)
class Plan:
    seed: int
    level: str = "default"
    suites: Collection[str] = ()  # all of them, if empty
    case: str | None = None
    vectors: tuple[KnownAnswer | Skip, ...] = ()
    fail_fast: bool = False
    arguments: Sequence[str] = ()  # what a replay needs to find the device and the vectors

    def replay(self, suite: str, case: str) -> str:
        choice = ["--seed", str(self.seed), "--level", self.level, "--suite", suite, "--case", case]
        return shlex.join(["gold448", "conform", *self.arguments, *choice])


def load_vectors(paths: Iterable[Path]) -> tuple[KnownAnswer | Skip, ...]:
    """Read ACVP files, or folders of them."""
    return tuple(each for path in paths for each in acvp.load(path))


def opened(device: str | None, *, hardened: bool = False) -> AbstractContextManager[Backend]:
    """Open a device, or the host. It is not cross-checked, so that the suites see wrong answers."""
    if device is None:
        return nullcontext(on_host())
    return closing(Conversation.open(device, hardened=hardened))


def identify(backend: Backend) -> dict[str, str]:
    if not isinstance(backend, Conversation):
        return {"name": backend.name}
    info = backend.info
    identity = {
        "name": backend.name,
        "board": info.board,
        "build": info.build,
        "protocol": str(info.protocol_version),
        "capabilities": ", ".join(sorted(info.capabilities)),
    }
    if backend.hardened:
        identity["mode"] = "hardened"
    if backend.spec.is_sim:
        identity["cycles"] = "from a model, not from silicon"
    return identity


def run(backend: Backend, plan: Plan, progress: Progress = lambda *_: None) -> Report:
    """Judge `backend`, which must not be cross-checked. A lost device or Ctrl-C aborts the run."""
    subject = Subject(backend, plan.seed, LEVELS[plan.level], plan.vectors)
    report = Report(identify(backend), plan.seed, plan.level)
    for name in SUITE_NAMES:
        if plan.suites and name not in plan.suites:
            continue
        result = SuiteResult(name)
        report.suites.append(result)
        try:
            _run_suite(subject, plan, result, progress)
        except DeviceError as error:
            report.aborted = f"in the {name} suite: {error}"
        except KeyboardInterrupt:
            report.aborted = INTERRUPTED
        if report.aborted or (plan.fail_fast and result.failures):
            return report
    if plan.case and not any(s.passed or s.failures or s.skips for s in report.suites):
        raise InputError(
            f"there is no case named '{plan.case}'",
            "copy the whole replay command, with its --seed, --level and --suite",
        )
    return report


def _run_suite(subject: Subject, plan: Plan, result: SuiteResult, progress: Progress) -> None:
    start = time.monotonic()
    cases: list[Case | Skip] = []
    try:
        cases = [case for case in _SUITES[result.name](subject) if plan.case in (None, case.name)]
        for done, case in enumerate(cases):
            progress(result, done, len(cases))
            if isinstance(case, Skip):
                result.skips.append((case.name, case.reason))
            elif missing := [need for need in case.needs if not subject.offers(need)]:
                result.skips.append((case.name, subject.lack(missing[0])))
            else:
                _run_case(subject, plan, case, result)
            if plan.fail_fast and result.failures:
                break
    finally:
        result.seconds = time.monotonic() - start
    progress(result, len(cases), len(cases))


def _run_case(subject: Subject, plan: Plan, case: Case, result: SuiteResult) -> None:
    unanswered = None
    try:
        actual = case.ask()
    except Gold448Error as error:
        actual, unanswered = f"no answer: {error}", error
    if case.cycles:
        result.timings[case.name] = case.cycles
    if actual in case.allowed:
        result.notes.append((case.name, actual))
    if actual in (case.expected, *case.allowed):
        result.passed += 1
        return
    inputs = {name: value.hex() for name, value in case.inputs.items()}
    replay = plan.replay(result.name, case.name)
    result.failures.append(Finding(case.name, inputs, case.expected, actual, replay))
    if unanswered and subject.device and not RawLink(subject.device).is_alive():
        raise DeviceError(str(unanswered)) from unanswered
