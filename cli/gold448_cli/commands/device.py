"""gold448 device"""

from __future__ import annotations

import click

import gold448
from gold448_cli import options
from gold448_cli.console import printable


@click.group("device")
def command() -> None:
    """Look at a device."""


@command.command()
@options.device
def info(device: str | None) -> None:
    """Show what a device says about itself.

    \b
    Example:
      gold448 device info --device sim
    """
    if device is None:
        raise gold448.InputError(
            "no device was named", "give --device or set GOLD448_DEVICE; sim is the emulated board"
        )
    with gold448.connect(device) as connection:
        facts = connection.info
        rows = {
            "device": connection.name,
            "board": facts.board,
            "build": facts.build,
            "protocol": facts.protocol_version,
            "largest chunk": f"{facts.max_chunk} bytes",
            "capabilities": ", ".join(sorted(facts.capabilities)),
        }
    for name, value in rows.items():
        click.echo(f"{name + ':':<15}{printable(str(value))}")
