"""Rewrites the marked parts of the pages."""

from __future__ import annotations

import re
from pathlib import Path

DOCS = Path(__file__).parent.parent
README = DOCS.parent / "README.md"

Table = list[list[str]]


def replace(page: Path, marker: str, text: str) -> None:
    """Replace what stands between <!-- marker --> and <!-- end -->."""
    pattern = re.compile(rf"(?<=<!-- {marker} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    rewritten, count = pattern.subn(lambda _: text, page.read_text(), count=1)
    if not count:
        raise SystemExit(f"{page} needs the lines <!-- {marker} --> and <!-- end -->")
    page.write_text(rewritten)


def markdown(rows: Table, labels: int = 1) -> str:
    """A table whose first `labels` columns are text, and whose others are numbers."""
    rule = ["---"] * labels + ["---:"] * (len(rows[0]) - labels)
    return "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], rule, *rows[1:]])


def rewrite(page: Path, marker: str, rows: Table, labels: int = 1) -> None:
    replace(page, marker, markdown(rows, labels))
