"""gold448 conform"""

from __future__ import annotations

import secrets

import click

from gold448.conformance.cases import Failure, run_suite
from gold448.conformance.suites import SUITES
from gold448.connection import Device
from gold448_cli import options
from gold448_cli.backend import open_backend
from gold448_cli.console import Status, printable

_SHOWN_PER_SUITE = 3
_ROW = "{:<10}{:>8}{:>8}"


@click.command("conform")
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    metavar="N",
    help="Repeat the random cases of an earlier run.",
)
@options.device
def command(seed: int | None, device: str | None) -> None:
    """Test the host or a device for right answers.

    Runs the RFCs' known answers, and random comparisons with the cryptography package. Uses
    test keys only. Exits with 1 if any case fails.

    \b
    Example:
      gold448 conform --device sim
    """
    if seed is None:
        seed = secrets.randbits(32)
    results = []
    # Unchecked, so that the suites see the wrong answers.
    with open_backend(device, cross_check=False) as backend:
        subject = backend.name
        if isinstance(backend, Device):
            subject += f" (board {backend.info.board}, build {backend.info.build})"
        click.echo(f"Testing {printable(subject)} with seed {seed}\n")
        click.echo(_ROW.format("suite", "passed", "failed"))
        for name, cases in SUITES.items():
            result = run_suite(name, cases(seed), backend)
            click.echo(_ROW.format(name, result.passed, len(result.failures)))
            results.append(result)

    for result in results:
        for failure in result.failures[:_SHOWN_PER_SUITE]:
            _show(result.name, failure)
    failed = sum(len(result.failures) for result in results)
    total = failed + sum(result.passed for result in results)
    if failed:
        click.echo(f"\nFAIL: {failed} of {total} cases; to repeat them, add --seed {seed}")
        raise click.exceptions.Exit(Status.REJECTED)
    click.echo(f"\nPASS: all {total} cases")


def _show(suite: str, failure: Failure) -> None:
    case = failure.case
    click.echo(f"\n{suite}: {case.name}: {case.operation}")
    rows = {name: value.hex() for name, value in case.inputs.items()}
    for name, text in {**rows, "expected": case.expected, "got": failure.actual}.items():
        click.echo(f"  {name:<10}{printable(text)}")
