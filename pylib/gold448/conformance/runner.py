"""Runs suites against a backend, and records what they find."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gold448.backends import Backend, on_host
from gold448.conformance import judging, known, required
from gold448.conformance.cases import COMPUTATIONS, Case, Subject, is_group
from gold448.conformance.catalogue import Catalogue
from gold448.conformance.choices import LEVELS, SUITE_NAMES
from gold448.conformance.identity import identify
from gold448.conformance.plan import Plan
from gold448.conformance.results import REQUIRED, CaseResult, Outcome, Report, SuiteResult
from gold448.conformance.suites.store.admission import admit
from gold448.device.conversation import Conversation
from gold448.errors import InputError

__all__ = ["INTERRUPTED", "Plan", "Step", "identify", "opened", "prepare", "run"]

INTERRUPTED = "interrupted"

# The suite so far, then how many of its cases are done, and how many it has.
Progress = Callable[[SuiteResult, int, int], None]


class Step(NamedTuple):
    """A case that is ready to be judged."""

    name: str
    judge: Callable[[], CaseResult]


def opened(device: str | None, *, hardened: bool = False) -> AbstractContextManager[Backend]:
    """Open a device, or the host. It is not cross-checked, so that the suites see wrong answers."""
    if device is None:
        return nullcontext(on_host())
    return closing(Conversation.open(device, hardened=hardened))


def prepare(backend: Backend, plan: Plan) -> dict[str, Iterator[Step]]:
    """Check that the plan suits `backend`, and return each suite's steps, not yet constructed."""
    subject = Subject(backend, plan.seed, LEVELS[plan.level], plan.vectors, plan.scratch_slot)
    if plan.scratch_slot is not None:
        subject = replace(subject, lock=admit(subject, plan))
    catalogue = Catalogue(subject)
    suites = {name: _steps(catalogue, plan, name) for name in SUITE_NAMES if plan.includes(name)}
    is_lent = plan.scratch_slot is not None
    if is_lent and plan.case and plan.case not in (case.name for case in catalogue.cases("store")):
        raise InputError(
            f"--scratch-slot is for the store suite, which has no case '{plan.case}'",
            "copy the whole replay command, or leave out --scratch-slot",
        )
    known.check(plan.known_failures, catalogue)
    if subject.lock:  # A wrong PIN is then a usage error, and not the device's failure.
        subject.lock.open()
    judge = partial(required.judge, subject, command=plan.command)
    steps = [Step(name, partial(judge, name)) for name in plan.required]
    if not any(map(subject.offers, COMPUTATIONS)):
        steps.append(Step(required.ANY_ALGORITHM, partial(required.no_algorithm, plan.command)))
    return {REQUIRED: iter(steps), **suites} if steps else suites


def _steps(catalogue: Catalogue, plan: Plan, suite: str) -> Iterator[Step]:
    listed = catalogue.cases(suite)
    chosen = [case for case in listed if plan.case in (None, case.name)]
    if not chosen and plan.suites:  # The case may be among those that could not be listed.
        chosen = [case for case in listed if isinstance(case, Case) and is_group(case.name)]
    for case in chosen:
        yield Step(case.name, partial(judging.judge, catalogue.subject, plan, suite, case))


def run(backend: Backend, plan: Plan, progress: Progress = lambda *_: None) -> Report:
    """Judge `backend`, which must not be cross-checked. A lost device or Ctrl-C aborts the run."""
    report = Report(identify(backend), plan.seed, plan.level)
    try:
        for name, steps in prepare(backend, plan).items():
            result = SuiteResult(name)
            report.suites.append(result)
            _run_suite(steps, result, plan.fail_fast, progress)
            if result.cases and result.cases[-1].lost:
                report.aborted = f"in the {name} suite: {result.cases[-1].lost}"
            if report.aborted or (plan.fail_fast and result.failures):
                return report
    except KeyboardInterrupt:
        report.aborted = INTERRUPTED
        return report
    if plan.case and not any(suite.cases for suite in report.suites if suite.name != REQUIRED):
        raise InputError(
            f"there is no case named '{plan.case}'",
            "copy the whole replay command, with its --seed, --level and --suite",
        )
    return report


def _run_suite(
    steps: Iterable[Step], result: SuiteResult, fail_fast: bool, progress: Progress
) -> None:
    start = time.perf_counter()
    try:
        steps = list(steps)
        for done, step in enumerate(steps):
            progress(result, done, len(steps))
            case = step.judge()
            result.cases.append(case)
            if case.lost or (fail_fast and case.outcome is Outcome.FAILED):
                break
    finally:
        result.seconds = time.perf_counter() - start
    progress(result, len(steps), len(steps))
