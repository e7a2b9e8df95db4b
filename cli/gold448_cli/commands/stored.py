"""gold448 device keys, delete and erase"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import click

from gold448 import KeyInfo
from gold448.errors import InputError, StoreError
from gold448_cli.arguments import options, parsing, pins, slots
from gold448_cli.terminal import console, prompts

if TYPE_CHECKING:
    from gold448.device.slots import Slots

_COLUMNS = ("slot", "type", "origin", "mode", "touch", "fingerprint", "label")
_force = click.option("--force", is_flag=True, help="Do not ask first.")


@click.command(cls=parsing.Command)
@options.device
@options.hardened
@options.as_json
def keys(device: str | None, hardened: bool, as_json: bool) -> None:
    """List the keys on a device.

    Exits with 3 if a slot cannot be read, after listing the keys that can still be used.

    \b
    Example:
      gold448 device keys --device sim:store=token.flash
    """
    with slots.opened(options.named_device(device), None, hardened) as store:
        try:
            found = store.keys()
        except StoreError as error:
            if error.intact:
                _show(list(error.intact), as_json)
            raise
        missing, is_blocked = store.missing_file, store.tries_left() == 0
    if found or as_json:
        _show(found, as_json)
    if is_blocked:
        console.warn(f"{device} is locked out after too many wrong PINs, until it is erased")
    if missing:
        console.note(f"there is no key store {missing}, so there are no keys")
        console.note("hint: check the path; keygen or convert with -o slot:0 creates it")
    elif not found and not as_json:
        console.note(f"{device} holds no keys; keygen or convert with -o slot:0 stores one")


def _show(found: list[KeyInfo], as_json: bool) -> None:
    facts = [slots.facts(key) for key in found]
    if as_json:
        console.say(json.dumps(facts, indent=2))
    else:
        for each in facts:
            each["mode"] = "hardened" if each["hardened"] else "any"
            each["touch"] = "yes" if each["require_touch"] else "no"
        rows = [[str(each[column]) for column in _COLUMNS] for each in facts]
        console.table([[column.upper() for column in _COLUMNS], *rows])


@click.command(cls=parsing.Command)
@click.argument("name", metavar="slot:N")
@_force
@pins.added
@options.device
@options.hardened
@options.insecure_link
def delete(
    name: str, force: bool, pin: pins.Pin, device: str | None, hardened: bool, insecure_link: bool
) -> None:
    """Destroy one key on a device, after asking.

    \b
    Example:
      gold448 device delete slot:0 --device sim:store=token.flash
    """
    slot = slots.parse(name, options.named_device(device))
    if slot is None:
        raise InputError("the argument is not a slot", "write it as slot:N, as in slot:0")
    with slots.opened(slot.device, None, hardened, pin) as store:
        slots.confirm_loss(store, slot, "Delete it", force)
        store.delete(slot.number)
    console.note(f"deleted the key in {slot}")


@click.command(cls=parsing.Command)
@_force
@options.device
@options.hardened
def erase(force: bool, device: str | None, hardened: bool) -> None:
    """Destroy every key on a device and its PIN, after asking.

    This needs no PIN. It also clears a store that is locked out or damaged, is in a newer format,
    or holds other data. The firmware stays.

    \b
    Example:
      gold448 device erase --device sim:store=token.flash
    """
    with slots.opened(options.named_device(device), None, hardened) as store:
        if missing := store.missing_file:
            return console.warn(f"there is no key store {missing}; nothing was erased")
        if not force:
            prompts.confirm(_contents(store, str(device)), "Erase the store", force)
        store.erase()
    console.note(f"erased the key store on {device}")


def _contents(store: Slots, device: str) -> str:
    try:
        count = len(store.keys())
    except StoreError as error:
        state = str(error).rpartition(";")[0]
        return f"{state}, with {_keys(len(error.intact))} intact" if error.intact else state
    pin = "" if store.tries_left() is None else " and a PIN"
    return f"{device} holds {_keys(count)}{pin}"


def _keys(count: int) -> str:
    return f"{count or 'no'} key{'s' * (count != 1)}"
