"""The statements about this prime's functions that C calls."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from dataclasses import replace

from gold448.algorithms import P448

from ... import tables
from ...contracts import Contract
from ...expressions import two_to
from ...proof import curves
from ...proof.machine import Machine
from ...proof.powers import prove_squarings
from ...proof.program import Program
from ...proof.refusal import case
from ...proof.routines import require_equal, require_one_trace
from ...proof.statements import Statement, keeps, ladder
from ..thumb import CALLEE_SAVED, WORD, R
from . import routines

PRIME, WORDS = P448, routines.WORDS

_TWIST_D = -39082  # core/edwards/point.h
_SQUARINGS = replace(
    routines.SQR, needs=(routines.a < two_to(463),), gives={}, last_argument="times"
)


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
    machine.require_kept(CALLEE_SAVED)
    machine.discharge_claims()
    return machine


STATEMENTS = {
    # What core/field/contract.h asks of these follows from their contracts: see check_against_c.
    **{
        f"gold448_fe_{contract.name}": keeps(contract)
        for contract in (routines.MUL, routines.SQR, routines.ADD, routines.SUB)
    },
    "gold448_fe_sqr_times": Statement(
        "r = a^(2^times) (mod p), for every times >= 1",
        lambda subject: prove_squarings(subject, [(0, 1), (0, 0)]),
        _SQUARINGS,
    ),
    # The numbers are those of RFC 7748, section 5.
    "gold448_ladder": ladder(routines.LADDER, range(2, 447), 39081, curves.short_start),
    "gold448_point_double": Statement(
        "the doubling of Hisil et al., with every option",
        curves.prove_doubling,
        routines.POINT_DOUBLE,
    ),
    **{
        contract.name: Statement(
            "the addition of Hisil et al., with every option",
            lambda subject: curves.prove_addition(subject, _TWIST_D),
            contract,
        )
        for contract in (routines.POINT_ADD, routines.POINT_ADD_AFFINE)
    },
    "gold448_point_lookup": Statement(
        "r = row[index] or its negative, for each row of the linked table",
        lambda subject: _prove_lookup(subject.program),
        Contract("gold448_point_lookup", P448, pointers=(), needs=()),
    ),
}
