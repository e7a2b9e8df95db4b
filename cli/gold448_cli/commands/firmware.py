"""gold448 firmware"""

from __future__ import annotations

import click


@click.group("firmware")
def command() -> None:
    """Find the firmware that ships with gold448."""


@command.command()
@click.option("--board", metavar="NAME", default="stm32f407", show_default=True, help="The board.")
def path(board: str) -> None:
    """Print the path of a board's ELF image.

    \b
    Example:
      gold448 firmware path
    """
    from gold448.link.images import firmware_path

    click.echo(firmware_path(board))
