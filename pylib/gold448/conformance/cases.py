"""What a suite is made of."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from gold448.backends.base import Backend
from gold448.conformance.choices import Level
from gold448.conformance.operations import Inputs, Operation
from gold448.device.conversation import Conversation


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


class Skip(NamedTuple):
    name: str
    reason: str


@dataclass(frozen=True)
class Subject:
    """The backend under test, and how to test it."""

    backend: Backend
    seed: int
    level: Level
    vectors: tuple[KnownAnswer | Skip, ...] = ()

    @property
    def device(self) -> Conversation | None:
        return self.backend if isinstance(self.backend, Conversation) else None

    def offers(self, capability: str) -> bool:
        if self.device is None:
            return capability not in ("cycles", "diagnostics")
        return self.device.offers(capability)

    def lack(self, capability: str) -> str:
        """The reason to skip a case that needs this capability."""
        in_plain_mode = self.device and capability in self.device.info.capabilities
        return f"the {'hardened mode' if in_plain_mode else 'device'} does not offer {capability}"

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


class KnownAnswer(NamedTuple):
    name: str
    operation: Operation
    expected: str
    inputs: Inputs
