"""Measures a device. Cycles come over the protocol; stack and flash come from its image."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

from gold448.algorithms import P448, X448
from gold448.backends.device import CHECK_FIRMWARE
from gold448.bench import metering
from gold448.bench.conditions import flash_timing, processor
from gold448.bench.published import BISHEH_NIASAR, DESIGNS, PAPER, PEERS, SEO
from gold448.bench.workload import HARDENED, OPERATIONS, VERIFY_KEYS, sample, symbol_of
from gold448.device.conversation import Conversation
from gold448.device.diagnostics import FIELD_448, diagnose, offered_representation, representation
from gold448.device.spec import SimOptions, parse
from gold448.errors import DeviceError, InputError
from gold448.firmware import shipped
from gold448.firmware.board import core_of, read_board
from gold448.firmware.profiles import profile_of
from gold448.link import messages
from gold448.link.channel import RefusedError
from gold448.sim.flashtiming import ZERO_WAIT, FlashTiming, chip_with


@dataclass
class Row:
    """One operation's figures. None is a figure that could not be had.

    Where the peer has no count for the device's conditions, it has that for zero wait states, and
    `like_for_like` is false.
    """

    peer: str | None = None
    peer_cycles: int | None = None
    cycles: int | None = None
    milliseconds: float | None = None
    speedup: float | None = None
    stack_bytes: int | None = None
    flash_bytes: int | None = None
    profile: dict[str, int] | None = None
    peer_conditions: str | None = None
    peer_source: str | None = None
    like_for_like: bool = False


@dataclass
class CoreRow(Row):
    """An operation that an FPGA core computes. `cycles` are the processor's, which waits for it.

    The library's function is not used, so its stack, flash and peers are left out.
    """

    core_cycles: int | None = None
    core_peer: str | None = None
    core_peer_cycles: int | None = None
    core_speedup: float | None = None


@dataclass
class Report:
    """What `gold448 bench --device` shows. `counted_by` is "model", "dwt", "timer" or None.

    `conditions` names a processor in PAPER, or else the flash's timing in CHIPS, if it is known and
    is one of them. `core` is the size of an FPGA core, whose clock is known only in the sim.
    """

    device: str
    build: str
    clock_hz: int | None
    counted_by: str | None
    hardened: bool = False
    operations: dict[str, Row] = field(default_factory=dict)
    conditions: str | None = None
    wait_states: int | None = None
    core: str | None = None
    core_clock_hz: int | None = None


def run(
    spec: str, *, profile: bool = False, clock_hz: int | None = None, hardened: bool = False
) -> Report:
    """Measure the device that `spec` names, and check each answer that is counted."""
    sim = parse(spec).sim
    if profile and sim is None:
        raise InputError("only the sim can be profiled", "give --device sim")
    device = Conversation.open(spec, hardened=hardened)
    with contextlib.closing(device), _clocked(device, clock_hz):
        info = device.info
        counts = "cycles" in info.capabilities
        family = processor(device)
        own_counter = "timer" if family in PAPER else "dwt"
        counter = ("model" if sim else own_counter) if counts else None
        report = Report(device.name, info.build, info.clock_hz or None, counter, hardened)
        timing = flash_timing(device) if counts and family not in PAPER else None
        if timing:
            report.conditions, report.wait_states = chip_with(timing), timing.waits
        elif family in PAPER:
            report.conditions, report.wait_states = family, 0
        offered = [name for name in OPERATIONS if _offers(device, name)]
        on_core = []
        if device.offers("x448_core"):
            on_core = [name for name in offered if OPERATIONS[name].algorithm is X448]
            report.core = core_of(info.board)
            report.core_clock_hz = read_board(sim.board).fpga_hz if sim else None
        for name in OPERATIONS:
            if name in on_core:
                row: Row = _count_core(device, name, report.core) if counts else CoreRow()
            else:
                # The peers have no hardened mode.
                alone = name not in offered or (hardened and name in HARDENED)
                row = Row() if alone else _with_peer(name, report.conditions)
                row.cycles = _count(device, name) if counts and name in offered else None
            report.operations[name] = row
            if row.cycles and info.clock_hz:
                row.milliseconds = 1000 * row.cycles / info.clock_hz
            if row.cycles and row.peer_cycles:
                row.speedup = row.peer_cycles / row.cycles
    if elf := _find_image(sim, info.board, info.build):
        in_image = [name for name in offered if name not in on_core]
        _add_image_figures(report, in_image, elf, (timing or ZERO_WAIT) if profile else None)
    return report


def _offers(device: Conversation, name: str) -> bool:
    if OPERATIONS[name].algorithm is None:
        return offered_representation(device, FIELD_448) is not None
    return device.offers(OPERATIONS[name].capability)


def _with_peer(name: str, conditions: str | None) -> Row:
    if conditions in PAPER:
        if (cycles := PAPER[conditions].cycles.get(name)) is None:
            return Row()
        return Row(SEO, cycles, peer_conditions=conditions, peer_source="paper", like_for_like=True)
    counts = PEERS.get(name, {})
    chip = conditions if conditions in counts else "zero"
    if (peer := counts.get(chip)) is None:
        return Row()
    return Row(
        peer.name,
        peer.cycles,
        peer_conditions=chip,
        peer_source=peer.source,
        like_for_like=chip == conditions,
    )


@contextlib.contextmanager
def _clocked(device: Conversation, hz: int | None) -> Iterator[None]:
    usual = device.info.clock_hz
    if hz is None or hz == usual:
        yield
        return
    if not device.offers("clock"):
        raise InputError(f"{device.name} cannot change its clock", "leave --clock out")
    try:
        device.set_clock(hz)
    except RefusedError as error:
        raise InputError(
            f"{device.name} cannot run at {hz / 1e6:g} MHz",
            f"it runs at {usual / 1e6:g} MHz; the STM32 boards also offer --clock 24",
        ) from error
    try:
        yield
    finally:
        # If the device is out of reach, its idle timeout does the same.
        with contextlib.suppress(DeviceError):
            device.set_clock(usual)


def _find_image(sim: SimOptions | None, board: str, build: str) -> Path | None:
    """Return the ELF that the device runs: the sim's, or a shipped one with its build's name."""
    if sim is not None:
        return sim.image()
    profile = profile_of(build)
    if profile is None or board not in shipped.boards(profile):
        return None
    elf = shipped.firmware_path(board, profile)
    return elf if build.encode() + b"\0" in elf.read_bytes() else None


def _add_image_figures(
    report: Report, names: list[str], elf: Path, profile_with: FlashTiming | None
) -> None:
    """Add stack and flash, and with a timing, where the cycles go."""
    profile = profile_with is not None
    with contextlib.closing(metering.open_meter(elf, profile_with or ZERO_WAIT)) as meter:
        for name in names:
            row = report.operations[name]
            if profile or symbol_of(name, report.hardened) in meter.program.names():
                keys = VERIFY_KEYS if profile else 1
                cost = metering.measure(meter, name, keys, hardened=report.hardened)
                row.stack_bytes, row.flash_bytes = cost.stack, cost.flash
                row.profile = cost.profile if profile else None


def _count(device: Conversation, name: str) -> int | None:
    if OPERATIONS[name].algorithm is None:
        return _count_routine(device, name)
    keys = VERIFY_KEYS if name == "ed448_verify" else 1
    return round(mean(count_request(device, name, index) for index in range(keys))) or None


def _count_core(device: Conversation, name: str, size: str | None) -> CoreRow:
    reply = _counted_reply(device, name, 0)
    row = CoreRow(cycles=reply.cycles or None, core_cycles=reply.core_cycles or None)
    if size and row.core_cycles:
        design = DESIGNS[size, device.hardened]
        row.core_peer = f"{BISHEH_NIASAR}, design {design.name}{', protected' * device.hardened}"
        row.core_peer_cycles, row.core_speedup = design.cycles, design.cycles / row.core_cycles
    return row


def count_request(device: Conversation, name: str, index: int = 0) -> int:
    """Return the cycles that a device reports for an operation on a sample, if it is right."""
    return int(_counted_reply(device, name, index).cycles)


def _counted_reply(device: Conversation, name: str, index: int) -> Any:
    given, algorithm = sample(index), OPERATIONS[name].algorithm
    seed = {"secret": given.seed}
    content = {"message": given.message}

    def ask(body: str, **request: Any) -> Any:
        return device.request(body, count_cycles=True, **request)

    if algorithm in given.exchanges:
        secret, public, peer, shared = given.exchanges[algorithm]
        if name == algorithm.id:
            request = {algorithm.wire_request: {"key": {"secret": secret}, "peer": peer}}
            reply = ask("shared_secret", **request)
            right = reply.shared_secret == shared
        else:
            reply = ask("public_key", **{name: {"secret": secret}})
            right = reply.public_key == public
    elif name == "ed448_keygen":
        reply = ask("public_key", ed448_public=seed)
        right = reply.public_key == given.public
    elif name == "ed448_sign":
        operation = device.request("public_key", load_signer=seed).id
        reply = ask("signature", sign={"operation": operation, "content": content})
        right = reply.signature == given.signature
    else:
        signed = {"public_key": given.public, "signature": given.signature, "content": content}
        reply = ask("verdict", verify=signed)
        right = messages.enum_name("Verdict", reply.verdict) == "VALID"
    _require(right, device, name)
    return reply


def _count_routine(device: Conversation, name: str) -> int | None:
    form = representation(device)
    a, b = (int.from_bytes(sample(index).exchanges[X448].peer, "little") for index in range(2))
    operands, answer = {
        "field_mul": ([a, b], a * b % P448),
        "field_sqr": ([a], a * a % P448),
        "field_invert": ([a], pow(a, -1, P448)),
    }[name]
    result, cycles = diagnose(device, name, *map(form.pack, operands), count_cycles=True)
    _require(form.unpack(result) % P448 == answer, device, name)
    _, overhead = diagnose(device, "nothing", count_cycles=True)
    return cycles - overhead if cycles > overhead else None


def _require(right: bool, device: Conversation, name: str) -> None:
    if not right:
        raise DeviceError(
            f"{device.name} gave a wrong answer for {OPERATIONS[name].title}", CHECK_FIRMWARE
        )
