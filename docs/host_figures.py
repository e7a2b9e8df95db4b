"""Measures this computer, and rewrites performance.md's tables for each kernel that it runs.

With GOLD448_KERNEL set, only that kernel is measured.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
from pathlib import Path

from gold448.backends import kernel
from gold448.bench import host

PAGE = Path(__file__).with_name("performance.md")
BATCHES = 300


def markdown(rows: list[list[str]]) -> str:
    rows = [rows[0], ["---", *["---:"] * (len(rows[0]) - 1)], *rows[1:]]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def rewrite_tables() -> None:
    # Each kernel has its own place, so that one machine's run keeps another's figures.
    mark = f"<!-- host-{kernel.NAME} -->"
    place = re.compile(rf"(?<={mark}\n).*?(?=<!-- end -->)", re.DOTALL)
    if not place.search(PAGE.read_text()):
        sys.exit(f"{PAGE} has no place for these tables: add the lines {mark} and <!-- end -->")
    report = host.run(BATCHES)
    peers = ", ".join(f"{name} ({version})" for name, version in report.peers.items())
    setting = f"{report.processor}, {report.kernel} kernel, the least of {BATCHES} batches.\n"
    text = "\n".join([f"{setting}Peers: {peers}.\n", *map(markdown, host.tables(report))])
    PAGE.write_text(place.sub(lambda _: text, PAGE.read_text(), count=1))


def main() -> None:
    if os.environ.get("GOLD448_KERNEL"):
        rewrite_tables()
        return
    for name in map(kernel.setting, kernel.runnable()):  # A process has one kernel for good.
        print(f"measuring the {name} kernel", flush=True)
        environment = {**os.environ, "GOLD448_KERNEL": name}
        if status := subprocess.call([sys.executable, __file__], env=environment):
            sys.exit(status)


if __name__ == "__main__":
    main()
