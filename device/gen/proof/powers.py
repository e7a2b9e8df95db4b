"""Proves a loop of squarings for every count, by induction."""

from __future__ import annotations

from collections.abc import Iterable

from .calls import Formula, Subject
from .conventions import Aliasing, describe
from .elements import Residue
from .refusal import Refusal, case


def prove_squarings(subject: Subject, aliasings: Iterable[Aliasing]) -> None:
    """r = a^(2^count), for every count from 1.

    Let T(n, v) be the state after the first call with a count of n, where v stands for that call's
    result. With a count of n + 1, the next call leaves T(n, v^2). And T(1, v) returns r = v.
    """
    for aliasing in aliasings:
        with case(describe(subject.contract, aliasing)):
            if _after(subject, aliasing, calls=2) != _after(subject, aliasing, calls=1):
                raise Refusal("the second pass does not repeat the first, with a count of one less")
            formula, [square, _] = _start(subject, aliasing)
            formula.pass_last(1)
            if not formula.run()["r"].equals(square) or formula.calls != 1:
                raise Refusal("r is not a^2 for a count of 1", formula.writer("r"))


def _start(subject: Subject, aliasing: Aliasing) -> tuple[Formula, list[Residue]]:
    formula = Formula(subject, aliasing)
    a = formula.operand("a")
    square = formula.residues.define(a * a)
    return formula, [square, formula.residues.define(square * square)]


def _after(subject: Subject, aliasing: Aliasing, calls: int) -> object:
    """The state after that many calls, with a count of n + calls - 1."""
    formula, powers = _start(subject, aliasing)
    assert subject.convention.last
    n = formula.machine.algebra.unknown("n", 1, (1 << subject.convention.last.bits) - 2)
    formula.pass_last(n + calls - 1)
    return formula.state_after(calls, v=powers[calls - 1])
