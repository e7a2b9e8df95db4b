"""Asks one case's question, and decides what its answer means."""

from __future__ import annotations

import time
from dataclasses import replace

from gold448.conformance.cases import Case, Skip, Subject
from gold448.conformance.known import Line
from gold448.conformance.operations import refusal
from gold448.conformance.plan import Plan
from gold448.conformance.rawlink import RawLink
from gold448.conformance.results import CaseResult, Finding, Outcome
from gold448.errors import Gold448Error


def judge(subject: Subject, plan: Plan, suite: str, case: Case | Skip) -> CaseResult:
    """Whatever the device does, this returns. Its `lost` tells whether the run can go on."""
    if isinstance(case, Skip):
        return CaseResult(case.name, Outcome.SKIPPED, note=case.reason)
    if reason := subject.obstacle(case):
        return CaseResult(case.name, Outcome.SKIPPED, note=reason)
    start = time.perf_counter()
    actual, error = _ask(case)
    result = CaseResult(case.name, Outcome.PASSED, time.perf_counter() - start, cycles=case.cycles)
    line = next((each for each in plan.known_failures if each.matches(suite, case.name)), None)

    if actual in (case.expected, *case.allowed):
        if line:
            finding = _now_passing(plan, suite, case, line)
            return replace(result, outcome=Outcome.FAILED, finding=finding)
        return replace(result, note=actual if actual in case.allowed else "")

    inputs = {name: value.hex() for name, value in case.inputs.items()}
    finding = Finding(case.name, inputs, case.expected, actual, plan.replay(suite, case.name))
    if error:
        finding = replace(finding, advice="; ".join(error.hints))
        if subject.device and not RawLink.can_reach(subject.device):
            return replace(result, outcome=Outcome.FAILED, finding=finding, lost=str(error))
    elif case.second_opinion:
        host, advice = case.second_opinion(actual)
        finding = replace(finding, host=host, advice=advice)
    outcome = Outcome.KNOWN if line else Outcome.FAILED
    return replace(result, outcome=outcome, finding=finding, can_be_listed=True)


def _ask(case: Case) -> tuple[str, Gold448Error | None]:
    """Return the answer, and the error if there was none."""
    try:
        return case.ask(), None
    except Gold448Error as error:
        if refused := refusal(error):
            return refused, None
        return f"no usable answer: {error}", error


def _now_passing(plan: Plan, suite: str, case: Case, line: Line) -> Finding:
    is_exact = line.pattern == f"{suite}: {case.name}"
    advice = f"remove {line}" if is_exact else f"remove {line}, or narrow it to the cases that fail"
    replay = plan.replay(suite, case.name, "--known-failures", str(line.path))
    actual = f"it now passes, with seed {plan.seed}"  # Some cases fail only with some seeds.
    return Finding(case.name, {}, "a known failure", actual, replay, advice=advice)
