"""gold448 device flash"""

from __future__ import annotations

from pathlib import Path

import click

from gold448.firmware.profiles import PROFILES
from gold448_cli.arguments import parsing
from gold448_cli.terminal.console import note

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

profile_option = click.option(
    "--profile",
    type=click.Choice(list(PROFILES)),
    help=" ".join(f"{each.name}: {each.purpose}." for each in PROFILES.values())
    + " By default, the fastest at the board's own clock.",
)


@click.command("flash", cls=parsing.Command)
@click.option(
    "--board", metavar="NAME", required=True, help="The board, such as stm32f407 or nucleo-f411re."
)
@profile_option
@click.option("--probe", metavar="ID", help="The debug probe, if several are attached.")
@click.option("--elf", type=_FILE, help="Your own build, in place of the shipped image.")
@click.option("--pack", type=_FILE, help="The chip's CMSIS pack, if pyOCD has not installed it.")
def command(
    board: str, profile: str | None, probe: str | None, elf: Path | None, pack: Path | None
) -> None:
    """Program a board's firmware, and keep its stored keys.

    Needs pyOCD: pip install "gold448[flash]". Replaces whatever program the board has, erases only
    the sectors that the image needs, and never unlocks a protected chip.

    For the arduino-mega2560 and the msp430f1611, it only gives the command of their own tool.

    \b
    Example:
      gold448 device flash --board nucleo-f411re
    """
    from gold448.firmware.image import load
    from gold448.firmware.probe import flash

    if elf and profile:
        raise click.UsageError("--elf and --profile both choose an image; give only one of them")
    flash(load(board, elf, profile), probe_id=probe, pack=pack)
    note(f"flashed and verified the {board}; find its port with: gold448 device list")
