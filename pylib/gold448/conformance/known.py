"""The file of --known-failures: a case on each line, as `SUITE: CASE`, with `*` as a wildcard."""

from __future__ import annotations

import difflib
import fnmatch
import glob
from pathlib import Path
from typing import NamedTuple

from gold448.conformance.cases import is_group
from gold448.conformance.catalogue import Catalogue
from gold448.conformance.choices import SUITE_NAMES
from gold448.errors import InputError
from gold448.formats import text
from gold448.formats.files import read_capped

_MAX_FILE_SIZE = 1 << 20
_FORM = "write a case on each line, as conform lists it: edges: ed448 verify: S + L"


class Line(NamedTuple):
    path: Path
    number: int
    pattern: str

    def __str__(self) -> str:
        return f"line {self.number} of {self.path}"

    @property
    def suite(self) -> str | None:
        """None for a bare case name, which is sought in every suite."""
        first = self.pattern.partition(": ")[0]
        return first if first in SUITE_NAMES else None

    def matches(self, suite: str, case: str) -> bool:
        pattern = "*".join(map(glob.escape, self.pattern.split("*")))
        return any(fnmatch.fnmatchcase(name, pattern) for name in (f"{suite}: {case}", case))


def load(path: Path) -> tuple[Line, ...]:
    data = read_capped(path, _MAX_FILE_SIZE, "a list of known failures", _FORM)
    lines = []
    for number, written in enumerate(text.decode(data).split("\n"), 1):
        line = Line(path, number, " ".join(written.partition("#")[0].split()))
        if not line.pattern:
            continue
        if "\ufffd" in line.pattern or not line.pattern.isprintable():
            raise InputError(f"{line} is not UTF-8 text", "save the file as plain text in UTF-8")
        lines.append(line)
    return tuple(lines)


def check(lines: tuple[Line, ...], catalogue: Catalogue) -> None:
    """Refuse a line that names no case, whichever suites and level this run has chosen."""
    for line in lines:
        suites = [line.suite] if line.suite else SUITE_NAMES
        seen = []
        for suite, case in catalogue.names_at_any_level(suites):
            # The cases behind a skipped group have no names to compare with.
            if line.matches(suite, case) or (line.suite and is_group(case)):
                break
            seen.append(f"{suite}: {case}")
        else:
            # The line is not repeated, since the file may be a key that was named by mistake.
            nearest = difflib.get_close_matches(line.pattern, seen, n=1)
            hints = [f"did you mean: {each}" for each in nearest]
            raise InputError(f"{line} matches no case", *hints, _FORM)
