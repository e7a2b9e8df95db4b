"""Runs a formula's code. At each call of a proved routine, it checks the needs and applies the
contract. A routine is taken to preserve no register and no flag."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from ..contracts import Contract
from ..instructions import Flag, Register
from ..values import GenerationError, Range
from . import polynomials as poly
from .conventions import Aliasing, Convention
from .elements import Residue, Residues
from .machine import STACK, Machine, Place
from .program import Program
from .refusal import Refusal
from .routines import Lemma, lay_out
from .terms import Integer, Symbolic, Term, polynomial

# A chain of products that misses the names of its specification would grow without limit.
_MOST_TERMS = 300

Lemmas: TypeAlias = Mapping[str, Lemma | None]  # by symbol; None for a routine that was refused


class Element(NamedTuple):
    value: Residue
    range: Range


class _Word(Symbolic):
    """One word of an element. It can be moved, and nothing else."""

    __slots__ = ("element", "index")

    def __init__(self, element: Element, index: int) -> None:
        self.element, self.index = element, index


class Subject(NamedTuple):
    """A function that calls routines."""

    program: Program
    lemmas: Lemmas
    name: str
    contract: Contract
    convention: Convention


def _spans(lemma: Lemma, operands: Mapping[str, Range]) -> dict[str, Range]:
    """The ranges of a call's results, after checking its needs."""
    try:
        return lemma.contract.results(operands)
    except GenerationError as error:
        raise Refusal(str(error)) from error


class _Pause(Exception):
    pass


class Formula:
    """One case of a theorem about such a function. It may write only its results and its frame."""

    def __init__(self, subject: Subject, aliasing: Aliasing) -> None:
        program, lemmas, self._name, self._contract, self._convention = subject
        self.machine, self.residues = Machine(program), Residues(self._contract.prime)
        self.calls = 0  # so far
        self._pause_after: int | None = None
        self._spans: dict[tuple[object, ...], dict[str, Range]] = {}
        self._routines = {
            program.symbols[name].start: partial(self._call, name, lemma)
            for name, lemma in lemmas.items()
        }
        self._places = lay_out(self.machine, self._contract, self._convention, aliasing)
        self._bounds = self._contract.ranges(self._contract.reduces)
        self.machine.writable |= {place for name in self._bounds for place in self._places[name]}

    def pass_last(self, argument: Integer) -> None:
        assert self._convention.last
        self.machine[self._convention.last] = argument

    def operand(self, name: str) -> Residue:
        """Make this any element within the contract's need."""
        value, needs = self.residues.unknown(), self._contract.ranges(self._contract.needs)
        self.machine.memory |= self._words(self._places[name], Element(value, needs[name]))
        return value

    def run(self) -> dict[str, Residue]:
        """The results, after checking their bounds."""
        self.machine.run(self._name, self._routines)
        results = {name: self._element(self._places[name]) for name in self._bounds}
        for name, element in results.items():
            if not element.range.within(self._bounds[name]):
                reason = f"{name} can reach {element.range.high:#x}, which is beyond its bound"
                raise Refusal(reason, self.writer(name))
        self.machine.require_kept(self._convention.preserved)
        self.machine.discharge_claims()
        return {name: element.value for name, element in results.items()}

    def state_after(self, calls: int, v: Residue) -> object:
        """Run until that call has returned. Gives all that the rest of the run can depend on, in a
        form that compares with another run's, if both were set up alike. There `v` is anonymous."""
        machine, self._pause_after = self.machine, calls

        def form(word: _Word | Integer) -> object:
            if isinstance(word, _Word):
                value, span = word.element
                return None if value.equals(v) else poly.key(value.polynomial), span, word.index
            variables = poly.variables(polynomial(word))
            if any(machine.algebra.variables[each].origin is not None for each in variables):
                raise Refusal("the loop carries a word that is no polynomial of the arguments")
            return poly.key(polynomial(word))

        try:
            machine.run(self._name, self._routines)
        except _Pause:
            memory = {place: form(word) for place, word in machine.memory.items()}
            return form(machine[machine.processor.pc]), machine.sp, memory
        raise Refusal(f"returns after fewer than {calls} calls")

    def writer(self, result: str) -> int | None:
        return self.machine.writers.get(self._places[result][-1])

    @staticmethod
    def _words(places: Sequence[Place], element: Element) -> dict[Place, _Word]:
        return {place: _Word(element, index) for index, place in enumerate(places)}

    def _element(self, places: Sequence[Place]) -> Element:
        words = list(map(self.machine.read, places))
        if all(isinstance(word, int) for word in words):
            number = sum(word << 8 * self.machine.word * i for i, word in enumerate(words))
            return Element(self.residues.constant(number), Range.of(number))
        for index, word in enumerate(words):
            if not (
                isinstance(word, _Word) and word.index == index and word.element is words[0].element
            ):
                raise Refusal(f"the words at {places[0]} are not one element")
        element: Element = words[0].element
        return element

    def _mask(self, holder: Register | Flag) -> Residue:
        """1 if it holds all ones, and 0 if it holds zero. It can hold nothing else."""
        word, ones = self.machine[holder], (1 << holder.bits) - 1
        if isinstance(word, int | Term):
            bit = {monomial: c // ones for monomial, c in polynomial(word).items()}
            if poly.scale(bit, ones) == polynomial(word) and poly.multiply(bit, bit) == bit:
                return self.residues.condition(bit)
        raise Refusal(f"{holder.name} is not known to be all ones or zero")

    def _arguments(self, lemma: Lemma) -> dict[str, list[Place]]:
        """Where the elements are. Pointers are equal as the proof allowed, or their words apart."""
        machine, convention, count = self.machine, lemma.convention, lemma.convention.words
        starts = [machine.locate(machine[base]).plus(at) for base, at in convention.pointers]
        if tuple(map(starts.index, starts)) not in lemma.aliasings:
            raise Refusal(f"{lemma.name} does not allow these pointers to be equal")
        places: dict[str, list[Place]] = {}
        sizes = dict.fromkeys(starts, 0)
        for start, names in zip(starts, map(str.split, lemma.contract.pointers), strict=True):
            if start.offset % machine.word or (start.region == STACK and start.offset < machine.sp):
                raise Refusal(f"{lemma.name} is given {start}, which is below sp or not aligned")
            words = machine.words(start, count * len(names))
            places |= {name: words[count * i :][:count] for i, name in enumerate(names)}
            sizes[start] = max(sizes[start], machine.word * len(words))
        spans = [*sizes.items()]
        zeros, scratch = lemma.contract.workspace
        spans += [(place, machine.word) for place in self._frame(zeros + scratch)]
        spans.sort()
        for (start, size), (following, _) in pairwise(spans):
            if start.region == following.region and start.offset + size > following.offset:
                raise Refusal(f"what {lemma.name} uses at {start} overlaps {following}")
        return places

    def _frame(self, offsets: Iterable[int]) -> list[Place]:
        return [Place(STACK, self.machine.sp + offset) for offset in offsets]

    def _call(self, routine: str, lemma: Lemma | None) -> None:
        if lemma is None:
            raise Refusal(f"relies on {routine}, which is not proved")
        machine, contract, convention = self.machine, lemma.contract, lemma.convention
        if contract.prime != self.residues.prime:
            raise Refusal(f"{lemma.name} is for another prime")
        places = self._arguments(lemma)
        operands = {name: self._element(places[name]) for name in contract.operands}
        values = {name: element.value for name, element in operands.items()} | {"p": 0}
        known = routine, *(element.range for element in operands.values())
        if known not in self._spans:  # a loop asks the same in each pass
            self._spans[known] = _spans(lemma, {name: e.range for name, e in operands.items()})
        for place in self._frame(contract.workspace.zeros):
            if not isinstance(zero := machine.read(place), int) or zero:
                raise Refusal(f"{lemma.name} needs a zero at {place}")
        mask = self._mask(convention.last) if convention.last else None

        machine.spoil(self._frame(contract.workspace.scratch))
        for name, expression in contract.gives.items():
            value = self.residues.constant(0) + expression.evaluate(values | {"mask": 0})
            if mask and "mask" in expression.names:
                value += mask * (expression.evaluate(values | {"mask": 1}) - value)
            if len(value.polynomial) > _MOST_TERMS:
                raise Refusal("what it computes does not follow the specification")
            element = Element(self.residues.named(value), self._spans[known][name])
            for place, word in self._words(places[name], element).items():
                machine.write(place, word)
        machine.leave()
        self.calls += 1
        if self.calls == self._pause_after:
            raise _Pause
