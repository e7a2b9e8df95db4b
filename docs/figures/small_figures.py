"""The figures of the AVR's and the MSP430's shipped images, for device_figures.py."""

from __future__ import annotations

import functools

from gold448.bench import device, metering
from gold448.bench.published import PAPER
from gold448.bench.workload import OPERATIONS
from gold448.firmware.shipped import firmware_path

BOARDS = {"avr": "arduino-mega2560", "msp430": "msp430f1611"}
_NAMES = {"avr": "an Arduino Mega", "msp430": "an MSP430F1611"}


@functools.cache
def _report(processor: str) -> device.Report:
    return device.run(f"sim:board={BOARDS[processor]}")


def table(processor: str) -> list[list[str]]:
    """What `bench` reports, with Keccak and the fair mark."""
    report = _report(processor)
    rows = [["Operation", "Cycles", "ms", "Stack", "Flash", "Seo 2019", "Ratio"]]
    for name, row in report.operations.items():
        own = f"{row.cycles:,}", f"{row.milliseconds:,.1f}", f"{row.stack_bytes:,}"
        peer = [f"{row.peer_cycles:,}", f"{row.speedup:.2f}"] if row.peer else ["", ""]
        rows.append([OPERATIONS[name].title, *own, f"{row.flash_bytes:,}", *peer])
    fair = PAPER[processor].fair_x448
    ratio = fair / (report.operations["x448"].cycles or 0)
    mark = [f"about {fair / 1e6:.0f} million", f"{ratio:.2f}"]
    rows.insert(2, ["The same, against the fair mark", "", "", "", "", *mark])
    keccak = metering.keccak_cycles(metering.open_meter(firmware_path(BOARDS[processor])))
    return [*rows, ["Keccak-f[1600]", f"{keccak:,}", *[""] * 5]]


def headline() -> str:
    def figures(processor: str) -> str:
        report = _report(processor)
        x448, sign, verify = (report.operations[n] for n in ("x448", "ed448_sign", "ed448_verify"))
        seconds = [f"{(row.milliseconds or 0) / 1000:.1f}\xa0s" for row in (x448, sign, verify)]
        return (
            f"On {_NAMES[processor]} at {(report.clock_hz or 0) / 1e6:g} MHz, X448 takes "
            f"{(x448.cycles or 0) / 1e6:.1f} million cycles or {seconds[0]}, signing {seconds[1]} "
            f"and verification {seconds[2]}."
        )

    ratios = (f"{_report(each).operations['x448'].speedup:.1f}" for each in BOARDS)
    return (
        f"{' '.join(map(figures, BOARDS))} Both ran in an emulator, where X448 is "
        f"{' and '.join(ratios)} times as fast as the published scalar multiplication."
    )
