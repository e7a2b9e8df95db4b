"""Times one block whose instructions come from flash, through the prefetch buffer and the cache.

ST's manuals leave three rules open, which were chosen to fit counts from an STM32G431: a miss
abandons a prefetch, a prefetched line is cached only if it had to be waited for, and a hit starts
no prefetch.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gold448.sim.flashtiming import FlashTiming
from gold448.sim.unicorn.cycles.cache import Cache, Contents
from gold448.sim.unicorn.cycles.pipeline import QUEUE_WORDS, Issue

_LONG_AGO = -40  # Earlier times are rounded up to this, so that states repeat.
_NO_LINE = -1


class FetchState(NamedTuple):
    """The fetch unit between two blocks. Times count from the start of the last instruction.

    A word's time is the cycle in which it could first execute.
    """

    head: int = 0  # the address of the queue's first word
    due: tuple[int, ...] = ()  # each queued word's time, if its read does not wait
    arrived: tuple[int, ...] = ()  # the actual times of the first few, which have been read
    last_arrival: int = _LONG_AGO
    line: int = _NO_LINE  # the one that words are being taken from
    next_line: int = _NO_LINE  # the one that is being prefetched
    code_done: int = _LONG_AGO  # when the flash ends its latest read of code
    data_done: int = _LONG_AGO  # and of data
    cache: Contents = ((), ())


def run_block(
    timing: FlashTiming, state: FetchState, issues: Sequence[Issue], data_misses: Sequence[int]
) -> tuple[int, FetchState]:
    """Return the cycles up to the start of the block's last instruction, and the state then.

    `data_misses` has the address of an instruction for each time that it missed the data cache.
    """
    unit = _FetchUnit(timing, state)
    for issue in issues:
        unit.start(issue)
        for _ in range(data_misses.count(issue.insn.address)):
            unit.read_data()
    return unit.now, unit.state()


class _FetchUnit:
    """A FetchState in motion."""

    def __init__(self, timing: FlashTiming, state: FetchState) -> None:
        self.now = 0
        self._timing = timing
        self._head, self._due, self._arrived = state.head, list(state.due), list(state.arrived)
        self._last_arrival = state.last_arrival
        self._line, self._next_line = state.line, state.next_line
        self._code_done, self._data_done = state.code_done, state.data_done
        self._cache = Cache(timing, timing.code_cache, state.cache)

    def start(self, issue: Issue) -> None:
        """Advance to the cycle in which an instruction starts."""
        address, free_at = issue.insn.address, self.now + issue.busy
        if issue.after_branch or not self._due:
            self._refill(address, free_at)
        end = address % 4 + issue.insn.size  # within the queue, in bytes
        words = 2 if end > 4 else 1
        while len(self._arrived) < words:
            self._fetch_word()
        self.now = max(self.now + issue.gap, self._arrived[words - 1])
        if end >= 4:  # The first word is used up, and its slot asks for another, as in `advance`.
            early = issue.frees_slot_early or self.now > free_at
            self._head += 4
            del self._due[0], self._arrived[0]
            self._due.append(self.now - early + QUEUE_WORDS)

    def read_data(self) -> None:
        """Stall the present instruction for a line of data, which goes ahead of a prefetch."""
        waits = self._timing.waits
        start = self.now + QUEUE_WORDS  # its data phase, on the words' scale of time
        self._data_done = start + waits
        if self._code_done >= start:
            self._code_done += waits + 1
        self.now += waits

    def state(self) -> FetchState:
        def since(time: int) -> int:
            return max(time - self.now, _LONG_AGO)

        return FetchState(
            self._head,
            tuple(map(since, self._due)),
            tuple(map(since, self._arrived)),
            since(self._last_arrival),
            self._line,
            self._next_line,
            since(self._code_done),
            since(self._data_done),
            self._cache.contents(),
        )

    def _refill(self, target: int, time: int) -> None:
        """Start the queue again at a branch's target. Reads that are under way complete first."""
        while len(self._arrived) < len(self._due) and self._next_due() < time:
            self._fetch_word()
        self._head, self._arrived = target & ~3, []
        self._due = list(range(time, time + QUEUE_WORDS))

    def _next_due(self) -> int:
        """The bus carries one word a cycle."""
        return max(self._due[len(self._arrived)], self._last_arrival + 1)

    def _fetch_word(self) -> None:
        time, address = self._next_due(), self._head + 4 * len(self._arrived)
        line = address // self._timing.line
        if line != self._line and address in self._timing.addresses:
            self._line = line
            if line in self._cache:
                self._cache.use(line)
            else:
                time = self._read_code(line, time)
        self._last_arrival = time
        self._arrived.append(time)

    def _read_code(self, line: int, time: int) -> int:
        """Return when a line that is not cached arrives, and start to prefetch the next."""
        waits = self._timing.waits
        if line != self._next_line:
            self._code_done = max(time, self._data_done + 1) + waits
        if self._code_done > time:
            self._cache.use(line)
            time = self._code_done
        self._next_line = _NO_LINE
        if self._timing.prefetch and line + 1 not in self._cache:
            self._next_line = line + 1
            self._code_done = max(time, self._code_done + 1, self._data_done + 1) + waits
        return time
