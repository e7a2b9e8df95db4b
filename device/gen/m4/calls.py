"""The Cortex-M4 as a back end of the formulas: a C function that calls field routines.

Every element has a range. Each call checks its operands against the routine's contract, and takes
the ranges of its results from there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..assembly import Function, Label, Line
from ..contracts import Contract, Workspace
from ..fields import Field, Option
from ..instructions import Instruction, Register
from ..values import GenerationError, Range
from . import thumb as op
from .thumb import RESTORE, SAVE, SP, R

# Above the routines' workspace, the frame holds up to four arguments, three words for the loop over
# the scalar, and the locals.
_POSITION, _PREVIOUS_BIT, _CHANGED, LOCALS = 16, 20, 24, 28
_MOST_WIDENINGS = 4

CACHE_ENTRY = 32  # bytes, on the STM32G4; a multiple of the STM32F4's


class Placement(NamedTuple):
    """Where in an entry of the cache a line of a function lies. NOPs on entry put it there."""

    function: str
    line: str  # the start of its "loop", or of its last call of the routine with this name
    offset: int


class Kernel(NamedTuple):
    """The field routines of one prime and profile."""

    prefix: str  # of their symbols
    routines: Sequence[Contract]  # named after the methods of Field
    words: int  # in an element
    scalar_bits: int
    alignment: int = 4  # of the formulas: an entry of the cache, if there is one to fit
    placements: Sequence[Placement] = ()


def clear(*workspaces: Workspace) -> list[Line]:
    """Write their zeros. Overwrites r4."""
    offsets = sorted({offset for workspace in workspaces for offset in workspace.zeros})
    return [op.MOVS(R[4], 0), *(op.STR(R[4], SP, offset) for offset in offsets)] if offsets else []


class Element(NamedTuple):
    """In the frame, or behind the pointer that is argument number `argument`."""

    name: str
    offset: int
    argument: int | None = None


Mask = int  # its offset from sp


class Calls(Field[Element, Mask]):
    """A function under construction. Its last argument is the options, or points to the scalar."""

    def __init__(self, kernel: Kernel, contract: Contract) -> None:
        self._kernel, self._contract = kernel, contract
        self._routines = {routine.name: routine for routine in kernel.routines}
        self._size = 4 * kernel.words
        self._base = max(routine.workspace.size for routine in kernel.routines)
        self._last_argument = self._base + 4 * len(contract.pointers)
        self._frame, self._labels = self._base + LOCALS, 0
        self._workspaces: set[Workspace] = set()
        self._lines: list[Line] = []
        self._marks: dict[str, int] = {}  # the lines that a placement may name
        self._lowest_bit: int | None = None  # that bit_changes has reached
        self.arguments = [
            [Element(name, self._size * i, argument) for i, name in enumerate(names.split())]
            for argument, names in enumerate(contract.pointers)
        ]
        self._ranges = self._of_arguments(contract.ranges(contract.needs))

    def finish(self, comment: str) -> Function:
        self._require(self._of_arguments(self._contract.ranges(self._contract.reduces)))
        frame = self._frame | 4  # with nine saved registers, this keeps sp 8-byte aligned
        saves = [op.STR(R[i], SP, self._base + 4 * i) for i in range(len(self.arguments) + 1)]
        opening = [SAVE, op.SUB(SP, frame), *saves, *clear(*self._workspaces)]
        for function, mark, offset in self._kernel.placements:
            if function != self._contract.name:
                continue
            before = [*opening, *self._lines[: self._marks[mark]]]
            size = sum(line.size for line in before if isinstance(line, Instruction))
            opening += [op.NOP()] * ((offset - size) % self._kernel.alignment // 2)
        lines = [*opening, *self._lines, op.ADD(SP, frame), RESTORE]
        return Function(self._contract.name, lines, comment, self._contract, self._kernel.alignment)

    def _of_arguments(self, ranges: Mapping[str, Range]) -> dict[Element, Range]:
        return {e: ranges[e.name] for struct in self.arguments for e in struct if e.name in ranges}

    def _range(self, element: Element) -> Range:
        if element not in self._ranges:
            raise GenerationError(f"{element.name} is read before it has a value")
        return self._ranges[element]

    def _require(self, ranges: Mapping[Element, Range]) -> None:
        for element, allowed in ranges.items():
            if not self._range(element).within(allowed):
                raise GenerationError(f"{element.name} can exceed its bound of {allowed.high:#x}")

    def _point_to(self, *elements: Element) -> None:
        """Put the elements' addresses in r0, r1..., loading each struct's pointer once."""
        bases: dict[int | None, Register] = {None: SP}
        for n in sorted({e.argument for e in elements if e.argument is not None}):
            (i, first), *others = ((i, e) for i, e in enumerate(elements) if e.argument == n)
            bases[n] = R[4 + n] if others or first.offset else R[i]
            self._lines.append(op.LDR(bases[n], SP, self._base + 4 * n))
        for register, element in zip(R, elements, strict=False):
            if register != bases[element.argument]:
                self._lines.append(op.ADD(register, bases[element.argument], element.offset))

    def _call(self, name: str, *elements: Element, mask: Mask | None = None) -> None:
        routine = self._routines[name]
        actual = dict(zip(routine.elements, elements, strict=True))
        note = routine.equation({formal: element.name for formal, element in actual.items()})
        structs = [[actual[formal] for formal in names.split()] for names in routine.pointers]
        for first, *others in structs:
            for i, other in enumerate(others, 1):
                if (other.argument, other.offset) != (
                    first.argument,
                    first.offset + i * self._size,
                ):
                    raise GenerationError(f"{name} needs adjacent elements: {note}")
        try:
            results = routine.results({n: self._range(actual[n]) for n in routine.operands})
        except GenerationError as error:
            raise GenerationError(f"{note}: {error}") from None
        self._ranges |= {actual[formal]: result for formal, result in results.items()}
        self._workspaces.add(routine.workspace)
        self._marks[name] = len(self._lines)
        if mask is not None:
            self._lines.append(op.LDR(R[len(structs)], SP, mask))
        if routine.on_stack is None:
            self._point_to(*(struct[0] for struct in structs))
        elif (elements[0].argument, elements[0].offset) != (None, routine.on_stack):
            raise GenerationError(f"{name} needs its elements at sp + {routine.on_stack}")
        self._lines.append(op.BL(self._kernel.prefix + name, note=note))

    def _suits(self, name: str, *elements: Element) -> bool:
        """Does the kernel have this routine, and do the operands meet its needs?"""
        if (routine := self._routines.get(name)) is None:
            return False
        actual = dict(zip(routine.elements, elements, strict=True))
        return not routine.unmet({each: self._range(actual[each]) for each in routine.operands})

    def _label(self) -> str:
        self._labels += 1
        return str(self._labels)

    def local(self, *names: str) -> list[Element]:
        first, self._frame = self._frame, self._frame + self._size * len(names)
        return [Element(name, first + self._size * i) for i, name in enumerate(names)]

    def set(self, r: Element, number: int) -> None:
        pairs, odd = divmod(self._kernel.words - 1, 2)
        self._point_to(r)
        self._lines += [op.MOVS(R[1], number), op.MOVS(R[2], 0), op.MOVS(R[3], 0)]
        self._lines += [op.STM_ADVANCE(R[0], R[1 : 2 + odd])]
        self._lines += [op.STM_ADVANCE(R[0], R[2:4])] * pairs
        self._ranges[r] = Range.of(number)

    def mul(self, r: Element, a: Element, b: Element) -> None:
        self._call("mul_short" if self._suits("mul_short", r, a, b) else "mul", r, a, b)

    def add(self, r: Element, a: Element, b: Element) -> None:
        self._call("add", r, a, b)

    def sub(self, r: Element, a: Element, b: Element) -> None:
        self._call("sub", r, a, b)

    def pair(self, s: Element, d: Element, a: Element, b: Element) -> None:
        self._call(
            "ordered_pair" if self._suits("ordered_pair", s, d, a, b) else "pair", s, d, a, b
        )

    def add_scaled(self, a: Element, b: Element) -> None:
        self._call("add_scaled", a, b)

    def choose(self, places: Sequence[Element], mask: Mask) -> None:
        self._call("choose", *places, mask=mask)

    def sqr_choice(self, r: Element, a: Element, b: Element, mask: Mask) -> None:
        self._call("sqr_choice", r, a, b, mask=mask)

    def sqr(self, r: Element, a: Element) -> None:
        if "sqr" not in self._routines:
            return super().sqr(r, a)
        self._call("sqr", r, a)

    def mul_lifted(self, r: Element, a: Element, b: Element) -> None:
        if "mul_lifted" not in self._routines:
            return super().mul_lifted(r, a, b)
        self._call("mul_lifted", r, a, b)

    def sqr_lifted(self, r: Element, a: Element) -> None:
        if "sqr_lifted" not in self._routines:
            return super().sqr_lifted(r, a)
        self._call("sqr_lifted", r, a)

    def add_twice(self, a: Element, b: Element) -> None:
        if "add_twice" not in self._routines:
            return super().add_twice(a, b)
        self._call("add_twice", a, b)

    def doubling_sums(self, places: Sequence[Element]) -> None:
        if "doubling_sums" not in self._routines:
            return super().doubling_sums(places)
        self._call("doubling_sums", *places)

    def pairs_and_choose(self, places: Sequence[Element], mask: Mask) -> None:
        if "pairs_and_choose" not in self._routines:
            return super().pairs_and_choose(places, mask)
        self._call("pairs_and_choose", *places, mask=mask)

    def doubling_factors(self, a: Element, b: Element, scratch: Element) -> None:
        if "doubling_factors" not in self._routines:
            return super().doubling_factors(a, b, scratch)
        self._call("doubling_factors", a, b)

    def when(self, option: Option, then: Callable[[], None], otherwise: Callable[[], None]) -> None:
        other, end, before = self._label(), self._label(), dict(self._ranges)
        self._lines += [op.LDR(R[0], SP, self._last_argument)]
        self._lines += [op.TST(R[0], option.value, note=str(option.name)), op.BEQ(f"{other}f")]
        length = len(self._lines)
        then()
        if len(self._lines) == length:
            self._lines[-1] = op.BNE(f"{end}f")
        else:
            self._lines += [op.B(f"{end}f"), Label(other)]
        after, self._ranges = self._ranges, before
        otherwise()
        self._lines.append(Label(end))
        self._ranges = {e: r.union(after[e]) for e, r in self._ranges.items() if e in after}

    def _passes(self) -> Iterator[None]:
        """The ranges follow by induction. A loop's body is emitted anew until it widens none."""
        start = len(self._lines)
        for _ in range(_MOST_WIDENINGS):
            del self._lines[start:]
            before = dict(self._ranges)
            yield
            self._ranges = {e: r.union(self._ranges[e]) for e, r in before.items()}
            if self._ranges == before:
                return
        raise GenerationError("an element grows with every pass of the loop")

    def bit_changes(self, lowest: int) -> Iterator[Mask]:
        position, previous, changed = (self._base + n for n in (_POSITION, _PREVIOUS_BIT, _CHANGED))
        top = self._label()
        self._lines += [
            op.MOVW(R[0], self._kernel.scalar_bits - 2),
            op.MVN(R[1], 0, note="the top bit, as a mask"),
            op.LDR(R[3], SP, self._last_argument),
        ]
        self._marks["loop"], self._lowest_bit = len(self._lines), lowest
        self._lines += [
            Label(top),
            op.LSRS(R[2], R[0], 3),
            op.AND(R[4], R[0], 7),
            op.LDRB(R[3], R[3], R[2]),
            op.STR(R[0], SP, position),
            op.LSRS(R[3], R[4]),
            op.SBFX(R[3], R[3], 0, 1, note="this bit of k, as a mask"),
            op.EORS(R[1], R[3]),
            op.STR(R[3], SP, previous),
            op.STR(R[1], SP, changed),
        ]
        for _ in self._passes():
            yield changed
        self._lines += [
            op.LDR(R[0], SP, position),
            op.LDR(R[1], SP, previous),
            op.LDR(R[3], SP, self._last_argument),
            op.SUBS(R[0], 1),
            *[op.CMP(R[0], lowest)] * (lowest > 1),
            (op.BNE if lowest == 1 else op.BGE)(f"{top}b"),
            op.UADD8(R[0], R[0], R[0], note="or a bit of k would stay in the GE flags"),
        ]

    def low_bits(self, count: int) -> Iterator[None]:
        """Counts on from the position at which bit_changes stopped."""
        if count != self._lowest_bit:
            raise GenerationError(f"bit_changes has not left out {count} bits")
        if count == 1:
            yield
            return
        top, position = self._label(), self._base + _POSITION
        self._lines.append(Label(top))
        yield from self._passes()
        self._lines += [
            op.LDR(R[0], SP, position),
            op.SUBS(R[0], 1),
            op.STR(R[0], SP, position),
            op.BNE(f"{top}b"),
        ]
