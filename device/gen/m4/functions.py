"""A field routine as a function with its comment, and the entry by which C calls it."""

from __future__ import annotations

from collections.abc import Sequence

from ..assembly import Function, Line
from ..contracts import Contract
from . import thumb as op
from .calls import clear
from .thumb import RESTORE, SAVE, SP


def routine(prefix: str, contract: Contract, lines: Sequence[Line]) -> Function:
    arguments = [f"&{names}" if " " not in names else f"&({names})" for names in contract.pointers]
    arguments += filter(None, [contract.last_argument])
    places = [f"r{i}" for i in range(len(arguments))]
    if contract.on_stack is not None:
        places[0] = f"sp + {contract.on_stack}"
    takes = [f"{place} = {argument}" for place, argument in zip(places, arguments, strict=True)]
    if contract.workspace.size:
        takes.append(f"a workspace of {contract.workspace.size} bytes at sp")
    comment = f"Takes: {', '.join(takes)}. Preserves no register."
    return Function(prefix + contract.name, lines, comment, contract)


def with_workspace(contract: Contract, lines: Sequence[Line]) -> Sequence[Line]:
    if size := contract.workspace.size:
        return [op.SUB(SP, size), *clear(contract.workspace), *lines, op.ADD(SP, size)]
    return lines


def entry(c_prefix: str, prefix: str, contract: Contract) -> Function:
    call = with_workspace(contract, [op.BL(prefix + contract.name)])
    return Function(c_prefix + contract.name, [SAVE, *call, RESTORE], "See field.h.")
