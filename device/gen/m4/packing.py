"""Reassigns a block's registers, so that its results are in place and its code is short.

The search is simulated annealing from a valid assignment, with a fixed seed. A move exchanges two
registers in a group of values that no other holder of either overlaps, so it stays valid.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

from ..block import Block, Step
from ..instructions import Register
from ..values import GenerationError, Value
from .thumb import HIGH, LOW, UMAAL

_SEED, _MOVES = 0, 20_000
_HOTTEST = 1.2  # the first temperature, in bytes
_MISPLACED = 4  # what an argument or a result in the wrong register costs, in bytes
_REGISTERS = {register.number: register for register in LOW + HIGH}


@dataclass(eq=False)
class _Holder:
    """A value in its register. The search names registers by number, which is quicker to hash."""

    register: int
    wanted: int | None
    overlaps: list[_Holder] = field(default_factory=list)
    ties: list[list[_Holder]] = field(default_factory=list)  # outputs, and inputs they overwrite
    uses: list[_Use] = field(default_factory=list)

    @property
    def is_misplaced(self) -> bool:
        return self.wanted is not None and self.wanted != self.register


class _Use:
    """An instruction whose size depends on its registers."""

    def __init__(self, step: Step, holders: Mapping[Value, _Holder]) -> None:
        self._instruction, self._holders = step.instruction, holders
        self._operands = [holders[o] for o in step.instruction.operands if isinstance(o, Value)]
        self._sizes: dict[tuple[int, ...], int] = {}
        for holder in self._operands:
            holder.uses.append(self)

    def size(self) -> int:
        key = tuple([holder.register for holder in self._operands])
        if key not in self._sizes:
            operands = (
                _REGISTERS[self._holders[o].register] if isinstance(o, Value) else o
                for o in self._instruction.operands
            )
            self._sizes[key] = replace(self._instruction, operands=tuple(operands)).size
        return self._sizes[key]


def _holders(
    steps: list[Step], block: Block, last: Mapping[Value, int], registers: Mapping[Value, Register]
) -> dict[Value, _Holder]:
    born = dict.fromkeys(block.arguments, -1)
    born |= {value: at for at, step in enumerate(steps) for value in step.outputs}
    wanted = {v: register.number for v, register in (block.arguments | block.results).items()}
    holders = {v: _Holder(registers[v].number, wanted.get(v)) for v in born if v in last}
    for v, holder in holders.items():
        holder.overlaps = [
            other
            for w, other in holders.items()
            if w is not v and (born[v] == born[w] or (born[v] < last[w] and born[w] < last[v]))
        ]
    for step in steps:
        tie = [holders[value] for both in step.overwrites.items() for value in both]
        for holder in tie:
            holder.ties.append(tie)
        if callable(step.instruction.opcode.size):
            _Use(step, holders)
    return holders


def _group(start: _Holder, two: set[int]) -> set[_Holder]:
    """Those that must move with `start`.

    A UMAAL on just these two registers does not tie them, since its addends commute.
    """
    group, todo = {start}, [start]
    while todo:
        holder = todo.pop()
        ties = [tie for tie in holder.ties if {each.register for each in tie} != two]
        for near in chain(holder.overlaps, *ties):
            if near.register in two and near not in group:
                group.add(near)
                todo.append(near)
    return group


def _cost(group: Iterable[_Holder]) -> int:
    misplaced = sum(holder.is_misplaced for holder in group)
    uses = {use for holder in group for use in holder.uses}
    return _MISPLACED * misplaced + sum(use.size() for use in uses)


def _exchange(group: set[_Holder], a: int, b: int) -> None:
    for holder in group:
        holder.register = b if holder.register == a else a


def _anneal(holders: list[_Holder]) -> list[Register]:
    source, cost = random.Random(_SEED), _cost(holders)
    best, least = None, math.inf
    for move in range(_MOVES):
        start = source.choice(holders)
        a, b = start.register, source.choice(LOW + HIGH).number
        if a == b:
            continue
        group = _group(start, {a, b})
        before = _cost(group)
        _exchange(group, a, b)
        change = _cost(group) - before
        if change > 0 and source.random() > math.exp(-change / (_HOTTEST * (1 - move / _MOVES))):
            _exchange(group, a, b)
            continue
        cost += change
        if cost < least and not any(holder.is_misplaced for holder in holders):
            best, least = [holder.register for holder in holders], cost
    if best is None:
        raise GenerationError("the results do not reach their registers")
    return [_REGISTERS[number] for number in best]


def _by_outputs(step: Step) -> Step:
    """A UMAAL's first two operands must now name where its results go."""
    if step.instruction.opcode is not UMAAL:
        return step
    operands = *step.outputs, *step.instruction.operands[2:]
    return replace(step, instruction=replace(step.instruction, operands=operands))


def pack(
    steps: list[Step], block: Block, last: Mapping[Value, int], registers: Mapping[Value, Register]
) -> tuple[list[Step], dict[Value, Register]]:
    """`last` has the step of each value's last use, and `registers` is a valid assignment."""
    holders = _holders(steps, block, last, registers)
    found = _anneal(list(holders.values()))
    return list(map(_by_outputs, steps)), dict(zip(holders, found, strict=True))
