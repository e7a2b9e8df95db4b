"""Whatever the link or the power does, one PIN costs one try at most."""

import contextlib
import inspect
import itertools
from typing import NamedTuple

import pytest

import gold448
from gold448.device import pin, store
from gold448.device.slots import Slots
from support import store_format
from support.campaigns import sampled
from support.relay import KINDS, REPLY, REQUEST, Fault, Relay
from support.store_format import BLANK, HALF, LOG, TRY, Key, Store
from support.token import NEW, PORT, RIGHT, WRONG, stored_pin

KEYS = {0: Key(bytes(range(32)))}
HANG_SECONDS = 400


class Job(NamedTuple):
    before: str | None  # the device's PIN
    given: str | None
    work: object
    after: str | None


JOBS = {
    "right": Job(RIGHT, RIGHT, Slots.unlock, RIGHT),
    "wrong": Job(RIGHT, WRONG, Slots.unlock, RIGHT),
    "set": Job(None, None, lambda slots: slots.set_pin(NEW), NEW),
    "change": Job(RIGHT, RIGHT, lambda slots: slots.set_pin(NEW), NEW),
    "remove": Job(RIGHT, RIGHT, Slots.remove_pin, None),
    "wrong change": Job(RIGHT, WRONG, lambda slots: slots.set_pin(NEW), RIGHT),
}


def start(line, job):
    """Connect as a command does, which unlocks only once that is needed."""
    Relay.__init__(line, line.board, line.clock, seed=int(line.clock.now), longest_delay=15)
    line.clock.limit = line.clock.now + HANG_SECONDS
    line.board.load(Store(KEYS, job.before and stored_pin(job.before), TRY * bool(job.before)))
    slots = Slots.open(PORT, pin=job.given and (lambda _left: job.given))
    line.arm()
    return slots


def attempt(work, slots):
    try:
        return work(slots)
    except (gold448.DeviceError, gold448.PinError) as error:
        assert error.hints
        return error


def pin_in_flash(line, job):
    """Which of the job's PINs opens the store, by the format's own description."""
    flash = bytearray(line.board.machine.flash.snapshot())
    for half in range(0, len(flash), HALF):  # A power cut may have torn a mark.
        flash[half + LOG.start : half + HALF] = BLANK[LOG]
    flash = bytes(flash)
    salt = flash[flash.index(b"G448") :][store_format.PIN][:16]
    for text in filter(None, (job.before, job.after)):
        with contextlib.suppress(AssertionError):
            found = store_format.read(flash, pin.stretch(text.encode(), salt))
            assert found.keys == KEYS
            return found.pin and text
    raise AssertionError("neither PIN opens the store")


def check(line, job, slots, *, must_pass):
    """Do the job under whatever is armed, then go on with the same connection and a good link."""
    error = attempt(job.work, slots)
    line.arm()
    line.clock.sleep(20)  # What is still under way arrives, and the device locks itself.
    later = [attempt(Slots.unlock, slots) for _ in range(2)]
    assert line.board.spent <= (job.given == WRONG or line.board.cuts), "a second try was spent"
    if job.given == WRONG:
        assert error and line.board.spent == 1
        assert [each.tries_left for each in later] == [6, 6]
        assert isinstance(error, gold448.PinError) or not must_pass
    elif line.board.spent:
        assert all("was reset as it judged it" in str(each) for each in (error, *later))
    else:
        assert later == [None, None]
        assert error is None or not must_pass
    if job.before != job.after:
        now = pin_in_flash(line, job)
        assert now == job.after or error
        if error and now == job.after:
            assert any("may have been made" in hint for hint in error.hints)


def strike_every_frame(line, job, kinds, lasting=(False, True)):
    attempt(job.work, start(line, job))
    frames = range(line.frames[REQUEST])
    for fields in itertools.product(kinds, (REQUEST, REPLY), frames, lasting):
        fault, slots = Fault(*fields), start(line, job)
        line.arm(fault)
        try:
            # The longest delays outlast both the host's patience and the device's idle timeout.
            must_pass = not fault.lasting and fault.kind not in ("unplug", "delay")
            check(line, job, slots, must_pass=must_pass)
            assert line.struck
        except AssertionError as error:
            error.add_note(str(fault))
            raise


def test_a_reset_or_a_pulled_cable_at_every_frame_of_a_wrong_pin(line):
    strike_every_frame(line, JOBS["wrong"], ["reset", "unplug"], [False])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*answers only after a retry")
@pytest.mark.parametrize("board_name", sampled(["stm32f407", "nucleo-f411re"], "stm32f407"))
@pytest.mark.parametrize(
    "case",
    sampled(
        [f"{job}/{kind}" for job in JOBS for kind in KINDS],
        *(f"wrong/{kind}" for kind in KINDS),
        *("right/reset", "right/lose", "change/reset", "change/unplug", "remove/reset"),
    ),
)
def test_every_fault_at_every_frame(line, case):
    job, kind = case.split("/")
    strike_every_frame(line, JOBS[job], [kind])


def cut_at_steps(line, job, stride=1):
    slots, flash = start(line, job), line.board.machine.flash
    first = flash.steps
    attempt(job.work, slots)
    steps = flash.steps - first
    chosen = {*range(0, steps, stride), *range(steps)[:4], *range(steps)[-4:]}
    for step in sorted(chosen):
        slots = start(line, job)
        line.board.cut_power_after(step, seed=step)
        check(line, job, slots, must_pass=True)
        assert line.board.cuts == 1


@pytest.mark.parametrize("job", ["right", "wrong"])
def test_a_power_cut_at_every_step_of_a_try(line, job):
    cut_at_steps(line, JOBS[job])


@pytest.mark.slow
@pytest.mark.parametrize("stride", sampled([1, 40], 40))
@pytest.mark.parametrize("job", ["set", "change", "remove"])
def test_a_power_cut_in_a_change(line, job, stride):
    cut_at_steps(line, JOBS[job], stride)


def test_power_that_fails_in_every_try_does_not_use_up_a_pin_that_was_right(line):
    slots = start(line, JOBS["right"])
    slots.unlock()
    for _ in range(3):
        line.board.reset()
        line.board.cut_power_after(1)
        with pytest.raises(gold448.PinError, match="7 tries are left"):
            slots.unlock()
    assert line.board.spent == 1


@pytest.mark.parametrize(
    ("right", "planted"),
    [("if left < guess.unanswered_at:", "if False:"), ("if guess.failure:", "if False:")],
    ids=["ignoring the fallen count", "forgetting the failure"],
)
def test_a_planted_bug_is_caught(line, monkeypatch, right, planted):
    source, names = inspect.getsource(pin.Lock), dict(vars(pin))
    assert right in source
    exec(source.replace(right, planted), names)
    monkeypatch.setattr(store, "Lock", names["Lock"])
    with pytest.raises(AssertionError, match="a second try was spent"):
        strike_every_frame(line, JOBS["wrong"], ["reset"], [False])
