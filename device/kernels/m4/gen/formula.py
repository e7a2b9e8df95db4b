"""C functions that are sequences of field routines, with the bound of every element tracked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from .backend import RESTORE, SAVE
from .block import GenerationError
from .field import PREFIX
from .linear import A24, ELEMENT, OPERAND_BOUND, PAIR_BIAS, SUBTRACT_BIAS
from .multiply import PRODUCT_BOUND, RESULT_BOUND

UNIT = 2**452  # of a magnitude, as in c32/fe.h


@dataclass(frozen=True)
class Element:
    """A field element in the frame, or behind the pointer that is argument number `argument`."""

    name: str
    offset: int
    argument: int | None = None


class Formula:
    """A function under construction. Its frame holds its arguments, two words, and locals."""

    SCRATCH = 16

    def __init__(self, arguments: int, compact: bool = False) -> None:
        self.compact = compact
        self.lines: list[str] = []
        self.bounds: dict[Element, int] = {}
        self._arguments = arguments
        self._frame = self.SCRATCH + 8
        self._labels = 0

    def local(self, *names: str) -> list[Element]:
        """Adjacent elements in the frame."""
        first, self._frame = self._frame, self._frame + ELEMENT * len(names)
        return [Element(name, first + ELEMENT * i) for i, name in enumerate(names)]

    def struct(self, argument: int, **magnitudes: int) -> list[Element]:
        """The members of the struct that an argument points to. Magnitude 0 is for no value."""
        members = [Element(name, ELEMENT * i, argument) for i, name in enumerate(magnitudes)]
        self.bounds |= {m: UNIT * magnitudes[m.name] - 1 for m in members if magnitudes[m.name]}
        return members

    def finish(self, *results: Element) -> list[str]:
        """The function's lines. Each result must have magnitude 1."""
        self.require_within(UNIT - 1, *results)
        frame = self._frame | 4  # with nine saved registers, this keeps sp 8-byte aligned
        saves = [f"str r{i}, [sp, #{4 * i}]" for i in range(self._arguments)]
        return [SAVE, f"sub sp, #{frame}", *saves, *self.lines, f"add sp, #{frame}", RESTORE]

    def require_within(self, bound: int, *elements: Element) -> None:
        for element in elements:
            if element not in self.bounds:
                raise GenerationError(f"{element.name} is read before it has a value")
            if self.bounds[element] > bound:
                raise GenerationError(f"{element.name} can exceed its bound of {bound:#x}")

    def _point_to(self, *elements: Element) -> None:
        """Put the elements' addresses in r0, r1..., loading each struct's pointer once."""
        structs = sorted({e.argument for e in elements if e.argument is not None})
        self.lines += [f"ldr r{4 + n}, [sp, #{4 * n}]" for n in structs]
        for i, element in enumerate(elements):
            base = "sp" if element.argument is None else f"r{4 + element.argument}"
            self.lines.append(f"add r{i}, {base}, #{element.offset}")

    def _call(self, routine: str, note: str, *elements: Element) -> None:
        self._point_to(*elements)
        self.lines.append(f"bl {PREFIX}{routine}".ljust(36) + f"// {note}")

    def label(self) -> str:
        self._labels += 1
        return str(self._labels)

    def when(
        self, argument: int, option: int, then: Callable[[], None], otherwise: Callable[[], None]
    ) -> None:
        """Branch on a bit of a public argument."""
        other, end, before = self.label(), self.label(), dict(self.bounds)
        self.lines += [f"ldr r0, [sp, #{4 * argument}]", f"tst r0, #{option}", f"beq {other}f"]
        length = len(self.lines)
        then()
        if len(self.lines) == length:
            self.lines[-1] = f"bne {end}f"
        else:
            self.lines += [f"b {end}f", f"{other}:"]
        after, self.bounds = self.bounds, before
        otherwise()
        self.lines.append(f"{end}:")
        self.bounds = {e: max(b, after[e]) for e, b in self.bounds.items() if e in after}

    def copy(self, r: Element, a: Element) -> None:
        self._point_to(r, a)
        for registers in "r2-r9", "r2-r8":
            self.lines += [f"ldm r1!, {{{registers}}}", f"stm r0!, {{{registers}}}"]
        self.bounds[r] = self.bounds[a]

    def set(self, r: Element, number: int) -> None:
        self._point_to(r)
        self.lines += [f"movs r1, #{number}", "movs r2, #0", "movs r3, #0", "stm r0!, {r1}"]
        self.lines += ["stm r0!, {r2, r3}"] * 7
        self.bounds[r] = number

    def mul(self, r: Element, a: Element, b: Element) -> None:
        self.require_within(PRODUCT_BOUND, b)
        self.require_within(PRODUCT_BOUND // max(self.bounds[b], 1), a)
        if a == b and not self.compact:
            self._call("sqr", f"{r.name} = {a.name}^2", r, a)
        else:
            self._call("mul", f"{r.name} = {a.name} * {b.name}", r, a, b)
        self.bounds[r] = RESULT_BOUND

    def sqr(self, r: Element, a: Element) -> None:
        self.mul(r, a, a)

    def add(self, r: Element, a: Element, b: Element) -> None:
        self.require_within(OPERAND_BOUND, a, b)
        self._call("add", f"{r.name} = {a.name} + {b.name}", r, a, b)
        self.bounds[r] = self.bounds[a] + self.bounds[b]

    def _biased(self, a: Element, b: Element, bias: int) -> int:
        self.require_within(OPERAND_BOUND, a)
        self.require_within(bias, b)
        return self.bounds[a] + bias

    def sub(self, r: Element, a: Element, b: Element) -> None:
        self.bounds[r] = self._biased(a, b, SUBTRACT_BIAS)
        self._call("sub", f"{r.name} = {a.name} - {b.name}", r, a, b)

    def twice_sub(self, r: Element, a: Element, b: Element) -> None:
        if self.compact:
            self.add(r, a, a)
            self.sub(r, r, b)
            return
        self.bounds[r] = self._biased(a, b, SUBTRACT_BIAS) + self.bounds[a]
        self._call("twice_sub", f"{r.name} = 2 {a.name} - {b.name}", r, a, b)

    def _pair_bounds(self, s: Element, d: Element, a: Element, b: Element) -> None:
        biased = self._biased(a, b, PAIR_BIAS)
        self.bounds[s], self.bounds[d] = biased + self.bounds[b], biased

    def pair(self, s: Element, d: Element, a: Element, b: Element) -> None:
        self._pair_bounds(s, d, a, b)
        self._call("pair", f"{s.name}, {d.name} = {a.name} +- {b.name}", s, d, a, b)

    def pair_and_choose(self, adjacent: list[Element], mask_to_r1: list[str]) -> None:
        a, b, c, d, e, f = adjacent
        self.require_within(OPERAND_BOUND, a, b)
        note = f"choose {e.name}, {f.name}"
        if self.compact:
            self.pair(c, d, c, d)
        else:
            self._pair_bounds(c, d, c, d)
            note = f"{c.name}, {d.name} = {c.name} +- {d.name}; {note}"
        self.bounds[e] = max(self.bounds[a], self.bounds[c])
        self.bounds[f] = max(self.bounds[b], self.bounds[d])
        self.lines += mask_to_r1
        self._call("choose" if self.compact else "pair_and_choose", note, a)

    def doubling_factors(self, a: Element, b: Element, scratch: Element) -> None:
        biased = self._biased(a, b, PAIR_BIAS)
        note = f"{a.name} += {A24} {b.name}"
        if self.compact:
            self.pair(scratch, b, a, b)
            self._call("add_scaled", note, a, b)
        else:
            self._call("doubling_factors", f"{b.name} = {a.name} - {b.name}; {note}", a, b)
        self.bounds[a], self.bounds[b] = (1 + A24) * biased, biased
