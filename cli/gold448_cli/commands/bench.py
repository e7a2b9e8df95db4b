"""gold448 bench"""

from __future__ import annotations

import dataclasses
import json

import click

from gold448.errors import InputError
from gold448_cli.arguments import options, parsing
from gold448_cli.terminal import bench, console


@click.command("bench", cls=parsing.Command, context_settings={"allow_extra_args": True})
@options.device
@options.hardened
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--profile", is_flag=True, help="Show where the cycles go. Needs the sim.")
@click.option(
    "--clock",
    type=click.IntRange(1, 4000),
    metavar="MHZ",
    help="Run the device at this clock meanwhile. At 24, an STM32F4's flash has no wait states.",
)
def command(
    device: str | None, hardened: bool, as_json: bool, profile: bool, clock: int | None
) -> None:
    """Measure each operation, on this computer or on a device.

    On this computer, whichever of cryptography, PyCryptodome and libdecaf are installed are
    measured too.

    \b
    Examples:
      gold448 bench --device sim --profile
      gold448 bench --device sim:board=arduino-mega2560
      gold448 bench --device sim:board=fpga-large
    """
    if click.get_current_context().args:  # Elsewhere, --profile takes a name.
        raise InputError(
            "unexpected argument; bench takes only options, and its --profile takes no name",
            "to choose the sim's profile, give --device sim:profile=NAME",
        )
    if device is None:
        if profile:
            raise InputError("only the sim can be profiled", "give --device sim")
        if clock:
            raise InputError("only a device's clock can be set", "give --device")
        _measure_host(as_json)
        return

    from gold448.bench.device import run

    report = run(device, profile=profile, clock_hz=clock and clock * 1_000_000, hardened=hardened)
    if as_json:
        console.say(json.dumps(dataclasses.asdict(report), indent=2))
    else:
        bench.show_device(report)


def _measure_host(as_json: bool) -> None:
    from gold448.bench import host

    report = host.run(host.BATCHES)
    if as_json:
        console.say(json.dumps({"device": None, **dataclasses.asdict(report)}, indent=2))
    else:
        bench.show_host(report)
