"""How a proof fails."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """The code is wrong, or the prover has no rule that shows it right."""

    def __init__(self, reason: str, address: int | None = None) -> None:
        super().__init__(reason)
        self.address = address  # of the instruction to blame


@contextmanager
def case(description: str) -> Iterator[None]:
    """Say in which case of a theorem a refusal arose."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"with {description}: {refusal}", refusal.address) from refusal
