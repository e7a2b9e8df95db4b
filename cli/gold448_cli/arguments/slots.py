"""`slot:N`, which names a key on the device."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, NamedTuple

import click

from gold448 import KeyInfo
from gold448.algorithms import Algorithm, named
from gold448.errors import InputError
from gold448.formats import RawKey, quoted
from gold448.keys import checked_label
from gold448.keys.encoding import fingerprint
from gold448_cli.arguments import options
from gold448_cli.files.keyfiles import KeyOptions
from gold448_cli.terminal import console, keyfacts, prompts

if TYPE_CHECKING:
    from gold448.device.slots import Placement, Slots
    from gold448_cli.arguments.pins import Pin

label_option = click.option(
    "--label", metavar="TEXT", help="A name of up to 32 bytes for a key in a slot."
)
touch_option = click.option(
    "--require-touch",
    is_flag=True,
    help="Have a key in a slot sign or agree only after a press of the board's user button.",
)


class Slot(NamedTuple):
    number: int
    device: str

    def __str__(self) -> str:
        return f"slot {self.number} on {self.device}"


class Target(NamedTuple):
    """The slot that a new key goes to, and the options that go with it."""

    slot: Slot
    label: str
    require_touch: bool
    force: bool


def parse(name: str | None, device: str | None) -> Slot | None:
    """Return the slot that `name` stands for, or None if it is a file."""
    if name is None or not name.startswith("slot:"):
        return None
    as_file = f"for a file of that name, write ./{name}"
    if not re.fullmatch(r"slot:[0-9]{1,9}", name):
        raise InputError(f"{name} is not a slot", "write its number, as in slot:0", as_file)
    if device is None:
        raise options.no_device(f"{name} names a key on a device", as_file, sim="sim:store=FILE")
    return Slot(int(name.removeprefix("slot:")), device)


def target(
    output: str | None,
    device: str | None,
    pin: Pin,
    label: str | None,
    require_touch: bool,
    force: bool,
) -> Target | None:
    """Return the slot that -o names, or None if it is a file."""
    if slot := parse(output, device):
        checked_label(label or "")
        return Target(slot, label or "", require_touch, force)
    if label is not None:
        raise click.UsageError("--label names a key on a device, so it needs -o slot:N")
    if require_touch:
        raise click.UsageError("--require-touch guards a key on a device, so it needs -o slot:N")
    pin.refuse("-o slot:N")
    return None


@contextmanager
def opened(
    device: str, cross_check: bool | None, hardened: bool, pin: Pin | None = None
) -> Iterator[Slots]:
    """Open a device's store. Its PIN is asked for once a request needs it."""
    from gold448.device.slots import Slots

    checked, ask = cross_check is not False, pin.ask if pin else None
    is_pin_given = pin is not None and pin.source.text is not None
    if pin and is_pin_given:
        pin.check_link()
    with closing(Slots.open(device, cross_check=checked, hardened=hardened, pin=ask)) as store:
        if is_pin_given:
            store.check_has_pin()
        was_missing = store.missing_file
        yield store
        if was_missing and not store.missing_file:
            console.note(f"created the new key store {was_missing}")


def occupant(
    store: Slots,
    slot: Slot,
    key_options: KeyOptions,
    algorithm: Algorithm | None,
    outcome: str,
) -> KeyInfo:
    """Describe the key that a command needs. `outcome` is what follows if it is not there."""
    try:
        key = store.occupant(slot.number, algorithm)
        key_options.check_type(named(key.algorithm))
        if key_options.kid is not None and key_options.kid != key.label:
            raise InputError(
                f"{slot} holds {summary(key)}, whose id is not {quoted(key_options.kid)}",
                "a slot's id is its label; to list them, run: gold448 device keys",
            )
    except InputError as error:
        raise InputError(f"{error}; {outcome}", *error.hints) from None
    key_options.note_half(f"slot:{slot.number}", private=True)
    return key


def make_room(store: Slots, target: Target, algorithm: Algorithm, *, generate: bool) -> Placement:
    """Check that the slot can take a key, and ask before its old one goes."""
    from gold448.device.slots import Placement

    slot, label, require_touch, force = target
    place = Placement(slot.number, label, require_touch=require_touch)
    store.check_can_store(place, algorithm, generate=generate)
    return place._replace(replace=confirm_loss(store, slot, "Replace it", force))


def confirm_loss(store: Slots, slot: Slot, action: str, force: bool) -> bool:
    """Tell whether a slot's key may go. With --force it is not read, so a damaged one can go."""
    old = None if force else store.describe(slot.number)
    if old is not None:
        prompts.confirm(f"{slot} holds {summary(old)}", action, force)
    return force or old is not None


def public_key(key: KeyInfo) -> RawKey:
    return RawKey(named(key.algorithm), key.public_key, private=False)


def summary(key: KeyInfo) -> str:
    label = f' "{key.label}"' if key.label else ""
    mode = "hardened " * key.hardened
    return f"the {mode}{key.algorithm} key{label} ({fingerprint(public_key(key))})"


def facts(key: KeyInfo) -> dict[str, object]:
    return {
        "slot": key.slot,
        **keyfacts.of(public_key(key)),
        "label": key.label,
        "origin": "generated" if key.generated else "imported",
        "hardened": key.hardened,
        "require_touch": key.require_touch,
    }
