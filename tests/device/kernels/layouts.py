"""How each kernel lays out an element, and draws one up to a magnitude."""

from dataclasses import dataclass

from support import numbers
from support.montgomery import X448, X25519


@dataclass(frozen=True)
class Words:
    """portable32/fe.h and core/p25519/words.h"""

    p: int
    size: int
    unit_bits: int
    max_magnitude: int

    def _limit(self, magnitude):
        return min(magnitude, self.max_magnitude) << self.unit_bits

    def draw(self, source, magnitude):
        return self.element(numbers.draw_below(source, self._limit(magnitude), self.p))

    def element(self, number):
        return number.to_bytes(self.size, "little")

    @staticmethod
    def value(element):
        return int.from_bytes(element, "little")

    def within(self, element, magnitude):
        return self.value(element) < self._limit(magnitude)


@dataclass(frozen=True)
class Limbs:
    """portable64/fe.h and portable64/p25519.h"""

    p: int
    count: int
    radix: int

    @property
    def size(self):
        return 8 * self.count

    def _most(self, magnitude):
        return magnitude * (2**self.radix + 2**40)

    def draw(self, source, magnitude):
        most, full = self._most(magnitude), 2**self.radix - 1
        (kind,) = source.choices(["limbs", "number", "largest"], weights=[5, 5, 1])
        if kind == "number":
            limit = magnitude << self.count * self.radix
            return self.element(numbers.draw_below(source, limit, self.p))
        if kind == "largest":
            return self._pack([most] * self.count)
        limbs = [0, 1, full - 1, full, most, most, *(source.randint(0, most) for _ in range(4))]
        return self._pack(source.choices(limbs, k=self.count))

    def element(self, number):
        *lower, top = (number >> self.radix * i for i in range(self.count))
        return self._pack([*(limb % 2**self.radix for limb in lower), top])

    @staticmethod
    def _pack(limbs):
        return b"".join(limb.to_bytes(8, "little") for limb in limbs)

    def value(self, element):
        return sum(limb << self.radix * i for i, limb in enumerate(memoryview(element).cast("Q")))

    def within(self, element, magnitude):
        return max(memoryview(element).cast("Q")) <= self._most(magnitude)


_WORDS = {X448: Words(X448.p, 60, 452, 8), X25519: Words(X25519.p, 32, 256, 1)}
_LIMBS = {X448: Limbs(X448.p, 8, 56), X25519: Limbs(X25519.p, 5, 51)}


def layout_of(kernel, curve):
    return (_LIMBS if kernel == "portable64" else _WORDS)[curve]
