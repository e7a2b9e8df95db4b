"""gold448 conform"""

from __future__ import annotations

import contextlib
import os
import secrets
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gold448.errors import DeviceError, InputError
from gold448_cli import console, options
from gold448_cli.console import Status, printable
from gold448_cli.outputs import Output, write_together

if TYPE_CHECKING:
    from gold448.backends.base import Backend
    from gold448.conformance.results import Finding, Report, SuiteResult
    from gold448.conformance.runner import Plan

# Spelled out, so that --help does not wait for Hypothesis to load.
_SUITES = ("kernels", "rfc", "acvp", "edges", "protocol", "random", "timing")
_LEVELS = ("quick", "default", "long")
_SHOWN_PER_SUITE = 3
_ROW = "{:<10}{:>8}{:>8}{:>9}{:>9}"


@click.command("conform")
@click.option(
    "--suite",
    "suites",
    type=click.Choice(_SUITES),
    multiple=True,
    help="Run only this suite. May be repeated.",
)
@click.option(
    "--level",
    type=click.Choice(_LEVELS),
    default="default",
    help="How much to test. The long level adds the 1,000-round X448.",
)
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Repeat an earlier run.")
@click.option("--case", metavar="NAME", help="Run only this case, as a replay command does.")
@click.option(
    "--vectors",
    type=options.PATH,
    metavar="PATH",
    multiple=True,
    help="An ACVP JSON file, or a folder of them. May be repeated.",
)
@click.option("--fail-fast", is_flag=True, help="Stop at the first failure.")
@click.option("--junit", type=options.PATH, metavar="FILE", help="Write a JUnit XML report.")
@click.option("--json", type=options.PATH, metavar="FILE", help="Write a JSON report.")
@click.option("--html", type=options.PATH, metavar="FILE", help="Write an HTML report.")
@options.device
@options.hardened
def command(
    suites: tuple[str, ...],
    level: str,
    seed: int | None,
    case: str | None,
    vectors: tuple[str, ...],
    fail_fast: bool,
    device: str | None,
    hardened: bool,
    **paths: str | None,
) -> None:
    """Test the host or a device for right answers.

    Runs known answers, edge cases and comparisons with the cryptography package, and tests a
    device's kernels, timing and protocol. Uses test keys only. Exits with 1 if a case fails or
    none could run, and with 3 if the device is lost. Reports replace earlier ones.

    \b
    Example:
      gold448 conform --device sim --html report.html
    """
    from gold448.conformance import reports, runner
    from gold448.conformance.suites import acvp

    outputs = _outputs(paths, vectors)
    arguments = [] if device is None else ["--device", device]
    arguments += ["--hardened"] * hardened
    arguments += [word for path in vectors for word in ("--vectors", path)]
    plan = runner.Plan(
        seed=secrets.randbits(32) if seed is None else seed,
        level=level,
        suites=suites,
        case=case,
        vectors=tuple(each for path in vectors for each in acvp.load(Path(path))),
        fail_fast=fail_fast,
        arguments=arguments,
    )
    screen = _Screen(to_stderr=any(output.is_stdout for output in outputs.values()))

    def save(report: Report) -> None:
        write_together(*((o, reports.render(report, kind).encode()) for kind, o in outputs.items()))

    try:
        report = _run(device, hardened, plan, screen)
    except DeviceError as error:
        from gold448.conformance.results import Report

        # Otherwise CI could pick up the passing report of an earlier run.
        save(Report({"name": device or "host"}, plan.seed, level, aborted=str(error)))
        raise
    try:
        save(report)
    finally:
        screen.summarise(report)
    if report.aborted == runner.INTERRUPTED:
        raise KeyboardInterrupt
    if report.aborted:
        console.error(
            report.aborted, "check the device and its cable, reset it, and run this again"
        )
        raise click.exceptions.Exit(Status.DEVICE_FAILED)
    if not report.ok:
        raise click.exceptions.Exit(Status.REJECTED)


def _outputs(paths: dict[str, str | None], vectors: tuple[str, ...]) -> dict[str, Output]:
    given = {kind: path for kind, path in paths.items() if path is not None}
    if len({os.path.realpath(path) for path in given.values()}) < len(given):
        raise InputError("two reports have the same file", "give each its own")
    return {kind: Output(path, replace=True, inputs=vectors) for kind, path in given.items()}


def _run(device: str | None, hardened: bool, plan: Plan, screen: _Screen) -> Report:
    from gold448.backends.device import DeviceBackend
    from gold448.backends.native import NATIVE
    from gold448.conformance import runner

    with contextlib.ExitStack() as stack:
        backend: Backend = NATIVE
        if device is not None:  # Not cross-checked, so that the suites see the wrong answers.
            opened = DeviceBackend.open(device, hardened=hardened)
            backend = stack.enter_context(contextlib.closing(opened))
        screen.say(f"Testing {backend.name} at the {plan.level} level with seed {plan.seed}")
        screen.say()
        screen.say(_ROW.format("suite", "passed", "failed", "skipped", "seconds"))
        return runner.run(backend, plan, screen.progress)


class _Screen:
    """Everything passes through `say`, so a device's text cannot steer the terminal."""

    def __init__(self, *, to_stderr: bool) -> None:
        self._to_stderr = to_stderr
        self._is_live = sys.stderr is not None and sys.stderr.isatty()

    def say(self, line: str = "") -> None:
        self._status("")
        click.echo(printable(line), err=self._to_stderr)

    def _status(self, text: str) -> None:
        if self._is_live:
            click.echo(f"\r{text:<40}\r", nl=False, err=True)

    def progress(self, suite: SuiteResult, done: int, total: int) -> None:
        if done < total:
            self._status(f"{suite.name:<10}case {done + 1} of {total}")
        elif total:
            counts = suite.passed, len(suite.failures), len(suite.skips)
            self.say(_ROW.format(suite.name, *counts, f"{suite.seconds:.1f}"))

    def summarise(self, report: Report) -> None:
        self.say()
        for suite in report.suites:
            for reason, count in Counter(reason for _, reason in suite.skips).items():
                self.say(f"skipped in {suite.name}: {reason}" + f" ({count} cases)" * (count > 1))
            for case, answer in suite.notes:
                self.say(f"either answer is allowed: {case}: {answer}")
        for suite in report.suites:
            for finding in suite.failures[:_SHOWN_PER_SUITE]:
                self._show(suite.name, finding)
            if (more := len(suite.failures) - _SHOWN_PER_SUITE) > 0:
                self.say(f"{suite.name}: and {more} more, which --html or --json would list")
        self.say()
        for name, value in report.device.items():
            self.say(f"{name:<14}{value}")
        self.say()
        self.say(_verdict(report))

    def _show(self, suite: str, finding: Finding) -> None:
        self.say()
        self.say(f"{suite}: {finding.case}")
        answers = {"expected": finding.expected, "got": finding.actual, "replay": finding.replay}
        for name, text in (finding.inputs | answers).items():
            self.say(f"  {name:<10}{text or '(empty)'}")


def _verdict(report: Report) -> str:
    passed = sum(suite.passed for suite in report.suites)
    failed = sum(len(suite.failures) for suite in report.suites)
    skipped = sum(len(suite.skips) for suite in report.suites)
    counts = f"{passed} passed, {failed} failed, {skipped} skipped"
    if report.aborted:
        return f"ABORTED {report.aborted}; {counts}"
    if failed:
        return f"FAIL in {', '.join(s.name for s in report.suites if s.failures)}: {counts}"
    return f"PASS: {counts}" if report.ok else f"FAIL: nothing could be checked; {counts}"
