"""Measures this computer, and rewrites the host's tables in performance.md."""

from __future__ import annotations

import re
from pathlib import Path

from gold448.bench import host

PAGE = Path(__file__).with_name("performance.md")
BATCHES = 100


def markdown(rows: list[list[str]]) -> str:
    rows = [rows[0], ["---", *["---:"] * (len(rows[0]) - 1)], *rows[1:]]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main() -> None:
    report = host.run(BATCHES)
    peers = ", ".join(f"{name} ({version})" for name, version in report.peers.items())
    setting = f"{report.processor}, {report.kernel} kernel, the least of {BATCHES} batches.\n"
    text = "\n".join([f"{setting}Peers: {peers}.\n", *map(markdown, host.tables(report))])
    # Each kernel has its own place, so that one machine's run keeps another's figures.
    pattern = re.compile(rf"(?<=<!-- host-{report.kernel} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    PAGE.write_text(pattern.sub(lambda _: text, PAGE.read_text(), count=1))


if __name__ == "__main__":
    main()
