"""The log of tries at the PIN."""

from dataclasses import replace

import pytest
import unicorn

from gold448.firmware.elf import Elf
from gold448.firmware.shipped import firmware_path
from support.boards import STM32
from support.store_format import HALF, LOG, MARKS, PASS, TRY, Store
from support.store_host import (
    MOST_TRIES,
    OLD,
    OLD_PIN,
    OTHER,
    WRONG_PIN,
    Step,
    StoreHost,
    erases,
    planted,
)

STORE = Store({0: OLD, 7: OTHER}, OLD_PIN)
RATED_ERASES = 10_000  # of each sector, in both chips' datasheets


def test_tries_append_marks_and_erase_nothing(host):
    host.boot(STORE.flash())
    with host.recording() as steps:
        verdicts = [host.unlock(pin.key) for pin in (WRONG_PIN, WRONG_PIN, OLD_PIN, WRONG_PIN)]
    assert verdicts == ["PIN_WRONG", "PIN_WRONG", "done", "PIN_WRONG"]
    assert (erases(steps), host.boot().failures()) == ([], 1)
    assert host.stored(OLD_PIN) == replace(STORE, log=TRY * 3 + PASS + TRY)


def test_the_last_try_restores_all_or_locks_for_good(host):
    flash = replace(STORE, log=TRY * (MOST_TRIES - 1)).flash()
    assert (host.boot(flash).unlock(OLD_PIN.key), host.failures()) == ("done", 0)
    assert host.boot(flash).unlock(WRONG_PIN.key) == "PIN_WRONG"
    with host.recording() as steps:
        assert (host.boot().unlock(OLD_PIN.key), host.failures()) == ("PIN_BLOCKED", MOST_TRIES)
    assert steps == []


def steps_before_judging(board, elf, pin):
    """What is in flash when Keccak first runs."""
    host, seen = StoreHost(board, elf), []
    keccak = Elf(elf, None).find("gold448_keccak_f1600").address & ~1
    with host.recording() as steps:
        host.machine.cpu.hook_add(
            unicorn.UC_HOOK_CODE, lambda *_: seen.append([*steps]), None, keccak, keccak
        )
        host.boot(STORE.flash()).unlock(pin.key)
    return seen[0]


@pytest.mark.parametrize("board", STM32)
@pytest.mark.parametrize("pin", [OLD_PIN, WRONG_PIN], ids=["right", "wrong"])
def test_a_try_is_counted_before_it_is_judged(board, pin):
    counted = [Step(LOG.start, TRY), Step(HALF + LOG.start, TRY)]
    assert steps_before_judging(board, firmware_path(board), pin) == counted


@pytest.mark.slow
def test_judging_first_is_caught(tmp_path):
    pattern = r"(error = store_count_try\(\);.*?if \(!)(unseal\(.*?bytes\))"
    elf = planted(tmp_path, "lock.c", pattern, r"const bool right = \2; \1right")
    assert steps_before_judging(STM32[0], elf, WRONG_PIN) == []


@pytest.mark.parametrize(("room", "compacts"), [(2, False), (1, True), (0, True)])
@pytest.mark.parametrize("pin", [OLD_PIN, WRONG_PIN], ids=["right", "wrong"])
def test_a_full_log_is_compacted_with_its_failures(main_host, room, compacts, pin):
    log = PASS * (MARKS - room - 5) + TRY * 5
    host = main_host.boot(replace(STORE, log=log).flash())
    with host.recording() as steps:
        assert host.unlock(pin.key) == ("done" if pin == OLD_PIN else "PIN_WRONG")
    log = (TRY * 5 if compacts else log) + TRY + PASS * (pin == OLD_PIN)
    assert host.stored(OLD_PIN) == replace(STORE, log=log, generation=1 + compacts)
    assert (erases(steps), host.failures()) == ([1, 0] * compacts, 0 if pin == OLD_PIN else 6)


def test_the_rated_endurance_gives_a_million_unlocks(host):
    host.boot(STORE.flash())
    assert host.unlock(OLD_PIN.key) == "done"
    marks = host.stored(OLD_PIN).log
    between_compactions = 4 * MARKS // len(marks)
    host.boot(replace(STORE, log=marks * (between_compactions - 1)).flash())
    with host.recording() as steps:
        assert (host.unlock(OLD_PIN.key), erases(steps)) == ("done", [])
        assert host.unlock(OLD_PIN.key) == "done"
    assert host.stored(OLD_PIN).log == marks  # as at the start
    wear = max(map(erases(steps).count, (0, 1)))
    assert between_compactions * RATED_ERASES // wear == 79_870_000  # as documented
