"""The theorems about the formulas, for any prime and processor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from ..fields import Option
from . import specifications as spec
from .calls import Formula, Subject
from .conventions import Aliasing, describe
from .elements import Residue, Residues
from .refusal import Refusal, case
from .terms import polynomial

Start = Callable[[Residues, Residue, int], spec.Ladder]

OPTIONS = [Option(bits) for bits in range(1 << len(Option))]


def _require(formula: Formula, found: Mapping[str, Residue], wanted: Mapping[str, Residue]) -> None:
    for name, value in wanted.items():
        if not found[name].equals(value):
            raise Refusal(f"{name} is not what the specification gives", formula.writer(name))


def _after_top_bit(residues: Residues, u: Residue, a24: int) -> spec.Ladder:
    one, zero = residues.constant(1), residues.constant(0)
    return spec.ladder_step(spec.cswap(one, spec.Ladder(one, zero, u, one)), u, a24)


def exact_start(residues: Residues, u: Residue, a24: int) -> spec.Ladder:
    """The RFC's state after a top bit of 1. Its z_3 = 4*u gets no name, since that is also E."""
    *others, z_3 = _after_top_bit(residues, u, a24)
    x_2, z_2, x_3 = map(residues.define, others)
    return spec.Ladder(x_2, z_2, x_3, z_3)


def short_start(residues: Residues, u: Residue, a24: int) -> spec.Ladder:
    """The same, but with (u, 1) for its (x_3, z_3) = 4*u*(u, 1).

    That changes no ratio x_2/z_2 that follows. For u other than 0, a factor of either point gives
    only a factor of each result. For u = 0, each point has a coordinate 0, and so every z is 0.
    """
    one, zero = residues.constant(1), residues.constant(0)
    first = _after_top_bit(residues, u, a24)
    x_2, z_2, x_3, z_3, m, n = (residues.unknown() for _ in range(6))
    plain = spec.ladder_step(spec.Ladder(x_2, z_2, x_3, z_3), u, a24)
    scaled = spec.ladder_step(spec.Ladder(m * x_2, m * z_2, n * x_3, n * z_3), u, a24)
    factors = [m * m * m * m] * 2 + [m * m * n * n] * 2
    differences = [first.x_3 - 4 * u * u, first.z_3 - 4 * u]
    differences += [a - factor * b for a, factor, b in zip(scaled, factors, plain, strict=True)]
    for point in (x_2, zero), (zero, z_2):
        differences += spec.ladder_step(spec.Ladder(*point, x_3, z_3), zero, a24)[1::2]
    if not all(map(zero.equals, differences)):
        raise Refusal("the first step of the ladder cannot be shortened")
    return spec.Ladder(residues.define(first.x_2), residues.define(first.z_2), u, one)


def prove_ladder(
    subject: Subject, aliasings: Iterable[Aliasing], free_bits: range, a24: int, start: Start
) -> None:
    """x/z is the x_2/z_2 of RFC 7748, for every u and clamped k: a 1, the free bits, and zeros.

    Each step's four results are given names. When the code computes one of them, in whatever order,
    the name takes its place. So no polynomial spans more than one step.
    """
    for aliasing in aliasings:
        formula = Formula(subject, aliasing)
        machine, residues, u = formula.machine, formula.residues, formula.operand("u")
        free = (machine.algebra.unknown(f"bit {t} of k", 0, 1) for t in free_bits)
        k = [*[0] * free_bits.start, *free, 1]
        scalar, width = machine.region("&k"), 8 * machine.word
        for i, place in enumerate(machine.words(scalar, -(-len(k) // width))):
            machine.memory[place] = sum(bit << t for t, bit in enumerate(k[width * i :][:width]))
        formula.pass_last(machine.pointer(scalar))

        state, swap = start(residues, u, a24), k[-1]
        for k_t in reversed(k[:-1]):
            state = spec.cswap(residues.condition(polynomial(swap ^ k_t)), state)
            state = spec.Ladder(*map(residues.define, spec.ladder_step(state, u, a24)))
            swap = k_t
        state = spec.cswap(residues.condition(polynomial(swap)), state)
        with case(describe(subject.contract, aliasing)):
            _require(formula, formula.run(), {"x": state.x_2, "z": state.z_2})


def _require_point(formula: Formula, option: Option, wanted: spec.Point) -> None:
    """The coordinates are projective, so they may all be off by one constant other than zero."""
    formula.pass_last(option.value)
    with case(f"options {option.name or 0}"):
        found = formula.run()
        monomial, coefficient = next(iter(wanted.z.polynomial.items()))
        factor = found["z"].polynomial.get(monomial, 1) * pow(coefficient, -1, wanted.z.prime)
        names = "xyz" if Option.SKIP_T in option else "xyzt"
        _require(formula, found, {name: factor * getattr(wanted, name) for name in names})


def prove_doubling(subject: Subject) -> None:
    for option in OPTIONS:
        formula = Formula(subject, (0,))
        point = spec.Point(*map(formula.operand, "xyzt"))
        _require_point(formula, option, spec.double(point))


def prove_addition(subject: Subject, d: int) -> None:
    """The second operand is (y + x, y - x, -2*d*t, 2*z), whose last is 1 if affine or absent."""
    prime = subject.contract.prime
    half = pow(2, -1, prime)
    niels = subject.contract.pointers[1].split()
    for option in OPTIONS:
        formula = Formula(subject, (0, 1))
        point = spec.Point(*map(formula.operand, "xyzt"))
        read = niels[:3] if Option.AFFINE in option else niels
        total, difference, product, twice_z, *_ = (
            *map(formula.operand, read),
            formula.residues.constant(1),
        )
        sign = -1 if Option.SUBTRACT in option else 1
        other = spec.Point(
            x=sign * half * (total - difference),
            y=half * (total + difference),
            z=half * twice_z,
            t=sign * pow(-2 * d, -1, prime) * product,
        )
        _require_point(formula, option, spec.add(point, other, d))
