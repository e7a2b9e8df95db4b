"""What is to be shown of a function that C calls."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..contracts import Contract
from .calls import Subject
from .curves import Start, prove_ladder
from .routines import prove_routine


class Statement(NamedTuple):
    claim: str  # besides the contract
    prove: Callable[[Subject], object]  # raises Refusal
    contract: Contract  # unless the function has its own


def keeps(contract: Contract) -> Statement:
    """For the entry of a routine, which is run word by word."""
    return Statement(
        "", lambda s: prove_routine(s.program, s.name, s.contract, s.convention), contract
    )


def ladder(contract: Contract, free_bits: range, a24: int, start: Start) -> Statement:
    """Its x may be its u."""
    return Statement(
        "x/z is that of RFC 7748, for every clamped k",
        lambda subject: prove_ladder(subject, [(0, 1, 2), (0, 1, 0)], free_bits, a24, start),
        contract,
    )
