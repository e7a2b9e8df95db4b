"""Edge cases constructed from the mathematics."""

from __future__ import annotations

from collections.abc import Iterator

from gold448.conformance.cases import Case, Skip, Subject
from gold448.conformance.suites.edges import agreement, forgeries, messages, zeros


def cases(subject: Subject) -> Iterator[Case | Skip]:
    for topic in forgeries, messages, agreement, zeros:
        yield from topic.cases(subject)
