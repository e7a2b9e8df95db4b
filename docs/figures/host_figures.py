"""Measures this computer, and rewrites performance.md's tables for each kernel that it runs.

With GOLD448_KERNEL set, only that kernel is measured.
"""

from __future__ import annotations

import os
import subprocess
import sys

from gold448.backends import kernel
from gold448.bench import host
from pages import DOCS, markdown, replace

BATCHES = 300


def rewrite_tables() -> None:
    report = host.run(BATCHES)
    peers = ", ".join(f"{name} ({version})" for name, version in report.peers.items())
    setting = f"{report.processor}, {report.kernel} kernel, the least of {BATCHES} batches.\n"
    text = "\n".join([f"{setting}Peers: {peers}.\n", *map(markdown, host.tables(report))])
    # Each kernel has its own place, so that one machine's run keeps another's figures.
    replace(DOCS / "performance.md", f"host-{kernel.NAME}", text)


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
