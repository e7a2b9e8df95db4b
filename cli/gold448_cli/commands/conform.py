"""gold448 conform"""

from __future__ import annotations

import contextlib
import os
import secrets
from collections.abc import Sequence
from itertools import pairwise

import click

from gold448.conformance import LEVEL_NAMES, SUITE_NAMES, Report
from gold448.errors import Gold448Error, InputError
from gold448_cli.arguments import devices, options, parsing, pins
from gold448_cli.files import inputs
from gold448_cli.files.reportfiles import KINDS, ReportFiles
from gold448_cli.terminal import console
from gold448_cli.terminal.conformance import Screen
from gold448_cli.terminal.console import Status

_INPUTS = ("--vectors", "--known-failures", "--pin-file")


class _Conform(parsing.Command):
    """Outdates earlier reports before anything else, even the parsing, can go wrong."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing and not {*ctx.help_option_names} & {*args}:
            paths = [(kind, path) for kind in KINDS for path in _after(f"--{kind}", args)]
            device = [os.environ.get("GOLD448_DEVICE") or None, *_after("--device", args)][-1]
            read = [path for option in _INPUTS for path in _after(option, args)]
            cause = "the run did not start, or was stopped"
            _files(paths, read, device).outdate(Report(_named(device), 0, "default", aborted=cause))
        return super().parse_args(ctx, args)


def _after(option: str, args: list[str]) -> list[str]:
    """Find an option's values in arguments that may not parse, as after `--device $UNSET`."""
    joined = [word.partition("=")[2] for word in args if word.startswith(f"{option}=")]
    return [value for word, value in pairwise(args) if word == option] + joined


@click.command("conform", cls=_Conform)
@click.option(
    "--suite",
    "suites",
    type=click.Choice(SUITE_NAMES),
    multiple=True,
    help="Run only this suite. May be repeated.",
)
@click.option(
    "--level",
    type=click.Choice(LEVEL_NAMES),
    default="default",
    help="How much to test. The long level adds 1,000 rounds of each key agreement.",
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
@click.option(
    "--require",
    metavar="CAPABILITY",
    multiple=True,
    help="Fail if this capability is missing, such as ed448_sign. May be repeated.",
)
@click.option(
    "--known-failures",
    type=options.PATH,
    metavar="FILE",
    multiple=True,
    help="Accept the failures listed here, one SUITE: CASE to a line, and fail if one passes.",
)
@click.option(
    "--scratch-slot",
    type=click.IntRange(min=0),
    metavar="N",
    help="Test the key store in this empty slot, and leave it empty. If the whole store is empty, "
    "test its PIN too.",
)
@pins.added
@click.option("--fail-fast", is_flag=True, help="Stop at the first failure.")
@click.option("--junit", type=options.PATH, metavar="FILE", help="Write a JUnit XML report.")
@click.option("--json", type=options.PATH, metavar="FILE", help="Write a JSON report.")
@click.option("--html", type=options.PATH, metavar="FILE", help="Write an HTML report.")
@options.device
@options.hardened
@options.insecure_link
def command(
    suites: tuple[str, ...],
    level: str,
    seed: int | None,
    case: str | None,
    vectors: tuple[str, ...],
    require: tuple[str, ...],
    known_failures: tuple[str, ...],
    scratch_slot: int | None,
    pin: pins.Pin,
    fail_fast: bool,
    device: str | None,
    hardened: bool,
    insecure_link: bool,
    **paths: str | None,
) -> None:
    """Test the host or a device for right answers.

    Runs known answers, edge cases and comparisons with the cryptography package, and tests a
    device's kernels, timing, protocol and key store. Uses test keys only. Exits with 1 if a case
    fails or none could run, and with 3 if the device is lost. A report replaces only an earlier
    report.

    \b
    Example:
      gold448 conform --device sim --html report.html
    """
    read = [*vectors, *known_failures, *filter(None, [pin.source.file])]
    files = _files([(k, path) for k, path in paths.items() if path is not None], read, device)
    screen = Screen(to_stderr=any(output.is_stdout for output in files.outputs()))
    seed = secrets.randbits(32) if seed is None else seed
    identity = _named(device)
    try:
        from gold448.conformance import runner

        inputs.check_streams(*read)
        plan = runner.Plan.from_options(
            device=device,
            hardened=hardened,
            seed=seed,
            level=level,
            suites=suites,
            vectors=vectors,
            known_failures=known_failures,
            require=require,
            scratch_slot=scratch_slot,
            pin=pin.ask,
            pin_options=_pin_options(pin),
            case=case,
            fail_fast=fail_fast,
        )
        with runner.opened(device, hardened=hardened) as backend:
            identity = runner.identify(backend)
            screen.begin(backend.name, level, seed)
            report = runner.run(backend, plan, screen.progress)
    except Gold448Error as error:
        with contextlib.suppress(InputError):  # The first cause is the one to tell.
            files.save(Report(identity, seed, level, aborted=str(error)))
        raise
    try:
        files.save(report)
    finally:
        screen.summarise(report)
    if report.aborted == runner.INTERRUPTED:
        raise KeyboardInterrupt
    if report.aborted:
        advice = report.suites[-1].failures[-1].advice
        console.error(report.aborted, advice or "check the device, reset it, and run this again")
        raise click.exceptions.Exit(Status.DEVICE_FAILED)
    if not report.ok:
        raise click.exceptions.Exit(Status.REJECTED)


def _pin_options(pin: pins.Pin) -> list[str]:
    """Read the PIN, so that no replay repeats one that was given in place of a name."""
    if not (pin.source.readings and pin.source.option):
        return []
    name = pin.source.file or str(pin.source.variable)
    return [pin.source.option, name, *["--insecure-link"] * pin.insecure_link]


def _files(paths: list[tuple[str, str]], read: Sequence[str], device: str | None) -> ReportFiles:
    return ReportFiles(paths, [*read, *devices.files_of(device)])


def _named(device: str | None) -> dict[str, str]:
    """All that is known of a device that has not answered."""
    return {"name": device or "host"}
