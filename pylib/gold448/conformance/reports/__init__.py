"""A Report as JUnit XML, JSON or HTML."""

from __future__ import annotations

import re

from gold448.conformance.reports import data, junit, page
from gold448.conformance.results import Report

# How each kind begins, here and in every release.
_OPENING = re.compile(
    rb'\s*(\{\s*"ok":\s*(true|false),\s*"device":\s*\{'
    rb'|<\?xml[^>]*>\s*<testsuites name="gold448 conform"'
    rb"|<!DOCTYPE html>\s*<html.{0,400}<title>gold448 conformance: )",
    re.DOTALL,
)
OPENING_SIZE = 1024


def is_report(opening: bytes) -> bool:
    return bool(_OPENING.match(opening))


def render(report: Report, kind: str) -> str:
    """Return the report's text, where `kind` is "junit", "json" or "html"."""
    return {"junit": junit.render, "json": data.render, "html": page.render}[kind](report)
