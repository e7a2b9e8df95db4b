"""Hypothesis strategies for numbers that provoke carries, and a flipped bit."""

from hypothesis import strategies as st

from support.curve import L, P

_WORDS = st.sampled_from([0, 1, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1, 2**32 - 1])


def below(limit, p=P):
    """Patterns of extreme words, neighbours of the moduli and of the limit, and anything."""
    count = (limit.bit_length() + 31) // 32
    words = st.lists(_WORDS | st.integers(0, 2**32 - 1), min_size=count, max_size=count)
    extreme = st.lists(_WORDS, min_size=count, max_size=count)
    patterns = (words | extreme).map(lambda ws: sum(w << 32 * i for i, w in enumerate(ws)))
    of_ed448 = [2**224, L, 2 * L, 4 * L, 2**446] if p == P else []
    centres = st.sampled_from([0, p, 2 * p, 2 ** p.bit_length(), limit, *of_ed448])
    near = st.builds(int.__add__, centres, st.integers(-3, 3))
    anything = st.randoms(use_true_random=False).map(lambda source: source.randrange(limit))
    return (patterns | near | anything).map(lambda number: number % limit)


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")
