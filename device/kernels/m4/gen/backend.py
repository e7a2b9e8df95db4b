"""Turns a Block into assembly text.

Two timing rules of the Cortex-M4 shape it (Lenngren 2025, section 3): a load takes one cycle
instead of two if a load or a store follows it, and 32-bit instructions off a word boundary stall.
"""

from __future__ import annotations

from collections import Counter

from .block import SP, Block, GenerationError, Op, Value

LOW = [f"r{n}" for n in range(8)]
HIGH = ["r8", "r9", "r10", "r11", "r12", "lr"]
SAVE, RESTORE = "push.w {r4-r11, lr}", "pop.w {r4-r11, pc}"


def _last_uses(ops: list[Op]) -> dict[Value, int]:
    return {value: at for at, op in enumerate(ops) for value in (*op.outputs, *op.inputs)}


def _fits(ops: list[Op], arguments: list[Value]) -> bool:
    last = _last_uses(ops)
    live = {value for value in arguments if value in last}
    for at, op in enumerate(ops):
        live -= {value for value in op.inputs if last[value] == at}
        if len(live) + len(op.outputs) > len(LOW + HIGH):
            return False
        live |= {value for value in op.outputs if last[value] > at}
    return True


def _sink(ops: list[Op], store: int, to: int, arguments: list[Value]) -> list[Op] | None:
    """Move a store to just before ops[to], unless that is wrong or needs too many registers."""
    moved, passed = ops[store], ops[store + 1 : to]
    for op in passed:
        if op.address == moved.address or (op.tied and moved.inputs[0] in op.inputs[:2]):
            return None
    result = [*ops[:store], *passed, moved, *ops[to:]]
    return result if _fits(result, arguments) else None


def _pair_loads_with_stores(ops: list[Op], arguments: list[Value]) -> list[Op]:
    """End each run of loads with a store, and avoid a store just before a run.

    The second is free on the core, and saves a cycle on the STM32F4's SRAM.
    """
    for end in range(1, len(ops)):
        if not ops[end - 1].is_load or ops[end].is_load:
            continue
        start = end - 1
        while start > 0 and ops[start - 1].is_load:
            start -= 1
        to = end
        while start > 0 and ops[start - 1].is_store:
            if not (sunk := _sink(ops, start - 1, to, arguments)):
                break
            ops, start, to = sunk, start - 1, to - 1
        if ops[to].is_store:
            continue
        for store in range(start - 1, max(start - 40, -1), -1):
            spare = ops[store].is_store and (store == 0 or not ops[store - 1].is_load)
            if spare and (sunk := _sink(ops, store, to, arguments)):
                ops = sunk
                break
    return ops


def _wants_low_register(ops: list[Op]) -> set[Value]:
    """The values that are loaded and stored most for their lifetime, where r0-r7 save space."""
    origin: dict[Value, Value] = {}
    born: dict[Value, int] = {}
    died: dict[Value, int] = {}
    accesses: Counter[Value] = Counter()
    for at, op in enumerate(ops):
        for index, value in enumerate(op.outputs):
            origin[value] = origin.get(op.inputs[index], op.inputs[index]) if op.tied else value
            born.setdefault(origin[value], at)
        for value in (*op.outputs, *op.inputs):
            died[origin.get(value, value)] = at
            accesses[origin.get(value, value)] += op.address is not None
    return {value for value in born if 20 * accesses[value] >= died[value] - born[value] + 1}


def _allocate(ops: list[Op], arguments: list[Value]) -> dict[Value, str]:
    last, wants_low = _last_uses(ops), _wants_low_register(ops)
    registers = {value: str(value.register) for value in (SP, *arguments)}
    busy = {registers[value] for value in arguments if value in last}
    for at, op in enumerate(ops):
        busy -= {registers[value] for value in op.inputs if last[value] == at}
        for index, value in enumerate(op.outputs):
            if op.tied:
                if last[op.inputs[index]] > at:
                    raise GenerationError(f"{op.inputs[index].name} is read after it is consumed")
                choices = [registers[op.inputs[index]]]
            else:
                choices = LOW + HIGH if value in wants_low else HIGH + LOW[::-1]
                choices = [value.register, *choices] if value.register else choices
            free = [register for register in choices if register not in busy]
            if not free:
                raise GenerationError(f"no register is left for {value.name}")
            registers[value] = free[0]
            busy.add(free[0])
        busy -= {registers[value] for value in op.outputs if last[value] == at}
    return registers


def _has_short_form(op: Op, registers: list[str]) -> bool:
    if op.address is None:
        return op.text.startswith("movs") and registers[0] in LOW
    reach = 1024 if registers[1] == "sp" else 128 if registers[1] in LOW else 0
    return registers[0] in LOW and op.address[1] < reach


def assemble(block: Block) -> list[str]:
    """The block's lines. Short instructions come in pairs, so that long ones stay aligned."""
    block.check_nothing_lost()
    ops = _pair_loads_with_stores(block.ops, block.arguments)
    allocation = _allocate(ops, block.arguments)
    operands = [[allocation[value] for value in (*op.outputs, *op.inputs)] for op in ops]
    can_shorten = [*map(_has_short_form, ops, operands), False]
    lines, second_of_pair = [], False
    for at, op in enumerate(ops):
        short = second_of_pair or (can_shorten[at] and can_shorten[at + 1])
        second_of_pair = short and not second_of_pair
        mnemonic, _, rest = op.text.format(*operands[at]).partition(" ")
        if mnemonic in ("ldr", "str", "movs"):
            mnemonic += ".n" if short else ".w"
        lines.append(f"{mnemonic} {rest}".ljust(36) + f"// {op.note}" * bool(op.note))
    return lines


def function(name: str, comment: str, lines: list[str]) -> str:
    """A function in a section of its own, so that the linker can drop it."""
    body = "".join(f"{'' if line.endswith(':') else '    '}{line.rstrip()}\n" for line in lines)
    heading = "".join(f"// {line}\n" for line in comment.splitlines())
    return (
        f'\n{heading}    .section .text.{name}, "ax", %progbits\n    .balign 4\n'
        f"    .global {name}\n    .type {name}, %function\n"
        f"{name}:\n{body}    .size {name}, . - {name}\n"
    )


def by_profile(compact: list[str], fast: list[str]) -> str:
    """Functions that depend on -DGOLD448_COMPACT."""
    return f"\n#ifndef GOLD448_COMPACT\n{''.join(fast)}#else\n{''.join(compact)}#endif\n"


def file(functions: list[str], macro: str = "GOLD448_KERNEL_M4") -> str:
    """A source file that is empty unless config.h defines the macro."""
    return (
        f'#include "../../core/config.h"\n\n#ifdef {macro}\n'
        f"    .syntax unified\n    .thumb\n{''.join(functions)}#endif\n\n"
        '#if defined(__ELF__) && defined(__linux__)\n    .section .note.GNU-stack, "", %progbits\n'
        "#endif\n"
    )
