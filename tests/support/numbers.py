"""Numbers that provoke carries, and a flipped bit."""

from hypothesis import strategies as st

from support.curve import L, P

_WORDS = [0, 1, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1, 2**32 - 1]


def draw_below(source, limit, p=P):
    """A pattern of extreme words, a neighbour of a modulus or of the limit, or anything."""
    kind = source.choice(["extreme", "mixed", "near", "anything"])
    if kind == "anything":
        return source.randrange(limit)
    if kind == "near":
        of_ed448 = [2**224, L, 2 * L, 4 * L, 2**446] if p == P else []
        centre = source.choice([0, p, 2 * p, 2 ** p.bit_length(), limit, *of_ed448])
        return (centre + source.randint(-3, 3)) % limit
    words = source.choices(_WORDS, k=(limit.bit_length() + 31) // 32)
    if kind == "mixed":
        words = [source.choice([word, source.getrandbits(32)]) for word in words]
    return sum(word << 32 * i for i, word in enumerate(words)) % limit


def below(limit, p=P):
    """The same as a strategy. Hypothesis draws only a seed, since each of its draws is slow."""
    return st.randoms(use_true_random=True).map(lambda source: draw_below(source, limit, p))


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")
