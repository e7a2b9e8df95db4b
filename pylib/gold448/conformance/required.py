"""The capabilities that a run insists on: those of --require, and at least one algorithm."""

from __future__ import annotations

from collections.abc import Callable

from gold448.conformance.cases import COMPUTATIONS, Subject
from gold448.conformance.results import CaseResult, Finding, Outcome
from gold448.errors import InputError
from gold448.link import messages

ANY_ALGORITHM = "any algorithm"


def capability(name: str) -> str:
    """Return a capability's name as DeviceInfo has it, from any letter case."""
    values = messages.message_class("Info").DESCRIPTOR.fields_by_name["capabilities"].enum_type
    names = [messages.enum_name("Capability", n).lower() for n in values.values_by_number if n]
    if name.lower() not in names:
        raise InputError(
            f"there is no capability named '{name}'", f"choose from: {', '.join(sorted(names))}"
        )
    return name.lower()


def judge(subject: Subject, name: str, command: Callable[..., str]) -> CaseResult:
    """`command` makes a command line for this subject from further options."""
    if subject.offers(name):
        return CaseResult(name, Outcome.PASSED)
    replay = command("--require", name, "--suite", "rfc", "--fail-fast")
    finding = Finding(name, {}, f"the capability {name}", subject.lack(name), replay)
    return CaseResult(name, Outcome.FAILED, finding=finding)


def no_algorithm(command: Callable[..., str]) -> CaseResult:
    """Such a device would pass on its frames alone."""
    expected, replay = f"one of {', '.join(COMPUTATIONS)}", command("--suite", "rfc")
    advice = "in the server's table, an exchange or a signature also needs its public_key entry"
    finding = Finding(ANY_ALGORITHM, {}, expected, "none is offered", replay, advice=advice)
    return CaseResult(ANY_ALGORITHM, Outcome.FAILED, finding=finding)
