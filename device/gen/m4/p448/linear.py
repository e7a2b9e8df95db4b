"""Sums and differences, without reduction. routines.py has their equations."""

from __future__ import annotations

from gold448.algorithms import P448

from ...instructions import Instruction
from ..chains import Chains
from . import routines
from .routines import A24, WORDS

_PAIR_BIAS = routines.PAIR_BIAS.evaluate({"p": P448})
_SUBTRACT_BIAS = routines.SUBTRACT_BIAS.evaluate({"p": P448})


def add() -> list[Instruction]:
    chains = Chains(routines.ADD, WORDS)
    for _ in chains.words():
        chains.store("r", chains.add_in_flags("r", chains.load("a"), chains.load("b")))
    return chains.finish()


def sub() -> list[Instruction]:
    chains = Chains(routines.SUB, WORDS)
    for _ in chains.words():
        a, b = chains.load("a"), chains.load("b")
        biased = chains.add("biased", a, chains.constant(_SUBTRACT_BIAS))
        chains.store("r", chains.subtract_in_flags("r", biased, b))
    return chains.finish()


def add_twice() -> list[Instruction]:
    chains = Chains(routines.ADD_TWICE, WORDS)
    for _ in chains.words():
        a, b = chains.load("a"), chains.load("b")
        chains.store("a", chains.add("a", b, a, 2))
    return chains.finish()


def pair() -> list[Instruction]:
    """Both results are biased, since adding the bias consumes a."""
    chains = Chains(routines.PAIR, WORDS)
    for _ in chains.words():
        a, b = chains.load("a"), chains.load("b")
        biased = chains.add("biased", a, chains.constant(_PAIR_BIAS))
        difference = chains.subtract_in_flags("difference", biased, b)
        chains.store("s", chains.add("sum", biased, b))
        chains.store("d", difference)
    return chains.finish()


def ordered_pair() -> list[Instruction]:
    chains = Chains(routines.ORDERED_PAIR, WORDS)
    for _ in chains.words():
        a, b = chains.load("a"), chains.load("b")
        difference = chains.subtract_in_flags("difference", a, b)
        chains.store("s", chains.add("sum", a, b))
        chains.store("d", difference)
    return chains.finish()


def doubling_factors() -> list[Instruction]:
    chains = Chains(routines.ORDERED_FACTORS, WORDS)
    for _ in chains.words():
        a, b = chains.load("a"), chains.load("b")
        e = chains.subtract_in_flags("e", a, b)
        chains.store("a", chains.add("scaled", a, e, A24))
        chains.store("b", e)
    return chains.finish()


def doubling_sums() -> list[Instruction]:
    chains = Chains(routines.DOUBLING_SUMS, WORDS)
    for _ in chains.words():
        a, b, c, d = map(chains.load, "abcd")
        biased = chains.add("biased", c, chains.constant(_PAIR_BIAS))
        difference = chains.subtract_in_flags("c", biased, d)
        total = chains.add("d", biased, d)
        chains.store("a", chains.subtract("a", total, a))
        chains.store("c", difference)
        chains.store("d", total)
        chains.store("b", chains.add("b", difference, b, 2))
    return chains.finish()
