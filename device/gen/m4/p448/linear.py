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


def twice_sub() -> list[Instruction]:
    chains = Chains(routines.TWICE_SUB, WORDS)
    for _ in chains.words():
        a, b = chains.load("a"), chains.load("b")
        biased = chains.add("biased", chains.constant(_SUBTRACT_BIAS, to_consume=True), a, 2)
        chains.store("r", chains.subtract_in_flags("r", biased, b))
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


def doubling_factors() -> list[Instruction]:
    chains = Chains(routines.DOUBLING_FACTORS, WORDS)
    for _ in chains.words():
        a, b = chains.load("a"), chains.load("b")
        biased = chains.add("biased", a, chains.constant(_PAIR_BIAS))
        e = chains.subtract_in_flags("e", biased, b)
        chains.store("a", chains.add("scaled", biased, e, A24))
        chains.store("b", e)
    return chains.finish()
