"""How neighbouring Cortex-M4 instructions overlap and stall, at zero wait states."""

from __future__ import annotations

import re
from typing import NamedTuple

from gold448.sim.timing import Insn


class Pipe(NamedTuple):
    """Pipeline state, with times counted from the start of `last`."""

    last: Insn
    ready: tuple[int, int, int] = (0, 0, 0)  # when each prefetched word can execute
    conditional: int = 0  # bit n: the nth instruction from `last` is in an IT block


def advance(pipe: Pipe, insn: Insn, taken: bool, slow_sram: bool = False) -> tuple[int, Pipe]:
    """Return the cycles from the start of pipe.last to the start of `insn`."""
    last, ready, conditional = pipe
    conditional = conditional >> 1 | (1 << last.covers) - 1
    straddles = insn.size == 4 and insn.address % 4 == 2
    if taken:
        busy = last.cycles + last.refill
        ready = (busy, busy + 1, busy + 2)
        start, early = ready[straddles], True
    else:
        busy = 1 if last.refill else last.cycles  # an untaken branch takes 1
        hazard = bool(insn.needs & (last.late if insn.kind else last.writes))
        hazard |= slow_sram and last.kind == "store" and bool(re.match("v?(ld|pop)", insn.name))
        narrow = last.size == 2 and last.address % 4 == 0 and last.name not in ("it", "nop")
        if insn.covers and narrow and not (last.kind or last.refill or pipe.conditional):
            gap, insn = busy - 1, insn._replace(writes=last.writes, late=last.late)  # IT folds
        elif last.kind == "load" and insn.kind in ("load", "store"):
            gap = busy if hazard or conditional & 1 else max(busy - 1, 1)
        else:
            busy = gap = busy + hazard
        start = max(gap, ready[straddles])
        early = start > busy or (busy == 1 and not last.kind)
    # The prefetch queue holds three words. A word is requested three cycles before it
    # can execute, as soon as a slot is free. The slot is seen to be free a cycle early,
    # except behind a memory or multi-cycle instruction: hence the alignment stall.
    if insn.address % 4 + insn.size >= 4:
        ready = (ready[1], ready[2], max(ready[2] + 1, start - early + 3))
    a, b, c = (max(t - start, 0) for t in ready)
    return start, Pipe(insn, (a, b, c), conditional)


def is_taken(pipe: Pipe, address: int) -> bool:
    """Did pipe.last branch, given that `address` executes next?"""
    last = pipe.last
    if address != last.address + last.size or last.target == address:
        return True
    return last.refill > 0 and last.target is None and not pipe.conditional & 1
