"""What a suite is made of."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from gold448.algorithms import ALGORITHMS, ED448
from gold448.backends.base import Backend
from gold448.backends.reference import REFERENCE
from gold448.conformance.choices import Level
from gold448.conformance.operations import Inputs, Operation
from gold448.device.conversation import Conversation
from gold448.device.pin import Lock
from gold448.errors import DeviceError

_VERIFY = f"{ED448.id}_verify"
COMPUTATIONS = (*(each.capability for each in ALGORITHMS), _VERIFY)  # capabilities
_HOST_OFFERS = {*COMPUTATIONS, "ed448ph", "strict_verify"}
_AS_DOCUMENTED = "the documented reply to each request"


@dataclass
class Case:
    """One question with its right answer. Its keys are test keys, so reports may show them.

    Its name and its question depend on no other case, so that it can be replayed alone. A case
    that tries many inputs sets `inputs` and `expected` to those of the one to report.
    """

    name: str
    inputs: Inputs
    expected: str
    ask: Callable[[], str]
    needs: tuple[str, ...] = ()  # capabilities
    allowed: tuple[str, ...] = ()  # if the RFC leaves a choice, the answers to note
    cycles: list[tuple[str, int]] = field(default_factory=list)
    # If `expected` may itself be wrong: from the actual answer to the host's, and what to suspect.
    second_opinion: Callable[[str], tuple[str, str]] | None = None


class Skip(NamedTuple):
    name: str
    reason: str


def is_group(name: str) -> bool:
    """Whether a name, such as "all p448 cases", stands for cases that were not constructed."""
    return name.startswith("all ") and name.endswith(" cases")


def unlisted(group: str, error: DeviceError) -> Case:
    """A failure in the place of the cases that `error` kept from being constructed."""

    def ask() -> str:
        raise error

    return Case(group, {}, "an answer to construct these cases from", ask)


class DeviationError(Exception):
    """Holds the expected reply, and the actual one."""


def scripted(name: str, inputs: Inputs, script: Callable[[], None], needs: tuple[str, ...]) -> Case:
    """A case of several requests, which raises DeviationError at the first wrong reply."""

    def ask() -> str:
        try:
            script()
        except DeviationError as error:
            case.expected = error.args[0]
            return str(error.args[1])
        return _AS_DOCUMENTED

    case = Case(name, inputs, _AS_DOCUMENTED, ask, needs)
    return case


@dataclass(frozen=True)
class Subject:
    """The backend under test, and how to test it."""

    backend: Backend
    seed: int
    level: Level
    vectors: tuple[KnownAnswer | Skip, ...] = ()
    scratch_slot: int | None = None
    lock: Lock | None = None  # if the store has the user's PIN; one for the run, so one try at most

    @property
    def device(self) -> Conversation | None:
        return self.backend if isinstance(self.backend, Conversation) else None

    def offers(self, capability: str) -> bool:
        if self.device is None:
            return capability in _HOST_OFFERS
        return self.device.offers(capability)

    def lack(self, capability: str) -> str:
        """The reason to skip a case that needs this capability."""
        if self.device is None:
            return f"the host does not offer {capability}"
        in_plain_mode = capability in self.device.info.capabilities
        return f"the {'hardened mode' if in_plain_mode else 'device'} does not offer {capability}"

    def longest(self, capability: str) -> int | None:
        """The longest message for signing or verifying, or None if there is no limit."""
        if self.device is None:
            return None
        info = self.device.info
        limits = {ED448.capability: info.max_signed_message, _VERIFY: info.max_verified_message}
        return limits.get(capability) or None

    def obstacle(self, case: Case) -> str | None:
        """The reason to skip a case, if there is one."""
        for need in case.needs:
            if not self.offers(need):
                return self.lack(need)
            limit = self.longest(need)
            if limit and len(case.inputs.get("message", b"")) > limit:
                return f"the device's {need} takes messages of at most {limit} bytes"
        return None

    def generator(self, purpose: str) -> random.Random:
        """Return random numbers that depend only on the run's seed and on `purpose`."""
        return random.Random(f"{self.seed} {purpose}")

    def case(self, name: str, operation: Operation, expected: str, **inputs: bytes) -> Case:
        return Case(
            f"{operation.name}: {name}",
            inputs,
            expected,
            lambda: operation.answer(self.backend, inputs),
            operation.needs,
        )

    def by_reference(self, name: str, operation: Operation, **inputs: bytes) -> Case:
        """A case whose right answer is that of `cryptography`."""
        return self.case(name, operation, operation.answer(REFERENCE, inputs), **inputs)


class KnownAnswer(NamedTuple):
    name: str
    operation: Operation
    expected: str
    inputs: Inputs
    source: str = "the file"  # where the answer is written
