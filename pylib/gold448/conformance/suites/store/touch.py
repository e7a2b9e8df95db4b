"""Keys that need a press of the button. No case waits for a person: only the sim presses."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import partial

from gold448.algorithms import Algorithm
from gold448.conformance.cases import Case, Skip, Subject
from gold448.conformance.suites.store.scratch import Slot, expect, offered
from gold448.device.conversation import Conversation

TOUCH_NEEDED = "error TOUCH_NEEDED"
_PAUSE_SECONDS = 0.1
_POLLS = 4  # They outlast the three readings, 50 ms apart, that a press takes.
_POLLS_FOR_A_PRESS = 30


def _is_pressed(device: Conversation) -> bool:
    return device.spec.sim is not None and device.spec.sim.button == "press"


def _poll(slot: Slot, algorithm: Algorithm, times: int) -> str:
    """Ask again until the answer changes."""
    for _ in range(times):
        time.sleep(_PAUSE_SECONDS)
        if (actual := slot.request_use(algorithm)) != TOUCH_NEEDED:
            break
    return actual


def _guard(slot: Slot, algorithm: Algorithm) -> None:
    """Store a key that needs a press, and make the first request for one."""
    slot.hello()  # It ends any wait that an earlier key began.
    slot.put(algorithm, secret=slot.secret(algorithm), require_touch=True, replace=True)
    right = f"public_key {slot.public.hex()}"
    expect(f"{algorithm} public key without a press", slot.public_key(algorithm), right)
    expect(f"{algorithm} use without a press", slot.request_use(algorithm), TOUCH_NEEDED)


def _without_a_press(algorithms: list[Algorithm], slot: Slot) -> None:
    for each in algorithms:
        _guard(slot, each)
    last = algorithms[-1]
    if not _is_pressed(slot.device):
        expect("more requests, with nobody at the button", _poll(slot, last, _POLLS), TOUCH_NEEDED)
    slot.put(last, secret=slot.secret(last), replace=True)  # The flag goes with the old key.
    slot.use(last, slot.secret(last))


def _with_presses(algorithms: list[Algorithm], slot: Slot) -> None:
    for each in algorithms:
        _guard(slot, each)
        actual = _poll(slot, each, _POLLS_FOR_A_PRESS)
        expect(f"{each} use after a press", actual, slot.granted_use(each))
        expect(f"a second {each} use after one press", slot.request_use(each), TOUCH_NEEDED)
    time.sleep(_POLLS * _PAUSE_SECONDS)
    slot.hello()
    expect("use after a press and a hello", slot.request_use(algorithms[-1]), TOUCH_NEEDED)


def cases(subject: Subject) -> Iterator[Case | Skip]:
    assert subject.device
    algorithms = offered(subject)
    needs = "touch", algorithms[0].capability
    script = partial(_without_a_press, algorithms)
    yield Slot.case(subject, "touch: no use without a press", script, *needs)
    name = "touch: one use for each press"
    if subject.offers("touch") and not _is_pressed(subject.device):
        yield Skip(name, "only the sim can press the button, with its option button=press")
    else:
        yield Slot.case(subject, name, partial(_with_presses, algorithms), *needs)
