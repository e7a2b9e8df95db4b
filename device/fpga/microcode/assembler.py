"""Turns a program into the two ROMs of one size of core."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ..sizes import Size
from . import x448
from .allocation import allocate, drop_unused
from .blocks import Register, Routine
from .fields import Argument, Call, Microword, Roms
from .program import Operation, Program, Stretch
from .scheduler import schedule

_TRIES = 3000  # Ten times as many find no shorter step.


@cache
def roms(size: Size, protected: bool) -> Roms:
    return assemble(size, x448.protected(size.random_bits) if protected else x448.plain())


def assemble(size: Size, program: Program) -> Roms:
    drop_unused(program.stretches)
    registers = allocate(program.stretches, size.registers)
    microwords, calls, reset = [Microword()], list[Call](), 0
    addresses: dict[tuple[Microword, ...], int] = {}
    for index, stretch in enumerate(program.stretches):
        head = len(calls)
        for routine, arguments in _routines(size, stretch, registers):
            if routine not in addresses:
                addresses[routine] = len(microwords)
                microwords += routine
            calls.append(Call(addresses[routine], **arguments))
        if stretch.counts:
            start, stop = stretch.counts
            calls[head] = calls[head]._replace(opens=1, start=start)
            calls[-1] = calls[-1]._replace(closes=1, stop=stop, target=head)
        if index == program.reset:
            reset = head
    return Roms(microwords, calls, reset)


def _routines(
    size: Size, stretch: Stretch, registers: dict[int, int]
) -> Iterator[tuple[tuple[Microword, ...], dict[str, int]]]:
    """Each call's routine and arguments."""
    if stretch.overlapped and size.overlaps:
        blocks = [
            block
            for each in stretch.operations
            for block in each.routine(
                size, *(Register(registers[value]) for value in _arguments(each).values())
            )
        ]
        yield tuple(schedule(blocks, _TRIES)), {}
        return
    for each in stretch.operations:
        values = _arguments(each)
        numbers = {argument.name.lower(): registers[value] for argument, value in values.items()}
        yield _shared(size, each.routine, tuple(values)), numbers


def _arguments(operation: Operation) -> dict[Argument, int]:
    result = {} if operation.result is None else {Argument.D: operation.result}
    return result | dict(zip((Argument.A, Argument.B), operation.operands, strict=False))


@cache
def _shared(size: Size, routine: Routine, arguments: tuple[Argument, ...]) -> tuple[Microword, ...]:
    return tuple(schedule(routine(size, *(Register(argument=each) for each in arguments))))
