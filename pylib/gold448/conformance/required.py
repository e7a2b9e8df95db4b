"""The capabilities that --require insists on."""

from __future__ import annotations

from collections.abc import Callable

from gold448.conformance.cases import Subject
from gold448.conformance.results import CaseResult, Finding, Outcome
from gold448.errors import InputError
from gold448.link import messages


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
