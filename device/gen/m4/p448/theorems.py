"""What `make prove` shows of one profile's functions."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from gold448.algorithms import P448

from ... import tables
from ...assembly import Function
from ...contracts import Contract
from ...expressions import two_to
from ...proof import curves
from ...proof.calls import Lemmas, Subject
from ...proof.conventions import Argument, Convention
from ...proof.machine import Machine
from ...proof.powers import prove_squarings
from ...proof.program import Program
from ...proof.refusal import Refusal, case
from ...proof.report import Theorem
from ...proof.routines import Lemma, prove_routine, require_equal, require_one_trace
from ..thumb import SP, WORD, R
from . import routines
from .routines import WORDS

ONLY_TESTED = {"gold448_keccak_f1600"}

_A24, _FREE_BITS = 39081, range(2, 447)  # RFC 7748, section 5
_TWIST_D = -39082  # core/edwards/point.h
_CALLEE_SAVED = R[4:12]

# What core/p448/field.h asks of these follows from their contracts: see check_against_c.
_C_ENTRIES = {
    f"gold448_fe_{contract.name}": contract
    for contract in (routines.MUL, routines.SQR, routines.ADD, routines.SUB)
}
_SQUARINGS = replace(
    routines.SQR, needs=(routines.a < two_to(463),), gives={}, last_argument="times"
)


def convention(contract: Contract, from_c: bool) -> Convention:
    count = len(contract.pointers)
    pointers = tuple(map(Argument, R[:count]))
    if contract.on_stack is not None:
        pointers = (Argument(SP, contract.on_stack), *pointers[1:])
    last = R[count] if contract.last_argument else None
    return Convention(WORDS, pointers, last, _CALLEE_SAVED if from_c else ())


def _statement(contract: Contract, claim: str = "") -> str:
    lines = str(contract).replace("Needs:", "if").replace("Gives:", "then").splitlines()
    return "; ".join(filter(None, [claim, *lines]))


def theorems(functions: Sequence[Function]) -> Iterator[Theorem]:
    """One for every function. A formula's relies on the routines' that have been proved before."""
    lemmas: dict[str, Lemma | None] = {}

    def prove_lemma(name: str, contract: Contract, program: Program) -> None:
        lemmas[name] = None
        lemmas[name] = prove_routine(program, name, contract, convention(contract, from_c=False))

    others = []
    for function in functions:
        name, contract = function.name, function.contract
        if contract and contract.gives:
            yield Theorem(name, _statement(contract), partial(prove_lemma, name, contract))
        elif name not in ONLY_TESTED:
            others.append(function)
    for function in others:
        yield from _about(function, lemmas)


def _about(function: Function, lemmas: Lemmas) -> Iterator[Theorem]:
    name = function.name
    contract = function.contract or _C_ENTRIES.get(name, _SQUARINGS)
    from_c = convention(contract, from_c=True)

    def subject(program: Program) -> Subject:
        return Subject(program, lemmas, name, contract, from_c)

    def refuse(program: Program) -> None:
        raise Refusal("the function has no theorem")

    if name in _C_ENTRIES:
        yield Theorem(
            name, _statement(contract), lambda p: prove_routine(p, name, contract, from_c)
        )
    elif name == "gold448_fe_sqr_times":
        yield Theorem(
            name,
            _statement(contract, "r = a^(2^times) (mod p), for every times >= 1"),
            lambda p: prove_squarings(subject(p), [(0, 1), (0, 0)]),
        )
    elif name == "gold448_ladder":
        yield Theorem(
            name,
            _statement(contract, "x/z is that of RFC 7748, for every clamped k"),
            lambda p: curves.prove_ladder(subject(p), [(0, 1, 2), (0, 1, 0)], _FREE_BITS, _A24),
        )
    elif name == "gold448_point_double":
        statement = _statement(contract, "the doubling of Hisil et al., with every option")
        yield Theorem(name, statement, lambda p: curves.prove_doubling(subject(p)))
    elif name in ("gold448_point_add", "gold448_point_add_affine"):
        statement = _statement(contract, "the addition of Hisil et al., with every option")
        yield Theorem(name, statement, lambda p: curves.prove_addition(subject(p), _TWIST_D))
    elif name == "gold448_point_lookup":
        statement = "r = row[index] or its negative, for each row of the linked table"
        yield Theorem(name, statement, _prove_lookup)
    else:
        yield Theorem(name, "", refuse)


def _prove_lookup(program: Program) -> None:
    """There are few enough cases to run each, on the linked table."""
    table, rows = program.symbols["gold448_comb_table"], tables.comb_entries(tables.FAST)
    size = len(table) // len(rows)
    for number, (start, entries) in enumerate(zip(table[::size], rows, strict=True)):
        row = [word for (word,) in struct.iter_unpack("<I", program.read(start, size))]
        machines = []
        for index, (total, difference, product) in enumerate(entries):
            for negate, wanted in enumerate(
                [(total, difference, product), (difference, total, P448 - product)]
            ):
                with case(f"row {number}, index {index}, negate {negate}"):
                    machines.append(_look_up(program, row, index, negate * WORD, wanted))
        require_one_trace(machines)


def _look_up(
    program: Program, words: Sequence[int], index: int, negate: int, wanted: tables.Entry
) -> Machine:
    machine = Machine(program)
    r, row = machine.region("&r"), machine.region("&row")
    machine.memory.update(zip(machine.words(row, len(words)), words, strict=True))
    results = machine.words(r, len(wanted) * WORDS)
    machine.writable |= set(results)
    arguments = machine.pointer(r), machine.pointer(row), index, negate
    for register, argument in zip(R, arguments, strict=False):
        machine[register] = argument

    machine.run("gold448_point_lookup")

    for i, number in enumerate(wanted):
        require_equal(machine, results[WORDS * i :][:WORDS], number, f"member {i} of r is wrong")
    machine.require_kept(_CALLEE_SAVED)
    machine.discharge_claims()
    return machine
