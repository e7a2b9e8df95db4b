"""gold448 firmware"""

from __future__ import annotations

import os
import signal
from pathlib import Path

import click

from gold448.errors import InputError
from gold448.firmware.shipped import DEFAULT_BOARD, firmware_path
from gold448_cli.arguments import options, parsing
from gold448_cli.commands.flash import profile_option
from gold448_cli.files.staging import signals_deferred
from gold448_cli.terminal import console


@click.group("firmware", cls=parsing.Group)
def command() -> None:
    """Export the C library or the FPGA cores; find or run an image.

    \b
    Example:
      gold448 firmware path
    """


@command.command()
@click.option(
    "--board", metavar="NAME", default=DEFAULT_BOARD, show_default=True, help="The board."
)
@profile_option
@click.option(
    "--format",
    "suffix",
    type=click.Choice(["elf", "bin", "hex"]),
    default="elf",
    show_default=True,
    help="bin and hex are for other programmers, and are written into your cache folder.",
)
def path(board: str, profile: str | None, suffix: str) -> None:
    """Print the path of a board's image.

    \b
    Example:
      gold448 firmware path --board nucleo-f411re --format hex
    """
    from gold448.firmware.image import export, load

    if suffix == "elf":
        console.say(os.fsencode(firmware_path(board, profile)))
        return
    image = load(board, profile=profile)
    console.say(os.fsencode(export(image, suffix)))
    if suffix == "bin":
        warning = "; a full chip erase destroys stored keys" * bool(image.board.store)
        console.note(f"program it at {image.span.start:#010x}{warning}")


@command.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--server",
    is_flag=True,
    help="Add the protocol server and example ports, to test your own board or library.",
)
@click.option(
    "--fpga",
    is_flag=True,
    help="Write the X448 cores instead: Verilog, register map, C driver and an ECP5 board.",
)
def export_library(folder: Path, server: bool, fpga: bool) -> None:
    """Write the C library, or the FPGA cores, into DIR.

    DIR must be new or empty. The library comes with its header, C and assembly sources, a CMake
    target and an example that verifies an image at boot. Building it needs no Python.

    \b
    Examples:
      gold448 firmware export third_party/gold448
      gold448 firmware export kit --server
      gold448 firmware export cores --fpga
    """
    from gold448.firmware.export import export_fpga, export_sources

    if str(folder) == "-":
        raise click.UsageError("an export is a folder of files, so it cannot go to stdout")
    if server and fpga:
        raise click.UsageError("--server and --fpga are separate exports; give each its own DIR")
    with signals_deferred():
        if fpga:
            export_fpga(folder)
        else:
            export_sources(folder, server=server)
    what = "FPGA cores" if fpga else "C library and the server" if server else "C library"
    first = folder / "server" if server else folder
    console.note(f"wrote the {what} to {folder}; start with {first / 'README.md'}")


# Not GOLD448_DEVICE, which may well name this very server.
@command.command()
@click.option(
    "--device",
    metavar="SPEC",
    default="sim",
    show_default=True,
    callback=options.show_waits,
    help="The sim and its options: sim:board=NAME,elf=FILE or sim:profile=NAME.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Listen on this TCP port of 127.0.0.1, not on a pty; 0 takes any free one.",
)
def serve(device: str, port: int | None) -> None:
    """Offer the emulated board on a pty or a loopback port.

    Prints the name to give to --device, then serves one client after another until Ctrl-C or
    SIGTERM. Every user of this computer can reach a loopback port. The board's button is pressed
    only with the sim's option button=press.

    \b
    Examples:
      gold448 firmware serve
      gold448 firmware serve --port 4448 --device sim:elf=mine.elf
    """
    from gold448.device.spec import open_port, parse
    from gold448.sim import serve as server

    spec = parse(device)
    if spec.sim is None:
        raise InputError(f"only the sim can be served, not {spec.text}", "write sim or sim:OPTIONS")
    store = spec.sim.store
    if spec.faster_baud or spec.fixed_baud:
        console.no_effect("the baud rate", "a served sim follows its client")

    def announce(name: str) -> None:
        console.say(name)
        console.note(
            f"serving the emulated board until Ctrl-C; try: gold448 device info --device {name}"
        )
        if store is None:
            console.note(
                "keys stored on it are lost when it stops; to keep them: --device sim:store=FILE"
            )
        elif not store.exists():
            console.note(f"there is no key store {store}; storing a key creates it")

    # The handlers only take note, so that the server ends in order, and with status 0.
    caught: list[int] = []
    previous = {
        number: signal.signal(number, lambda received, _frame: caught.append(received))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        server.serve(open_port(spec), port, announce, lambda: bool(caught))
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
