"""gold448 device pin"""

from __future__ import annotations

import click

from gold448.errors import InputError
from gold448_cli.arguments import devices, options, parsing, pins, slots
from gold448_cli.files import inputs
from gold448_cli.terminal import console


class _Group(parsing.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and not ctx.resilient_parsing:
            raise parsing.stray_word(ctx, args[0], "give set, change or remove")
        return super().resolve_command(ctx, args)


@click.group("pin", cls=_Group)
def command() -> None:
    """Protect a device's keys with a PIN.

    Using, adding, replacing and deleting a key then need it, and the keys are encrypted in flash.
    Eight wrong tries in a row lock the device out until it is erased. The PIN comes from a file, a
    variable or a prompt.

    \b
    Example:
      gold448 device pin set --device sim:store=token.flash
    """


@command.command("set")
@pins.new_added
@options.device
@options.hardened
@options.insecure_link
def set_first(new: pins.Source, device: str | None, hardened: bool, insecure_link: bool) -> None:
    """Give a device a PIN, and encrypt its keys.

    A PIN is any text of four characters or more. Only a long one withstands a copy of the flash.
    A forgotten one cannot be recovered, and nor can the keys.

    \b
    Example:
      gold448 device pin set --new-pin-file pin.txt --device sim:store=token.flash
    """
    device = options.named_device(device)
    pins.check_link(device, insecure_link)
    with slots.opened(device, None, hardened) as store:
        store.check_can_have_pin()
        if (left := store.tries_left()) is not None:
            step = "to change it, run: gold448 device pin change"
            if left == 0:
                step = (
                    "it is locked out; to start again without its keys, run: gold448 device erase"
                )
            raise InputError(
                f"{device} already has a PIN; nothing was changed",
                f"{step} {devices.parse(device).option}",
            )
        store.set_pin(pins.read_new(new))
    console.note(f"set the PIN of {device}; its keys are now encrypted")


@command.command()
@pins.added
@pins.new_added
@options.device
@options.hardened
@options.insecure_link
def change(
    pin: pins.Pin, new: pins.Source, device: str | None, hardened: bool, insecure_link: bool
) -> None:
    """Replace a device's PIN, and encrypt its keys anew.

    \b
    Example:
      gold448 device pin change --device sim:store=token.flash
    """
    inputs.check_streams(pin.source.file, new.file)
    device = options.named_device(device)
    pin.check_link()
    with slots.opened(device, None, hardened, pin) as store:
        store.check_has_pin()
        if new.text is None:  # A prompt for the old PIN comes before that for the new.
            store.unlock()
        store.set_pin(pins.read_new(new))
    console.note(f"changed the PIN of {device}")


@command.command()
@pins.added
@options.device
@options.hardened
@options.insecure_link
def remove(pin: pins.Pin, device: str | None, hardened: bool, insecure_link: bool) -> None:
    """Remove a device's PIN, and keep its keys unencrypted.

    \b
    Example:
      gold448 device pin remove --device sim:store=token.flash
    """
    device = options.named_device(device)
    pin.check_link()
    with slots.opened(device, None, hardened, pin) as store:
        store.remove_pin()
    console.note(f"removed the PIN of {device}; whoever holds it can now use or read its keys")
