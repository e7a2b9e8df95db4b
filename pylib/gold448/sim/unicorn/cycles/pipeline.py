"""How neighbouring Cortex-M4 instructions overlap and stall, at zero wait states."""

from __future__ import annotations

import re
from typing import NamedTuple

from gold448.sim.unicorn.cycles.instructions import Insn

QUEUE_WORDS = 3


class Pipeline(NamedTuple):
    """The pipeline's state, with times in cycles from the start of `last`."""

    last: Insn
    ready: tuple[int, int, int] = (0, 0, 0)  # when each word of the prefetch queue can execute
    conditional: int = 0  # bit n: the nth instruction from `last` is in an IT block


class Issue(NamedTuple):
    """How an instruction follows the one before it, if it has been fetched in time."""

    insn: Insn
    after_branch: bool
    gap: int  # cycles from the start of the one before to its own
    busy: int  # cycles that the one before takes by itself
    frees_slot_early: bool  # see `advance`


def issue(state: Pipeline, insn: Insn, taken: bool, slow_sram: bool) -> Issue:
    """Return how `insn` follows `state.last`. `taken` says that it was branched to."""
    last = state.last
    if taken:
        busy = last.cycles + last.refill
        return Issue(insn, True, busy, busy, True)
    busy = 1 if last.refill else last.cycles  # an untaken branch takes 1
    stalls = _stalls(last, insn, slow_sram)
    if insn.it_length and _folds_it(state):
        # The IT takes no cycle, so the instruction after it sees the writes of `last`.
        gap = busy - 1
        insn = insn._replace(writes=last.writes, late_writes=last.late_writes)
    elif last.access == "load" and insn.access in ("load", "store"):
        # The address phase of `insn` overlaps the load's data phase, unless it is conditional.
        gap = busy if stalls or _next_conditional(state) & 1 else max(busy - 1, 1)
    else:
        busy = gap = busy + stalls
    return Issue(insn, False, gap, busy, busy == 1 and not last.access)


def advance(state: Pipeline, issued: Issue) -> tuple[int, Pipeline]:
    """Return the cycles from the start of `state.last` to that of the next, and the new state."""
    insn, busy = issued.insn, issued.busy
    ready = (busy, busy + 1, busy + 2) if issued.after_branch else state.ready
    straddles = insn.size == 4 and insn.address % 4 == 2  # so it needs the queue's second word too
    start = max(issued.gap, ready[straddles])
    # The prefetch queue holds three words. A word is requested three cycles before it
    # can execute, as soon as a slot is free. The slot is seen to be free a cycle early,
    # except behind a memory or multi-cycle instruction: hence the alignment stall.
    if insn.address % 4 + insn.size >= 4:  # `insn` uses up the queue's first word
        early = issued.frees_slot_early or start > busy
        ready = (ready[1], ready[2], max(ready[2] + 1, start - early + QUEUE_WORDS))
    first, second, third = (max(time - start, 0) for time in ready)
    return start, Pipeline(insn, (first, second, third), _next_conditional(state))


def is_taken(state: Pipeline, address: int) -> bool:
    """Whether `state.last` branched, given that `address` executes next."""
    last = state.last
    if address != last.address + last.size or last.target == address:
        return True
    # An indirect branch outside an IT block is always taken, even to the next instruction.
    return last.refill > 0 and last.target is None and not state.conditional & 1


def _next_conditional(state: Pipeline) -> int:
    """`conditional` as the instruction after `state.last` has it."""
    return state.conditional >> 1 | (1 << state.last.it_length) - 1


def _stalls(last: Insn, insn: Insn, slow_sram: bool) -> bool:
    """Whether `insn` waits a cycle, for an address register or for a store to slow SRAM."""
    if insn.address_registers & (last.late_writes if insn.access else last.writes):
        return True
    return slow_sram and last.access == "store" and bool(re.match("v?(ld|pop)", insn.name))


def _folds_it(state: Pipeline) -> bool:
    """Whether a next IT would share a word and a cycle with `last`, a plain 16-bit instruction."""
    last = state.last
    starts_word = last.size == 2 and last.address % 4 == 0 and last.name not in ("it", "nop")
    return starts_word and not (last.access or last.refill or state.conditional)
