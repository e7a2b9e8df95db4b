"""Measures the library's functions in a firmware image, in an emulator."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from gold448.algorithms import X448
from gold448.bench.workload import OPERATIONS, VERIFY_KEYS, sample, symbol_of
from gold448.errors import DeviceError
from gold448.firmware.elf import Elf
from gold448.sim.flashtiming import ZERO_WAIT, FlashTiming
from gold448.sim.meter import Call, Meter
from gold448.sim.unicorn import importing_emulator

_KEY_SIZE, _ELEMENT_SIZE = 256, 60  # room for a gold448_ed448_key, and a field element
_RANDOM = bytes(range(64))  # Any will do: it changes neither the result nor the cycles.


class Cost(NamedTuple):
    """The mean cycles and the deepest stack of an operation's calls."""

    cycles: int
    stack: int
    flash: int
    profile: dict[str, int]  # the costliest function first


def open_meter(elf: Path, timing: FlashTiming = ZERO_WAIT) -> Meter:
    """Load an image into the emulator of its processor. Only Arm's flash has a timing."""
    if Elf(elf, None).architecture.name != "arm":
        from gold448.sim.iss.meter import Meter as SmallMeter

        return SmallMeter(elf)
    with importing_emulator():
        from gold448.sim.unicorn.meter import Meter as ArmMeter
    return ArmMeter(elf, timing)


def measure(
    meter: Meter, name: str, verify_keys: int = VERIFY_KEYS, *, hardened: bool = False
) -> Cost:
    """Measure one of OPERATIONS."""
    count = verify_keys if name == "ed448_verify" else 1
    calls = [_call(meter, name, index, hardened) for index in range(count)]
    profile = sum((call.profile for call in calls), Counter[str]())
    return Cost(
        cycles=round(profile.total() / count),
        stack=max(call.stack for call in calls),
        flash=meter.program.flash(symbol_of(name, hardened)),
        profile={function: round(cycles / count) for function, cycles in profile.most_common()},
    )


def keccak_cycles(meter: Meter) -> int:
    """Measure one Keccak-f[1600]."""
    return meter.call("gold448_keccak_f1600", bytes(200)).cycles


def _call(meter: Meter, name: str, index: int, hardened: bool) -> Call:
    symbol, given = symbol_of(name, hardened), sample(index)
    content = (given.message, len(given.message), 0, 0)  # with no context
    random = [_RANDOM] if hardened else []
    if (algorithm := OPERATIONS[name].algorithm) in given.exchanges:
        secret, public, peer, shared = given.exchanges[algorithm]
        inputs, answer = ([secret, peer], shared) if name == algorithm.id else ([secret], public)
        call = meter.call(symbol, bytes(len(answer)), *inputs, *random)
        right = call.outputs[0] == answer
    elif name == "ed448_keygen":
        call = meter.call(symbol, bytes(_KEY_SIZE), given.seed, *random)
        right = given.public in call.outputs[0]
    elif name == "ed448_sign":
        key = _call(meter, "ed448_keygen", index, hardened).outputs[0]
        call = meter.call(symbol, bytes(len(given.signature)), key, *content, *random)
        right = call.outputs[0] == given.signature
    elif name == "ed448_verify":
        call = meter.call(symbol, given.signature, given.public, *content)
        right = call.status == 0
    else:
        element = given.exchanges[X448].peer.ljust(_ELEMENT_SIZE, b"\0")
        return meter.call(symbol, element, element, element)
    if not right:
        raise DeviceError(f"{symbol} gave a wrong answer", "check the image with: gold448 conform")
    return call
