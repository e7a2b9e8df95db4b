"""The cases that each suite has for one subject."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib import import_module

from gold448.conformance.cases import Case, Skip, Subject, unlisted
from gold448.conformance.choices import LEVELS, SUITE_NAMES, Level
from gold448.errors import DeviceError

SUITES: dict[str, Callable[[Subject], Iterator[Case | Skip]]] = {
    name: import_module(f"gold448.conformance.suites.{name}").cases for name in SUITE_NAMES
}


class Catalogue:
    """Lists a suite when it is first wanted, since constructing its cases takes a while."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self._listed: dict[tuple[str, Level], list[Case | Skip]] = {}

    def cases(self, suite: str, level: Level | None = None) -> list[Case | Skip]:
        level = level or self.subject.level
        if (suite, level) not in self._listed:
            self._listed[suite, level] = list(_listed(suite, replace(self.subject, level=level)))
        return self._listed[suite, level]

    def names_at_any_level(self, suites: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Yield pairs of a suite and a case, those of the subject's own level first."""
        for level in dict.fromkeys([self.subject.level, *LEVELS.values()]):
            for suite in suites:
                yield from ((suite, case.name) for case in self.cases(suite, level))


def _listed(suite: str, subject: Subject) -> Iterator[Case | Skip]:
    try:
        yield from SUITES[suite](subject)
    except DeviceError as error:
        yield unlisted("all further cases", error)
