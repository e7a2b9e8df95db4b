"""A flash interface's cache: fully associative, and the least recently used entry goes first."""

from __future__ import annotations

from gold448.sim.flashtiming import FlashTiming

Contents = tuple[tuple[int, ...], tuple[int, ...]]  # the entries, and the valid lines of each


class Cache:
    """Holds lines of flash, which are numbered by address // timing.line."""

    def __init__(self, timing: FlashTiming, size: int, contents: Contents = ((), ())) -> None:
        self._lines_per_entry, self._capacity = timing.entry // timing.line, size // timing.entry
        self._valid = dict(zip(*contents, strict=True))  # a bit for each line; the oldest first

    def __contains__(self, line: int) -> bool:
        entry, index = divmod(line, self._lines_per_entry)
        return bool(self._valid.get(entry, 0) >> index & 1)

    def use(self, line: int) -> bool:
        """Make the line the most recently used. Return whether it was there already."""
        entry, index = divmod(line, self._lines_per_entry)
        valid = self._valid.pop(entry, 0)
        self._valid[entry] = valid | 1 << index
        if len(self._valid) > self._capacity:
            del self._valid[next(iter(self._valid))]
        return bool(valid >> index & 1)

    def contents(self) -> Contents:
        """Return a hashable copy."""
        return tuple(self._valid), tuple(self._valid.values())
