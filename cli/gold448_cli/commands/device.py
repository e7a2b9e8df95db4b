"""gold448 device"""

from __future__ import annotations

import dataclasses
import json
from contextlib import suppress

import click

from gold448.errors import StoreError
from gold448.firmware.board import core_of
from gold448.firmware.profiles import profile_of
from gold448_cli.arguments import options, parsing, slots
from gold448_cli.commands import flash, pin, stored
from gold448_cli.terminal import console


@click.group("device", cls=parsing.Group)
def command() -> None:
    """Find devices, look at one, and manage its keys.

    \b
    Example:
      gold448 device info --device sim
    """


command.add_command(flash.command)
command.add_command(pin.command)
command.add_command(stored.keys)
command.add_command(stored.delete)
command.add_command(stored.erase)


@command.command("list")
@options.as_json
def list_candidates(as_json: bool) -> None:
    """List the serial ports that may have a device.

    No port is opened or written to, so a listed one may hold anything. To ask it, give its path or
    serial number to `gold448 device info --device`.

    \b
    Example:
      gold448 device list
    """
    from gold448.device.listing import candidates

    found = candidates()
    if as_json:
        console.say(json.dumps([dataclasses.asdict(port) for port in found], indent=2))
    elif not found:
        console.note(
            "no serial ports found; check the cable, or try the emulated board: --device sim"
        )
    else:
        rows = [["PORT", "USB ID", "SERIAL NUMBER", "DESCRIPTION"]]
        rows += [[cell or "-" for cell in dataclasses.astuple(port)] for port in found]
        console.table(rows)


@command.command()
@options.device
@options.hardened
@options.as_json
def info(device: str | None, hardened: bool, as_json: bool) -> None:
    """Show what a device says about itself.

    \b
    Example:
      gold448 device info --device sim
    """
    with slots.opened(options.named_device(device), None, hardened) as store:
        name, facts = store.device.name, store.device.info
        pin_facts = {}
        with suppress(StoreError):  # `device keys` explains that.
            pin_facts = {"pin_tries_left": store.tries_left()}
        if missing := store.missing_file:
            console.note(f"there is no key store {missing}; storing a key creates it")
    capabilities, profile = sorted(facts.capabilities), profile_of(facts.build)
    core = core_of(facts.board) if "x448_core" in capabilities else None
    if as_json:
        fields = {"device": name, **dataclasses.asdict(facts), "capabilities": capabilities}
        console.say(json.dumps(fields | {"profile": profile, "core": core} | pin_facts, indent=2))
        return
    limits = {"signs": facts.max_signed_message, "verifies": facts.max_verified_message}
    rows = {
        "device": name,
        "board": facts.board,
        "build": facts.build,
        **({"serial number": facts.serial_number} if facts.serial_number else {}),
        **({"profile": profile} if profile else {}),
        **({"X448 core": f"{core}, on an FPGA"} if core else {}),
        "protocol": facts.protocol_version,
        "largest chunk": f"{facts.max_chunk} bytes",
        **{heading: f"up to {limit} bytes" for heading, limit in limits.items() if limit},
        **({"longest work": f"{facts.max_work_ms / 1000:g} s"} if facts.max_work_ms else {}),
        "key slots": facts.slots,
        **({"PIN": _pin_state(**pin_facts)} if pin_facts and "pin" in capabilities else {}),
        "capabilities": ", ".join(capabilities),
    }
    for heading, value in rows.items():
        console.say(f"{heading + ':':<15}{console.printable(str(value))}")


def _pin_state(pin_tries_left: int | None) -> str:
    if pin_tries_left is None:
        return "none"
    return (
        f"set; tries left: {pin_tries_left}" if pin_tries_left else "locked out until it is erased"
    )
