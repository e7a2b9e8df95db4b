"""A key without its file format."""

from __future__ import annotations

import enum
from typing import NamedTuple


class Algorithm(enum.StrEnum):
    ED448 = "Ed448"
    X448 = "X448"


class RawKey(NamedTuple):
    algorithm: Algorithm
    value: bytes
    private: bool

    def __repr__(self) -> str:
        return f"<{self.algorithm} {'private' if self.private else 'public'} key>"
