"""Proves that a field routine keeps its contract, word by word."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..contracts import Contract
from ..values import Range
from . import bounds
from .conventions import Aliasing, Convention, aliasings, describe
from .machine import STACK, Machine, Place
from .program import Program
from .refusal import Refusal, case
from .terms import Integer, polynomial


class Lemma(NamedTuple):
    """A routine that has been proved, as its callers may use it."""

    name: str
    contract: Contract
    convention: Convention
    aliasings: tuple[Aliasing, ...]


def prove_routine(program: Program, name: str, contract: Contract, convention: Convention) -> Lemma:
    allowed = tuple(aliasings(contract, convention, program.processor.sp))
    for aliasing in allowed:
        machines = []
        for mask in (0, 1) if convention.last else (0,):
            with case(describe(contract, aliasing) + f", mask {mask}" * bool(convention.last)):
                machines.append(run_routine(program, name, contract, convention, aliasing, mask))
        require_one_trace(machines)
    return Lemma(name, contract, convention, allowed)


def run_routine(
    program: Program,
    name: str,
    contract: Contract,
    convention: Convention,
    aliasing: Aliasing,
    mask: int,
) -> Machine:
    """One case of the proof."""
    machine = Machine(program)
    places = lay_out(machine, contract, convention, aliasing)
    values = any_operands(machine, contract, {e: places[e] for e in contract.operands})
    machine.writable |= {place for result in contract.gives for place in places[result]}
    if convention.last:
        machine[convention.last] = mask * ((1 << convention.last.bits) - 1)

    machine.run(name)

    reduced = contract.ranges(contract.reduces)
    for result, expression in contract.gives.items():
        wanted = expression.evaluate({**values, "p": contract.prime, "mask": mask})
        complaint = f"{result} is not {expression}"
        if result in reduced:
            number = whole(machine, places[result])
            bounds.require_multiple(machine.algebra, number - wanted, contract.prime, complaint)
            found = bounds.narrowed(machine.algebra, number, reduced[result])
            if not found.within(reduced[result]):
                end = found.high if found.high > reduced[result].high else found.low
                reason = f"{result} can reach {end:#x}, which is beyond its bound"
                raise Refusal(reason, machine.writers.get(places[result][-1]))
        else:
            require_equal(machine, places[result], wanted, complaint)
    machine.require_kept(convention.preserved)
    machine.discharge_claims()
    return machine


def lay_out(
    machine: Machine, contract: Contract, convention: Convention, aliasing: Aliasing
) -> dict[str, list[Place]]:
    """Set up the pointers and the caller's frame. Returns the words of each element."""
    sp, count = machine.processor.sp, convention.words
    pointers = list(zip(aliasing, convention.pointers, contract.pointers, strict=True))
    starts = {first: Place(STACK, at) for first, (register, at), _ in pointers if register == sp}
    places: dict[str, list[Place]] = {}
    zeros, scratch = ([Place(STACK, at) for at in part] for part in contract.workspace)
    machine.memory |= dict.fromkeys(zeros, 0)
    machine.writable |= set(scratch)
    framed = zeros + scratch
    for first, (register, offset), names in pointers:
        if first not in starts:
            starts[first] = machine.region(f"&{names.split()[0]}")
        words = machine.words(starts[first], count * len(names.split()))
        places |= {e: words[count * i :][:count] for i, e in enumerate(names.split())}
        if register == sp:
            framed += words
        else:
            machine[register] = machine.pointer(starts[first].plus(-offset))
    if len(set(framed)) != len(framed) or any(
        p.offset < 0 or p.offset % machine.word for p in framed
    ):
        raise Refusal("the parts of the caller's frame must be aligned, apart, and above sp")
    return places


def any_operands(
    machine: Machine, contract: Contract, places: Mapping[str, Sequence[Place]]
) -> dict[str, Integer]:
    """Fill the operands with any numbers that meet the needs."""
    algebra, memory = machine.algebra, machine.memory
    names = {place: f"{e}[{i}]" for e, words in places.items() for i, place in enumerate(words)}
    for place, name in names.items():
        memory[place] = algebra.unknown(name, 0, (1 << 8 * machine.word) - 1)

    def values() -> dict[str, Integer]:
        return {name: whole(machine, words) for name, words in places.items()}

    def needs(lower: bool) -> list[tuple[Integer, int]]:
        known = values() | {"p": contract.prime}
        limits = (need for need in contract.needs if need.lower == lower)
        return [(need.subject.evaluate(known), contract.bound(need)) for need in limits]

    for subject, most in needs(lower=False):
        bounds.narrow_inputs(algebra, subject, most)
    for place in names:
        word = polynomial(memory[place])
        most = algebra.interval(word).high
        memory[place] = algebra.term(word, 0, most) if most else 0
    algebra.needs += [(polynomial(subject), most) for subject, most in needs(lower=False)]
    algebra.needs += [(polynomial(subject * -1), -least) for subject, least in needs(lower=True)]
    return values()


def whole(machine: Machine, places: Sequence[Place]) -> Integer:
    """The number whose words these are."""
    if missing := [place for place in places if place not in machine.memory]:
        raise Refusal(f"never writes {missing[0]}")
    number: Integer = sum(machine.memory[p] << 8 * machine.word * i for i, p in enumerate(places))
    return number


def require_equal(
    machine: Machine, places: Sequence[Place], wanted: Integer, complaint: str
) -> None:
    """Two numbers from 0 to below M are equal if they are congruent modulo M."""
    modulus = 1 << 8 * machine.word * len(places)
    bounds.require_multiple(machine.algebra, whole(machine, places) - wanted, modulus, complaint)
    fits = Range.below(modulus)
    if not (found := bounds.narrowed(machine.algebra, wanted, fits)).within(fits):
        reason = "be negative" if found.low < 0 else "overflow"
        raise Refusal(f"{complaint}, which can {reason}", machine.writers.get(places[-1]))


def require_one_trace(machines: Sequence[Machine]) -> None:
    """The runs differ only in a secret that was enumerated."""
    first, *others = (machine.trace for machine in machines)
    for other in others:
        if other != first:
            same = next(
                (i for i, (a, b) in enumerate(zip(first, other, strict=False)) if a != b), -1
            )
            last = [step for step in first[:same] if isinstance(step, int)][-1]
            raise Refusal("a branch or an address depends on a mask or an index", last)
