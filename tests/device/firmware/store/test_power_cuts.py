"""Power cuts in each flash step of each change, and of the start-up that follows.

A change runs once. Its steps are then replayed up to each cut, so that only start-up is emulated.
"""

import hashlib
import random

import pytest

from device.firmware.store.changes import CHANGES, settled_state
from gold448.sim.unicorn.events import PowerCut
from support.boards import STM32
from support.store_format import BLANK, HALF, HEADER, LOG
from support.store_host import StoreHost, overwritten, planted

# Their steps are another change's, but for the bytes of the records.
VARIANTS = {"add, sealed", "delete", "wrong PIN, full log", "set PIN, blank", "set PIN, format 1"}


def commits(step):
    """Whether it is an erase, or a word of a header or of the log."""
    return not HEADER.stop <= step.offset % HALF < LOG.start


def cut(host, flash, step, seed):
    """The flash after the power fails in this step."""
    cells = host.machine.flash
    cells.restore(flash)
    cells.cut_power_at(cells.steps, random.Random(seed))
    with pytest.raises(PowerCut):
        host.take(step)
    return host.flash


def cuts(host, flash, steps, stride=1, tears=2):
    """The flash after a cut in every `stride`th step. A step that commits is always taken: torn in
    several ways, and with a cut just after it."""
    for number, step in enumerate(steps):
        for tear in range(tears if commits(step) else number % stride == 0):
            yield cut(host, flash, step, number + 1000 * tear)
        if not step.word:  # The worst tear: the failures go, and the keys stay.
            log = slice(step.offset + LOG.start, step.offset + LOG.stop)
            yield overwritten(flash, log, BLANK[LOG])
        host.machine.flash.restore(flash)
        host.take(step)
        flash = host.flash
        if commits(step) or number == len(steps) - 1:
            yield flash


class Trial:
    """One change on one board."""

    def __init__(self, host, name):
        self.host, self.states, self._known = host, CHANGES[name].states, {}
        request = CHANGES[name].prepare(host)
        self.start = host.flash
        with host.recording() as self.steps:
            assert host.tell(**request) in ("slot", "done", "PIN_WRONG")

    def recover(self, flash):
        """Start from this flash. Give the resulting state's number, and start-up's steps."""
        with self.host.recording() as steps:
            self.host.boot(flash)
        digest = hashlib.sha256(self.host.flash).digest()
        if digest not in self._known:
            state = settled_state(self.host)
            assert state in self.states
            self._known[digest] = self.states.index(state)
        return self._known[digest], steps

    def cut_once(self, **options):
        reached = [self.recover(f)[0] for f in cuts(self.host, self.start, self.steps, **options)]
        assert {self.recover(self.start)[0], *reached} == set(range(len(self.states)))
        assert reached[-1] == len(self.states) - 1
        return len(reached)

    def cut_twice(self, **options):
        """For each way in which start-up goes on, cut that too. It must not change the outcome."""
        ways, count = set(), 0
        for flash in cuts(self.host, self.start, self.steps, stride=20, tears=1):
            reached, steps = self.recover(flash)
            if (way := (reached, *steps)) not in ways:
                ways.add(way)
                for again in cuts(self.host, flash, steps, **options):
                    assert self.recover(again)[0] == reached
                    count += 1
        return count


def test_cuts_in_some_steps():
    Trial(StoreHost(), "change PIN").cut_once(stride=60, tears=1)


@pytest.mark.slow
@pytest.mark.parametrize("name", CHANGES)
def test_a_cut_in_every_step(name):
    """The boards take turns, and a variant's records are sampled. The campaign does it all."""
    host = StoreHost(STM32[[*CHANGES].index(name) % 2])
    Trial(host, name).cut_once(stride=20 if name in VARIANTS else 1, tears=1)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["add, sealed", "wrong PIN, full log"])
def test_a_second_cut_in_some_steps_of_start_up(name):
    assert Trial(StoreHost(), name).cut_twice(stride=30, tears=1)


@pytest.mark.campaign
@pytest.mark.parametrize("name", CHANGES)
def test_one_or_two_cuts_in_every_step(host, name):
    trial = Trial(host, name)
    once, twice = trial.cut_once(tears=8), trial.cut_twice()
    print(f"{len(trial.steps)} steps, {once} first cuts, {twice} second cuts")


@pytest.mark.parametrize("name", ["wrong PIN", "migrate", "erase"])
def test_a_real_cut_leaves_what_a_replayed_one_does(main_host, name):
    host = main_host
    trial, cells = Trial(host, name), host.machine.flash
    for number in len(trial.steps) // 2, len(trial.steps) - 1:
        cells.restore(trial.start)
        for step in trial.steps[:number]:
            host.take(step)
        replayed = cut(host, host.flash, trial.steps[number], number)
        request = CHANGES[name].prepare(host)
        cells.cut_power_at(cells.steps + number, random.Random(number))
        with pytest.raises(PowerCut):
            host.ask(**request)
        assert host.flash == replayed
        trial.recover(replayed)


BUGS = {
    "the header before the records": (
        "replace",
        r"(sector_erase\(target\) &&)(.*?) \|\| !(sector_write_twice\(&header.*?0\))",
        r"\1 \3 && \2",
    ),
    "start-up leaves the old sector": ("set PIN", r"\(void\)sector_erase\(!store.sector\)", "{}"),
    "start-up leaves half a record": ("add", r"intact && !sector_is_m", r"0 && \g<0>"),
    "a compaction drops the failures": ("right PIN, full log", r"i < all->failures", "i < 0u"),
    "erasing starts with the keys": ("erase", r"\(void\)write_empty\(.*?\)", "{}"),
}


@pytest.mark.slow
@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught(tmp_path, bug):
    name, *change = BUGS[bug]
    trial = Trial(StoreHost(STM32[0], planted(tmp_path, "store.c", *change)), name)
    with pytest.raises(AssertionError):
        trial.cut_once(stride=20, tears=1)
