"""Shows a benchmark's figures as tables, with what a reader must know to compare them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from gold448.bench.published import PAPER, Paper
from gold448.bench.workload import OPERATIONS, VERIFY_KEYS
from gold448.firmware.profiles import SMALL_CACHE
from gold448_cli.terminal import console

if TYPE_CHECKING:
    from gold448.bench.device import Report
    from gold448.bench.host import Report as HostReport

_COUNTERS = {
    "model": "Cycles were counted by a model of the processor and its memory, not on silicon.",
    "dwt": "Cycles were counted by the board (DWT), with its flash wait states.",
    "timer": "Cycles were counted by the board, with a timer.",
    None: "This device has no cycle count. QEMU has none: use a board, or --device sim.",
}
_PROFILE_LINES = 10


def show_host(report: HostReport) -> None:
    from gold448.bench import host

    console.say(f"{report.processor}, {report.kernel} kernel\n")
    for table in host.tables(report):
        _table(table)
        console.say()
    console.say(f"Through Python, with 64-byte messages: the least of {report.batches} batches.")
    console.say("A ratio above 1 is faster than the peer. The *_many times are for each item.")
    console.say("exchange_many is measured with X448.")


def show_device(report: Report) -> None:
    _show_operations(report)
    _show_core(report)
    for name, row in report.operations.items():
        if row.profile:
            _show_profile(OPERATIONS[name].title, row.profile)


def _show_operations(report: Report) -> None:
    clock = f", {report.clock_hz / 1e6:g} MHz" if report.clock_hz else ""
    paper = PAPER.get(report.conditions or "")
    if report.wait_states is not None and not paper:
        clock += f", {report.wait_states} flash wait states"
    mode = ", hardened" * report.hardened
    console.say(console.printable(f"{report.device}, build {report.build}{clock}{mode}"))
    console.say(f"{_COUNTERS[report.counted_by]}\n")
    rows = [["Operation", "Cycles", "ms", "Stack", "Flash", "Best peer", "Ratio", "Peer"]]
    for name, row in report.operations.items():
        alike = row.like_for_like
        figures = [
            (row.cycles, "{:,}"),
            (row.milliseconds, "{:.3f}"),
            (row.stack_bytes, "{:,}"),
            (row.flash_bytes, "{:,}"),
            (row.peer_cycles if alike else None, "{:,}"),
            (row.speedup if alike else None, "{:.2f}x"),
        ]
        peer = f"{row.peer} ({row.peer_source})" if alike else "-"
        rows.append([OPERATIONS[name].title, *_cells(figures), peer])
    _table(rows)
    console.say()
    if report.counted_by:
        console.say(f"Messages have 64 bytes, and verification is a mean over {VERIFY_KEYS} keys.")
        console.say("The field rows are modulo 2^448 - 2^224 - 1.")
        if paper:
            _explain_paper(paper)
        else:
            _explain_peers(report)
        if any(row.cycles is None for row in report.operations.values()):
            lacking = "hardened mode" if report.hardened else "device"
            console.say(f"A row with no cycles is one that the {lacking} does not offer.")
    if report.hardened:
        console.say(
            "Only the rows with a private key are hardened. Drawing randomness is left out."
        )
    if any(row.flash_bytes for row in report.operations.values()):
        console.say("Stack and flash are bytes, from the firmware's ELF. Operations share flash.")
    else:
        console.say("Stack and flash are unknown: there is no ELF with symbols for this build.")


def _show_core(report: Report) -> None:
    from gold448.bench.device import CoreRow

    rows = [
        [
            OPERATIONS[name].title,
            *_cells(
                [
                    (row.core_cycles, "{:,}"),
                    (row.core_peer_cycles, "{:,}"),
                    (row.core_speedup, "{:.2f}x"),
                    (row.core_peer, "{}"),
                ]
            ),
        ]
        for name, row in report.operations.items()
        if isinstance(row, CoreRow)
    ]
    if not rows:
        return
    name = ", ".join(filter(None, ["FPGA core", report.core, "protected" * report.hardened]))
    console.say()
    _table([[name, "Core cycles", "Published", "Ratio", "Paper"], *rows])
    console.say()
    console.say("The core counted these cycles of its own clock. The ratio is of cycles, not time.")
    console.say("Above, X448 has the processor's cycles: SPI, and the wait for the core.")
    if report.core_clock_hz:
        mhz = report.core_clock_hz / 1e6
        console.say(
            f"The core's Verilog was simulated at {mhz:g} MHz, the slowest that is allowed."
        )
    if report.hardened:
        console.say("The paper's count leaves out blinding the scalar and randomising the point.")


def _cells(figures: Iterable[tuple[object, str]]) -> list[str]:
    return ["-" if value is None else form.format(value) for value, form in figures]


def _explain_paper(paper: Paper) -> None:
    console.say(f"A ratio above 1 is faster than the paper, whose chip is the {paper.chip}.")
    console.say("It has no X448 and no signatures: that row has its scalar multiplication.")
    fair = f"{paper.fair_x448 / 1e6:.0f} million"
    console.say(f"X448 on its field routines would take about {fair} cycles, the fairer mark.")


def _explain_peers(report: Report) -> None:
    console.say("They include saving registers, which the ladder does only once.")
    if report.wait_states:
        console.say("They also start with cold caches, which in the ladder are warm.")
    rows = report.operations.values()
    if any(row.like_for_like for row in rows):
        console.say("A ratio above 1 is faster than the peer, with the same flash timing.")
    if report.wait_states is None:
        console.say("No peer is shown, since this device's flash timing is not known.")
    elif any(row.peer and not row.like_for_like for row in rows):
        console.say("Where no peer is shown, none has a count for this flash timing.")
        console.say("To compare at zero wait states, add --clock 24.")
    if report.build.endswith(SMALL_CACHE.name) and not report.core:  # It has one profile.
        console.say("At zero wait states, the fast profile takes fewer cycles (sim:profile=fast).")


def _show_profile(title: str, profile: dict[str, int]) -> None:
    total, shares = sum(profile.values()), list(profile.items())
    if rest := sum(cycles for _, cycles in shares[_PROFILE_LINES:]):
        shares[_PROFILE_LINES:] = [("the rest", rest)]
    console.say()
    rows = [[f"  {console.printable(name)}", f"{n:,}", f"{n / total:.1%}"] for name, n in shares]
    _table([[title, "Own cycles", "Share"], *rows])


def _table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *figures in rows:
        cells = (cell.rjust(width) for cell, width in zip(figures, widths[1:], strict=True))
        console.say("  ".join([label.ljust(widths[0]), *cells]))
