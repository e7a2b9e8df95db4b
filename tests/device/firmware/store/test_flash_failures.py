"""Flash that does not take a word or an erase, while the power stays on."""

import pytest

from device.firmware.store.changes import CHANGES, TRIED, answered_state, as_answered
from support.boards import STM32
from support.campaigns import sampled
from support.store_format import BLANK, HALF, SECTOR
from support.store_host import OLD, OLD_PIN, SMALL, WRONG_PIN, StoreHost, erases, use

WRITING = [name for name in CHANGES if "erase" not in name]
ANSWERS = ("slot", "done", "PIN_WRONG")
IN_CI = ["first key", "migrate", "right PIN, full log", "set PIN", "change PIN", "remove PIN"]


def fail_some_steps(host, name):
    change = CHANGES[name]
    request = change.prepare(host)
    with host.recording() as steps:
        host.tell(**request)
    words = [number for number, step in enumerate(steps) if step.word not in (None, b"\xff" * 4)]
    in_headers = [number for number in words if steps[number].offset % HALF in (0, 12)]
    for failing in sorted({words[0], words[len(words) // 2], words[-1], *in_headers}):
        request = change.prepare(host)
        with host.recording(fails=lambda number, _, failing=failing: number == failing):
            answer = host.tell(**request)
        # A failed compaction may have copied keys, or have taken over from a plain copy.
        assert BLANK in (host.flash[:SECTOR], host.flash[SECTOR:]), failing
        assert answer in ("FLASH", *ANSWERS), failing
        allowed = change.states if answer == "FLASH" else change.states[-1:]
        assert answered_state(host) in map(as_answered, allowed), failing


@pytest.mark.slow
@pytest.mark.parametrize("board", sampled(STM32, STM32[0]))
@pytest.mark.parametrize("name", sampled(WRITING, *IN_CI))
def test_a_failed_word_is_got_round_or_reported_and_leaves_one_store(board, name):
    fail_some_steps(StoreHost(board), name)


def test_a_new_key_that_meets_a_worn_word_goes_to_the_other_sector(host):
    change = CHANGES["add"]
    request = change.prepare(host)
    with host.recording(fails=lambda number, _: number == 30):
        assert host.tell(**request) == "slot"
    assert (host.stored().keys, host.flash[:SECTOR]) == (change.states[-1].keys, BLANK)


@pytest.mark.parametrize(
    ("pin", "failing"), [*((OLD_PIN, n) for n in range(4)), (WRONG_PIN, 0), (WRONG_PIN, 1)]
)
def test_a_worn_word_in_the_log_neither_costs_a_try_nor_gives_one(host, pin, failing):
    before = host.boot(TRIED.flash()).failures()
    with host.recording(fails=lambda number, _: number == failing):
        found = host.unlock(pin.key), host.failures()
    assert found == (("done", 0) if pin is OLD_PIN else ("PIN_WRONG", before + 1))


@pytest.mark.parametrize("pin", [OLD_PIN, WRONG_PIN], ids=["right", "wrong"])
@pytest.mark.parametrize("first", [0, 1])
def test_a_try_that_cannot_be_counted_gets_no_verdict(host, pin, first):
    host.boot(TRIED.flash())
    with host.recording(fails=lambda number, step: number >= first and step.word):
        assert host.unlock(pin.key) == "FLASH"
    assert host.tell(**use(7, SMALL)) == "PIN_NEEDED"


def test_a_plain_copy_that_cannot_be_erased_is_reported_and_goes_at_start_up(host):
    change = CHANGES["set PIN"]
    request = change.prepare(host)
    with host.recording(fails=lambda _, step: not step.word):
        assert host.tell(**request) == "FLASH"
    assert OLD.secret in host.flash
    assert host.boot().stored(change.states[-1].pin).keys == change.before.keys


def test_flash_that_takes_no_word_is_still_erased(host):
    host.boot(TRIED.flash())
    with host.recording(fails=lambda _, step: step.word) as steps:
        assert host.tell(erase_store={}) == "done"
    assert (host.stored(), erases(steps)[-1]) == (None, 0)


def test_a_failed_erase_is_reported(host):
    host.boot(TRIED.flash())
    with host.recording(fails=lambda _, step: not step.word):
        assert host.tell(erase_store={}) == "FLASH"
