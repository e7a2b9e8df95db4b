"""Measures each kernel that this computer runs, and rewrites the host's table in performance.md."""

from __future__ import annotations

import multiprocessing
import os

from gold448.backends import kernel
from gold448.bench import host
from pages import DOCS, Table, markdown, replace

BATCHES = 300


def measure(name: str) -> host.Report:
    """A process has one kernel for good, so each gets a new one."""
    print(f"measuring the {name} kernel", flush=True)
    os.environ["GOLD448_KERNEL"] = name
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(host.run, [BATCHES])


def table(reports: list[host.Report]) -> Table:
    """A column for each kernel, and one for each peer with its least time in all the runs."""
    first = reports[0]
    times, *_, streams = host.tables(first)
    rows = [["Microseconds", *(report.kernel for report in reports), *first.peers]]
    for name, (title, *_) in zip(first.operations, times[1:], strict=True):
        runs = [report.operations[name] for report in reports]
        theirs = [min(run.peer_microseconds[peer] for run in runs) for peer in first.peers]
        ours = [run.microseconds for run in runs]
        rows.append([title, *(f"{time:,.1f}" for time in ours + theirs)])
    for index, (title, *_) in enumerate(streams[1:], 1):
        rates = ("{1} ({2})".format(*host.tables(report)[-1][index]) for report in reports)
        rows.append([f"{title}: a stream, in MB/s", *rates, *[""] * len(first.peers)])
    return rows


def text(reports: list[host.Report]) -> str:
    peers = ", ".join(f"{name} ({version})" for name, version in reports[0].peers.items())
    setting = f"{reports[0].processor}, the least of {BATCHES} batches.\nPeers: {peers}.\n"
    return f"{setting}\n{markdown(table(reports))}"


if __name__ == "__main__":
    slowest_first = [kernel.setting(each) for each in reversed(kernel.runnable())]
    replace(DOCS / "performance.md", "host", text([measure(name) for name in slowest_first]))
