"""What a run is asked to do, from the options of the command or of the pytest plugin."""

from __future__ import annotations

import os
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from gold448.conformance import known, required
from gold448.conformance.cases import KnownAnswer, Skip
from gold448.conformance.suites import acvp
from gold448.device.pin import PinSource
from gold448.errors import InputError
from gold448.system import command_line


@dataclass(frozen=True)
class Plan:
    seed: int
    level: str = "default"
    suites: Collection[str] = ()  # all of them, if empty
    case: str | None = None
    vectors: tuple[KnownAnswer | Skip, ...] = ()
    fail_fast: bool = False
    arguments: Sequence[str] = ()  # what a replay needs to find the device and the vectors
    known_failures: tuple[known.Line, ...] = ()
    required: tuple[str, ...] = ()  # capabilities
    scratch_slot: int | None = None
    pin: PinSource | None = None  # asked only if the scratch slot is behind a PIN
    pin_options: Sequence[str] = ()  # that named its source, for a replay

    @classmethod
    def from_options(
        cls,
        *,
        device: str | None,
        hardened: bool,
        seed: int | None,
        level: str,
        suites: Collection[str],
        vectors: Sequence[str],
        known_failures: Sequence[str],
        require: Sequence[str],
        scratch_slot: int | None,
        pin: PinSource | None = None,
        pin_options: Sequence[str] = (),
        case: str | None = None,
        fail_fast: bool = False,
    ) -> Plan:
        """Check the options and read the files that they name. The device is not opened."""
        # The replay of a case repeats its whole run's vectors, whichever suite it is from.
        if vectors and case is None:
            _check_chosen("acvp", suites, "--vectors are")
        if scratch_slot is not None:
            _check_chosen("store", suites, "--scratch-slot is")
        elif pin_options:
            raise InputError(
                f"{pin_options[0]} is for the store suite, so it needs --scratch-slot",
                "leave it out: no other suite needs the PIN",
            )
        # A command that repeats a run on the host must override GOLD448_DEVICE too.
        is_named = device or os.environ.get("GOLD448_DEVICE")
        arguments = ["--device", device or "host"] if is_named else []
        arguments += ["--hardened"] * hardened
        arguments += [word for path in vectors for word in ("--vectors", path)]
        return cls(
            seed=secrets.randbits(32) if seed is None else seed,
            level=level,
            suites=suites,
            case=case,
            vectors=tuple(acvp.load(*map(Path, vectors))),
            fail_fast=fail_fast,
            arguments=arguments,
            known_failures=tuple(
                line for path in known_failures for line in known.load(Path(path))
            ),
            required=tuple(dict.fromkeys(map(required.capability, require))),
            scratch_slot=scratch_slot,
            pin=pin,
            pin_options=pin_options,
        )

    def includes(self, suite: str) -> bool:
        return not self.suites or suite in self.suites

    def command(self, *options: str) -> str:
        """A command line for the same device and vectors."""
        return command_line(["gold448", "conform", *self.arguments, *options])

    def replay(self, suite: str, case: str, *options: str) -> str:
        if suite == "store" and self.scratch_slot is not None:
            options += "--scratch-slot", str(self.scratch_slot), *self.pin_options
        choice = ["--seed", str(self.seed), "--level", self.level, "--suite", suite, "--case", case]
        return self.command(*options, *choice)


def _check_chosen(suite: str, suites: Collection[str], option: str) -> None:
    if suites and suite not in suites:
        raise InputError(
            f"{option} for the {suite} suite, which --suite leaves out", f"add --suite {suite}"
        )
