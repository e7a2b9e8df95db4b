"""The cycles that a run waits for flash, a basic block at a time."""

from __future__ import annotations

from gold448.sim.flashtiming import FlashTiming
from gold448.sim.unicorn.cycles.blocks import Block
from gold448.sim.unicorn.cycles.cache import Cache
from gold448.sim.unicorn.cycles.fetch import FetchState, run_block

_MAX_VISITS = 20_000  # remembered, at about 2 KB each


class FlashWaits:
    """One flash interface, from cold. Loops repeat its states, so each visit is worked out once.

    The data cache does not depend on time, so it stays out of those states: only its misses count.
    """

    def __init__(self, timing: FlashTiming) -> None:
        self._timing = timing
        self._forget()
        self._state = self._number(FetchState())
        self._data = Cache(timing, timing.data_cache)
        self.data_misses: list[int] = []  # in the present block, by the instruction's address

    def misses(self, address: int) -> bool:
        """Read data, and return whether that has to wait."""
        timing = self._timing
        return address in timing.addresses and not self._data.use(address // timing.line)

    def leave(self, block: Block) -> int:
        """Return the cycles that a block has taken beyond its cost at zero wait states."""
        misses = tuple(self.data_misses)
        self.data_misses.clear()
        known = self._visits.get((self._state, block, misses))
        waits, self._state = known or self._work_out(block, misses)
        return waits

    def _work_out(self, block: Block, misses: tuple[int, ...]) -> tuple[int, int]:
        before = self._states[self._state]
        if len(self._visits) >= _MAX_VISITS:
            self._forget()
        cycles, after = run_block(self._timing, before, block.issues, misses)
        outcome = cycles - block.cycles, self._number(after)
        self._visits[self._number(before), block, misses] = outcome
        return outcome

    def _number(self, state: FetchState) -> int:
        """States are slow to hash, so visits name them by number."""
        number = self._numbers.setdefault(state, len(self._states))
        if number == len(self._states):
            self._states.append(state)
        return number

    def _forget(self) -> None:
        self._states: list[FetchState] = []
        self._numbers: dict[FetchState, int] = {}
        # From a state, a block and its data misses, to the waits and the next state.
        self._visits: dict[tuple[int, Block, tuple[int, ...]], tuple[int, int]] = {}
