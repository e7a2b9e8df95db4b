"""A raw host that works a board's key store, and watches its flash."""

import contextlib
import random
from typing import NamedTuple
from unittest import mock

import buildsys
from gold448.link import messages
from support import store_format
from support.boards import STM32
from support.patching import patched_tree
from support.raw_host import RawHost, outcome
from support.store_format import ED448, HALF, HARDENED, SECTOR, SLOTS, TOUCH, X448, Key, Pin

MOST_TRIES = 8

_random = random.Random(448).randbytes
OLD, NEW = Key(_random(57), b"old"), Key(_random(57), b"new")
OTHER, SMALL = Key(_random(56), b"the longest label, of 32 bytes.."), Key(_random(32), b"")
OLD_PIN, NEW_PIN, WRONG_PIN = (Pin(_random(32), _random(16), _random(32)) for _ in range(3))


class Step(NamedTuple):
    """A word that is programmed, or with no `word` a sector that is erased."""

    offset: int
    word: bytes | None = None


class StoreHost(RawHost):
    @property
    def flash(self):
        return self.machine.flash.snapshot()

    def boot(self, flash=None):
        if flash is not None:
            self.machine.flash.restore(flash)
        self.machine.wire.to_board.clear()
        self.reset()
        return self

    def open(self, store, sector=0):
        """Start with this store, unlocked."""
        self.boot(store.flash(sector))
        assert not store.pin or self.unlock(store.pin.key) == "done"
        return self

    def state(self):
        return messages.enum_name("StoreState", self.ask(describe_store={}).store).split("_")[-1]

    def pin(self):
        reply = self.ask(describe_pin={})
        assert outcome(reply) == "pin"
        return reply.pin

    def failures(self):
        """None without a PIN."""
        pin = self.pin()
        return MOST_TRIES - pin.tries_left if pin.salt else None

    def unlocking(self, key):
        """The request that tries this stretched PIN next."""
        return {"unlock": {"key": key, "attempt": self.ask(describe_pin={}).pin.attempt}}

    def unlock(self, key):
        return self.tell(**self.unlocking(key))

    def listing(self, slots=range(SLOTS)):
        """Public keys, or errors. Unless the store is locked, they are derived from the secrets."""
        replies = {slot: self.ask(describe_slot=slot) for slot in slots}
        found = {
            n: r.slot.public_key if r.HasField("slot") else outcome(r) for n, r in replies.items()
        }
        return {slot: key for slot, key in found.items() if key}

    def stored(self, pin=None):
        """What the model reads in the flash."""
        return store_format.read(self.flash, pin and pin.key)

    def take(self, step):
        """Do to the flash what the firmware did."""
        cells = self.machine.flash
        if step.word:
            cells.program(cells.span.start + step.offset, step.word)
        else:
            cells.erase(cells.span.start + step.offset, SECTOR)

    @contextlib.contextmanager
    def recording(self, fails=lambda number, step: False):
        """Give a list that gains each step. One that `fails` leaves the cells as they were."""
        cells, steps = self.machine.flash, []
        program, erase = cells.program, cells.erase

        def note(act, address, argument):
            steps.append(Step(address - cells.span.start, argument if act == program else None))
            if not fails(len(steps) - 1, steps[-1]):
                act(address, argument)

        with mock.patch.multiple(
            cells, program=lambda *a: note(program, *a), erase=lambda *a: note(erase, *a)
        ):
            yield steps


def erases(steps):
    """The sectors that were erased, in order."""
    return [step.offset // SECTOR for step in steps if not step.word]


def publics(keys):
    return {slot: key.public_key for slot, key in keys.items()}


def put(slot, key, **more):
    fields = {"slot": slot, "type": key.type, "label": key.label, "secret": key.secret}
    fields["require_touch"] = bool(key.flags & TOUCH)
    return {"store_key": fields | more, "hardened": bool(key.flags & HARDENED)}


def set_pin(pin):
    """A board with a generator makes another store key of this one."""
    return {"set_pin": {"salt": pin.salt, "key": pin.key, "entropy": pin.store_key}}


def use(slot, key):
    """A request that needs the slot's secret, and gives its public key."""
    name = {ED448: "load_signer", X448: "x448_public"}.get(key.type, "x25519_public")
    return {name: {"slot": slot}}


def has_trace_of(flash, secret):
    return any(secret[at : at + 4] in flash for at in range(0, len(secret) - 3, 4))


def overwritten(flash, place, data, halves=(0, 1)):
    """With other bytes at a place in the first sector, by default in both copies."""
    changed = bytearray(flash)
    for start in (half * HALF + place.start for half in halves):
        changed[start : start + len(data)] = data
    return bytes(changed)


def planted(folder, name, pattern, replacement):
    """The first board's image, with a bug in one of the store's files."""
    root = patched_tree(folder, f"firmware/store/{name}", pattern, replacement)
    return buildsys.firmware(STM32[0], buildsys.Variant(root=root))
