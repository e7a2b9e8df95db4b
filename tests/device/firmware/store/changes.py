"""Every kind of change to the store, and what may be left when one is interrupted."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from support import store_format
from support.store_format import BLANK, HALF, LOG, MARKS, PASS, SECTOR, TRY, Pin, Store
from support.store_host import (
    NEW,
    NEW_PIN,
    OLD,
    OLD_PIN,
    SMALL,
    WRONG_PIN,
    publics,
    put,
    set_pin,
)


class State(NamedTuple):
    keys: dict
    pin: Pin | None = None
    failures: int | None = None


@dataclass(frozen=True)
class Change:
    before: Store | None
    request: dict | Pin  # a PIN is tried
    states: list[State]  # in the order in which it passes through them

    def prepare(self, host):
        """Bring the board to the start, and give the request."""
        host.boot(self.before.flash() if self.before else 2 * BLANK)
        if isinstance(self.request, Pin):
            return host.unlocking(self.request.key)
        if self.states[0].failures == 0:
            assert host.unlock(self.before.pin.key) == "done"
        return self.request


ONE, TWO, REPLACED = {7: SMALL}, {0: OLD, 7: SMALL}, {0: NEW, 7: SMALL}
FORMAT1 = Store({0: OLD}, version=1)
TRIED = Store(ONE, OLD_PIN, TRY + PASS + TRY * 3)
FULL = replace(TRIED, log=PASS * (MARKS - 3) + TRY * 3)


def _keys(before, request, after):
    lock = (before.pin, 0) if before and before.pin else ()
    return Change(
        before, request, [State(before.keys if before else {}, *lock), State(after, *lock)]
    )


def _pin(before, pin):
    states = [
        State(before.keys if before else {}, p, p and 0) for p in (before and before.pin, pin)
    ]
    return Change(before, set_pin(pin) if pin else {"remove_pin": {}}, states)


def _try(before, pin, *failures):
    return Change(before, pin, [State(before.keys, before.pin, count) for count in failures])


CHANGES = {
    "first key": _keys(None, put(0, NEW), {0: NEW}),
    "add": _keys(Store(ONE), put(0, NEW), REPLACED),
    "add, sealed": _keys(Store(ONE, OLD_PIN), put(0, NEW), REPLACED),
    "replace": _keys(Store(TWO), put(0, NEW, replace=True), REPLACED),
    "delete": _keys(Store(TWO), {"delete_slot": 0}, ONE),
    "delete, sealed": _keys(Store(TWO, OLD_PIN), {"delete_slot": 0}, ONE),
    "migrate": _keys(FORMAT1, put(7, SMALL), TWO),
    "right PIN": _try(TRIED, OLD_PIN, 3, 4, 0),
    "wrong PIN": _try(TRIED, WRONG_PIN, 3, 4),
    "right PIN, full log": _try(FULL, OLD_PIN, 3, 4, 0),
    "wrong PIN, full log": _try(FULL, WRONG_PIN, 3, 4),
    "set PIN": _pin(Store(TWO), NEW_PIN),
    "set PIN, blank": _pin(None, NEW_PIN),
    "set PIN, format 1": _pin(FORMAT1, NEW_PIN),
    "change PIN": _pin(Store(TWO, OLD_PIN), NEW_PIN),
    "remove PIN": _pin(Store(TWO, OLD_PIN), None),
    "erase": Change(TRIED, {"erase_store": {}}, [State(ONE, OLD_PIN, 3), State({})]),
    "erase, format 1": Change(FORMAT1, {"erase_store": {}}, [State({0: OLD}), State({})]),
}


def answered_state(host):
    """What the board says that it holds, with public keys. It spends a try if there is a PIN."""
    assert host.state() == "READY"
    pin, failures = _pin_in(host), host.failures()
    assert not pin or host.unlock(pin.key) == "done"
    return State(host.listing(), pin, failures)


def as_answered(state):
    return state._replace(keys=publics(state.keys))


def settled_state(host):
    """The state of a board that has started. Its flash must hold that and nothing else, so no trace
    of another key or of a plain copy, and the board must be able to use it and add to it.
    """
    flash = host.flash
    cells = bytearray(flash)
    for start in range(0, 2 * SECTOR, HALF):
        if flash[start : start + 4] == b"G448":  # Its log may have a torn mark.
            cells[start + LOG.start : start + HALF] = BLANK[LOG]
    pin = _pin_in(host)
    if all(flash[at + 16 : at + HALF] == BLANK[16:HALF] for at in range(0, 2 * SECTOR, HALF)):
        keys = {}  # at most a header, which may be torn
    else:
        keys = store_format.read(bytes(cells), pin and pin.key).keys
    answered = answered_state(host)
    assert answered.keys == publics(keys)
    assert host.ask(**put(4, SMALL)).slot.public_key == SMALL.public_key
    return answered._replace(keys=keys)


def _pin_in(host):
    salt = host.ask(describe_pin={}).pin.salt
    return {OLD_PIN.salt: OLD_PIN, NEW_PIN.salt: NEW_PIN, b"": None}[salt]
