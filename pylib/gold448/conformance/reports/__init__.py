"""A Report as JUnit XML, JSON or HTML."""

from __future__ import annotations

import dataclasses
import json

from gold448.conformance.reports import junit, page
from gold448.conformance.results import Report


def _as_json(report: Report) -> str:
    return json.dumps({"ok": report.ok, **dataclasses.asdict(report)}, indent=2) + "\n"


def render(report: Report, kind: str) -> str:
    """Return the report's text, where `kind` is "junit", "json" or "html"."""
    return {"junit": junit.render, "json": _as_json, "html": page.render}[kind](report)
