"""The rules of the PIN. These cases set and guess one, so they need a store that is empty."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from functools import partial

from gold448.algorithms import Algorithm
from gold448.conformance.cases import Case, Skip, Subject
from gold448.conformance.choices import LEVELS
from gold448.conformance.rawlink import RawLink
from gold448.conformance.suites.store.scratch import expect, offered
from gold448.conformance.suites.store.touch import TOUCH_NEEDED
from gold448.conformance.suites.store.whole import (
    KEYS_BY_SALT,
    NEXT_SALT,
    NO_PIN,
    SALT,
    TRIES,
    WholeStore,
    others_are_empty,
    pin_state,
)
from gold448.link import frames

_NEEDED, _WRONG, _BLOCKED = "error PIN_NEEDED", "error PIN_WRONG", "error PIN_BLOCKED"
_STATE, _LENGTH = "error STATE", "error LENGTH"
_RIGHT = KEYS_BY_SALT[SALT]
_IDLE_MARGIN = 1.2  # for a device whose clock runs slow

_Script = Callable[[WholeStore], None]


def _near_miss(position: int) -> bytes:
    key = bytearray(_RIGHT)
    key[position] ^= 1
    return bytes(key)


def _set(store: WholeStore, salt: bytes = SALT) -> None:
    expect("set_pin", store.set_pin(salt), "done")
    right = pin_state(unlocked=True, salt=salt)
    expect("describe_pin after set_pin", store.describe_pin(), right)


def _open(store: WholeStore, salt: bytes = SALT) -> None:
    expect("unlock with the right key", store.unlock(KEYS_BY_SALT[salt]), "done")
    right = pin_state(unlocked=True, salt=salt)
    expect("describe_pin after the right key", store.describe_pin(), right)


def _miss(store: WholeStore, key: bytes, left: int, salt: bytes = SALT) -> None:
    expect("unlock with a wrong key", store.unlock(key), _WRONG)
    expect("describe_pin after a wrong key", store.describe_pin(), pin_state(left, salt=salt))


def _is_locked(store: WholeStore, step: str, tries: int = TRIES) -> None:
    expect(f"describe_pin {step}", store.describe_pin(), pin_state(tries))
    expect(f"remove_pin {step}", store.remove_pin(), _NEEDED)


def _none_is_set(store: WholeStore) -> None:
    expect("unlock without a PIN", store.unlock(), _STATE)
    expect("remove_pin without a PIN", store.remove_pin(), _STATE)
    for name, value in {"salt": SALT, "key": _RIGHT, "entropy": bytes(len(_RIGHT))}.items():
        expect(f"set_pin with a short {name}", store.set_pin(**{name: value[:-1]}), _LENGTH)
        actual = store.set_pin(**{name: value + b"!"})
        expect(f"set_pin with a long {name}", actual, _LENGTH, "error MALFORMED")
    expect("describe_pin after the refusals", store.describe_pin(), NO_PIN)


def _who_needs_it(algorithms: list[Algorithm], store: WholeStore) -> None:
    _set(store)
    store.hello()
    first = algorithms[0]
    expect("store_key while locked", store.store(first, secret=store.secret(first)), _NEEDED)
    expect("set_pin while locked", store.set_pin(NEXT_SALT), _NEEDED)
    expect("describe_store while locked", store.ask("store", describe_store={}), "store")
    _open(store)
    for each in algorithms:
        secret = store.secret(each)
        held = store.put(each, secret=secret, replace=True)
        store.hello()
        store.refuses_use(each, "while locked", _NEEDED)
        actual = store.store(each, b"", secret=secret, replace=True)
        expect("store_key with replace while locked", actual, _NEEDED)
        expect("delete_slot while locked", store.delete(), _NEEDED)
        _is_locked(store, "while locked")
        expect("describe_slot while locked", store.describe(), held)
        _open(store)
        store.use(each, secret)
    expect("delete_slot while unlocked", store.delete(), "done")
    expect("describe_pin with no key left", store.describe_pin(), pin_state(unlocked=True))


def _tries(store: WholeStore) -> None:
    _set(store)
    past = store.pin().attempt
    _miss(store, _near_miss(0), TRIES - 1)
    for which, key in ("wrong", _near_miss(0)), ("right", _RIGHT):
        expect(f"unlock with a past attempt and the {which} key", store.unlock(key, past), _STATE)
    expect("unlock with a short key", store.unlock(_RIGHT[:-1]), _LENGTH)
    expect("unlock with a long key", store.unlock(_RIGHT + b"!"), _LENGTH, "error MALFORMED")
    store.hello()
    _is_locked(store, "after the refusals and a hello", TRIES - 1)
    _miss(store, _near_miss(-1), TRIES - 2)
    past = store.pin().attempt
    _open(store)
    store.hello()
    expect("unlock with the attempt that succeeded", store.unlock(_RIGHT, past), _STATE)
    _is_locked(store, "after that attempt")


def _what_locks(store: WholeStore) -> None:
    def raw(**request: object) -> str:  # whatever the reply
        return RawLink(store.device).call(**request)

    events: dict[str, Callable[[], object]] = {
        "a hello": store.hello,
        "a malformed request": lambda: RawLink(store.device).send(frames.encode(b"\xff" * 12)),
        "a failed set_pin": lambda: store.set_pin(NEXT_SALT, key=b""),
    }
    if store.device.offers("diagnostics"):
        events["diagnose"] = lambda: raw(diagnose={"routine": "ROUTINE_DESCRIBE"})
    if store.device.offers("baud"):
        events["a refused set_baud"] = lambda: raw(set_baud=1)
    _set(store)
    for name, event in events.items():
        event()
        _is_locked(store, f"after {name}")
        _open(store)


def _idleness(store: WholeStore) -> None:
    _set(store)
    time.sleep(_IDLE_MARGIN * store.device.info.idle_timeout_ms / 1000)
    _is_locked(store, "after the idle timeout")


def _change_and_removal(algorithm: Algorithm, store: WholeStore) -> None:
    def keeps_the_key(step: str) -> None:
        expect(f"describe_slot after {step}", store.describe(), held)
        store.use(algorithm, secret)

    secret = store.secret(algorithm)
    held = store.put(algorithm, secret=secret)
    _set(store)
    keeps_the_key("set_pin")
    _set(store, NEXT_SALT)
    _miss(store, _RIGHT, TRIES - 1, NEXT_SALT)
    store.refuses_use(algorithm, "after the old PIN", _NEEDED)
    _open(store, NEXT_SALT)
    keeps_the_key("a change of PIN")
    expect("remove_pin", store.remove_pin(), "done")
    store.hello()
    expect("describe_pin after remove_pin", store.describe_pin(), NO_PIN)
    keeps_the_key("remove_pin")


def _with_touch(algorithm: Algorithm, store: WholeStore) -> None:
    held = store.put(algorithm, secret=store.secret(algorithm), require_touch=True)
    _set(store)
    store.hello()
    expect("describe_slot while locked", store.describe(), held)
    expect("use while locked", store.request_use(algorithm), _NEEDED)
    _open(store)
    expect("use while unlocked", store.request_use(algorithm), TOUCH_NEEDED)
    expect("remove_pin", store.remove_pin(), "done")
    expect("describe_slot after remove_pin", store.describe(), held)


def _lockout(algorithm: Algorithm, store: WholeStore) -> None:
    held = store.put(algorithm, secret=store.secret(algorithm))
    _set(store)
    for left in reversed(range(1, TRIES)):
        _miss(store, _near_miss(left), left)
    _open(store)  # The last try is as good as the first.
    for left in reversed(range(TRIES)):
        _miss(store, _near_miss(left), left)
    store.hello()
    for which, key in ("right", _RIGHT), ("wrong", _near_miss(0)):
        expect(f"unlock with no try left and the {which} key", store.unlock(key), _BLOCKED)
    expect("describe_pin with no try left", store.describe_pin(), pin_state(0))
    store.refuses_use(algorithm, "with no try left", _NEEDED)
    expect("describe_slot with no try left", store.describe(), held)
    store.erase()


def _obstacle(subject: Subject) -> str | None:
    assert subject.device and subject.scratch_slot is not None
    if not subject.offers("pin"):
        return subject.lack("pin")
    if subject.lock or not others_are_empty(subject.device, subject.scratch_slot):
        return (
            "a test PIN is set only on a store with no key and no PIN: "
            "use an erased board, or the sim without store="
        )
    return None


def _obstacle_to_waiting(subject: Subject) -> str | None:
    assert subject.device
    seconds = subject.device.info.idle_timeout_ms / 1000
    if not 0 < seconds <= LEVELS["long"].idle_seconds:
        return "the device gives no idle timeout that is short enough to wait for"
    if seconds > subject.level.idle_seconds:
        return f"the idle timeout of {seconds:g} s is waited for only with --level long"
    return None


def cases(subject: Subject) -> Iterator[Case | Skip]:
    obstacle, algorithms = _obstacle(subject), offered(subject)
    first = algorithms[0]

    def case(name: str, script: _Script, *needs: str, unless: str | None = None) -> Case | Skip:
        if reason := obstacle or unless:
            return Skip(f"pin: {name}", reason)
        return WholeStore.case(subject, f"pin: {name}", script, *needs)

    yield case("none is set", _none_is_set)
    yield case("who needs it", partial(_who_needs_it, algorithms), first.capability)
    yield case("counting tries", _tries)
    yield case("what locks again", _what_locks)
    yield case("the idle timeout", _idleness, unless=_obstacle_to_waiting(subject))
    yield case("change and removal", partial(_change_and_removal, first), first.capability)
    yield case("with a touch", partial(_with_touch, first), first.capability, "touch")
    yield case("lockout and erasure", partial(_lockout, first), first.capability)
