"""Measures the shipped images, and rewrites the chart and the marked parts of pages.

With the argument `small` it measures only the AVR and the MSP430, and with `arm` the STM32F407.
"""

from __future__ import annotations

import functools
import sys
import textwrap

import buildsys
import chart
import small_figures
from buildsys.device import kept_functions
from gold448.bench import metering
from gold448.bench.published import PEERS
from gold448.bench.workload import HARDENED, OPERATIONS
from gold448.firmware.elf import Elf
from gold448.firmware.profiles import PROFILES
from gold448.firmware.shipped import firmware_path
from gold448.sim.flashtiming import CHIPS
from gold448.sim.unicorn.meter import Meter
from pages import DOCS, README, Table, replace, rewrite

ROUTINES = [name for name in OPERATIONS if name.startswith("field_")]
WHOLE = [name for name in OPERATIONS if name not in ROUTINES]
HEADLINE = ["x448", "ed448_sign", "ed448_verify", "x25519"]
# The profile that is shown for each of the conditions, where there is room for only one.
SHOWN = {"zero": "fast", "f407": "small-cache", "g431": "small-cache"}


@functools.cache
def meter(profile: str, slow_sram: bool) -> Meter:
    return Meter(firmware_path(profile=profile), slow_sram=slow_sram)


@functools.cache
def cost(
    name: str, profile: str, chip: str, *, hardened: bool = False, slow_sram: bool = False
) -> metering.Cost:
    chosen = meter(profile, slow_sram)
    chosen.flash = CHIPS[chip].timing
    return metering.measure(chosen, name, hardened=hardened)


def linked_alone(functions: list[str], profile: str) -> int:
    elf = Elf(buildsys.arm_library(buildsys.Variant().with_profile(profile), only=functions))
    return sum(len(segment.data) for segment in elf.segments)


def compared(name: str, chip: str) -> list[str]:
    """Each profile's cycles, the best peer's, and the ratio of that to the fewest of ours."""
    counts = [cost(name, profile, chip).cycles for profile in PROFILES]
    cells = [f"**{count:,}**" if count == min(counts) else f"{count:,}" for count in counts]
    if (peer := PEERS.get(name, {}).get(chip)) is None:
        return [*cells, "", ""]
    ratio = peer.cycles / min(counts)
    return [*cells, f"{peer.cycles:,} ({peer.name}, {peer.source})", f"{ratio:.2f}"]


def cycles_table(names: list[str], chip: str) -> Table:
    rows = [[OPERATIONS[name].title, *compared(name, chip)] for name in names]
    return [["Operation", *PROFILES, "Best peer", "Ratio"], *rows]


def routines_table() -> Table:
    meters = (Meter(firmware_path(profile=profile)) for profile in PROFILES)
    keccak = [f"{metering.keccak_cycles(each):,}" for each in meters]
    return [*cycles_table(ROUTINES, "zero"), ["Keccak-f[1600]", *keccak, "", ""]]


def slow_sram_table() -> Table:
    def added(name: str, profile: str) -> str:
        slow, usual = cost(name, profile, "zero", slow_sram=True), cost(name, profile, "zero")
        return f"{slow.cycles / usual.cycles - 1:.1%}"

    rows = [[OPERATIONS[name].title, *(added(name, each) for each in PROFILES)] for name in WHOLE]
    return [["Operation", *PROFILES], *rows]


def memory_table() -> Table:
    rows = [["Operation", *(f"{what}, {each}" for what in ("Stack", "Flash") for each in PROFILES)]]
    for name in WHOLE:
        stacks = [cost(name, profile, "zero").stack for profile in PROFILES]
        flash = [linked_alone([OPERATIONS[name].symbol], profile) for profile in PROFILES]
        rows.append([OPERATIONS[name].title, *(f"{size:,}" for size in (*stacks, *flash))])
    whole = [f"{linked_alone(kept_functions(), profile):,}" for profile in PROFILES]
    return [*rows, ["Everything, the hardened mode included", *[""] * len(PROFILES), *whole]]


def hardened_table() -> Table:
    rows = [["Build", "Operation", "Plain", "Hardened", "Stack", "Flash"]]
    for chip in "zero", "f407":
        for name in HARDENED:
            plain, hard = (
                cost(name, SHOWN[chip], chip),
                cost(name, SHOWN[chip], chip, hardened=True),
            )
            build = f"{SHOWN[chip]}, {CHIPS[chip].title}" * (name == HARDENED[0])
            figures = plain.cycles, hard.cycles, hard.stack, hard.flash
            rows.append([build, OPERATIONS[name].title, *(f"{figure:,}" for figure in figures)])
    return rows


def panels() -> chart.Panels:
    def bars(name: str, chip: str) -> list[chart.Bar]:
        found = [chart.Bar(cost(name, SHOWN[chip], chip).cycles, "gold448 (model)", True)]
        if peer := PEERS[name].get(chip):
            found.append(chart.Bar(peer.cycles, f"{peer.name} ({peer.source})", False))
        return found

    def title(chip: str) -> str:
        where = "from the flash of an" if CHIPS[chip].timing.waits else "at"
        return f"Cycles {where} {CHIPS[chip].title}: the {SHOWN[chip]} profile"

    return {
        title(chip): {OPERATIONS[name].title: bars(name, chip) for name in HEADLINE}
        for chip in SHOWN
    }


def headline() -> str:
    board = CHIPS["f407"]
    x448, sign, verify, x25519 = (
        f"{1000 * cost(name, SHOWN['f407'], 'f407').cycles / (board.clock_hz or 0):.1f} ms"
        for name in HEADLINE
    )
    x448_size, x25519_size, whole = (
        linked_alone(each, "compact") / 1000
        for each in (["gold448_x448"], ["gold448_x25519"], kept_functions())
    )
    text = (
        f"From the flash of an {board.title}, by a cycle model, X448 takes {x448}, signing {sign}, "
        f"verification {verify} and X25519 {x25519}. The compact profile fits X448 in "
        f"{x448_size:.1f} KB, X25519 in {x25519_size:.1f} KB, and everything in {whole:.0f} KB "
        "of flash."
    )
    return textwrap.fill(text, 105) + "\n"


def arm() -> None:
    performance, measuring = DOCS / "performance.md", DOCS / "internals/measuring.md"
    for chip in CHIPS:
        rewrite(performance, chip, cycles_table(WHOLE, chip))
    rewrite(measuring, "routines", routines_table())
    rewrite(performance, "memory", memory_table())
    rewrite(measuring, "slow-sram", slow_sram_table())
    rewrite(performance, "hardened", hardened_table(), labels=2)
    replace(README, "headline", headline())
    (DOCS / "figures/cycles.svg").write_text(chart.svg(panels()))


def small() -> None:
    for processor in small_figures.BOARDS:
        rewrite(DOCS / "performance.md", processor, small_figures.table(processor))
    text = textwrap.fill(small_figures.headline(), 105).replace("\xa0", " ")
    replace(README, "small-headline", text + "\n")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("arm", "small"):
        {"arm": arm, "small": small}[part]()
