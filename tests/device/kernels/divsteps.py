"""Divsteps on Python integers, and a search for elements that take unusually many."""

import functools
import heapq
import math

_BEAM_WIDTH = 128


def step(delta, f, g):
    if g & 1 and delta > 0:
        return 1 - delta, g, (g - f) >> 1
    return 1 + delta, f, (g + (g & 1) * f) >> 1


def steps_to_invert(a, p):
    """How many steps take (p, a) to f = +-1, before which the inverse is not there."""
    delta, f, g, count = 0.5, p, a, 0
    while abs(f) != 1:
        delta, f, g = step(delta, f, g)
        count += 1
    return count


def _extensions(state, bit):
    """Bit n of a is the first to reach the parity of g in step n, so it chooses that step.

    (f, g) is the state for a's bits so far, and setting the next one adds (df, dg) to it.
    """
    a, delta, f, g, df, dg = state
    for next_a, f_now, g_now in (a, f, g), (a | 1 << bit, f + df, g + dg):
        odd = g_now & 1
        column = (2 * dg, dg - df) if odd and delta > 0 else (2 * df, dg + odd * df)
        yield next_a, *step(delta, f_now, g_now), *column


def _size(state):
    """Of the part of (f, g) that a's higher bits make. The weights allow for the halvings of g
    that delta has counted."""
    _, delta, _, _, df, dg = state
    weight = 2 ** (delta + 0.5)
    return math.log2(df * df / weight + dg * dg * weight)


@functools.cache
def slow_elements(p):
    """The slowest first. A beam search picks a step for each bit of p, to shrink (f, g) the least;
    the later ones are left to chance."""
    beam = [(0, 0.5, p, 0, 0, 1)]
    for bit in range(p.bit_length()):
        candidates = [each for state in beam for each in _extensions(state, bit)]
        beam = heapq.nlargest(_BEAM_WIDTH, candidates, key=_size)
    found = (a for a, *_ in candidates if 0 < a < p)
    return sorted(found, key=lambda a: steps_to_invert(a, p), reverse=True)
