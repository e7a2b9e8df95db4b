"""Turns a block into instructions: orders its stores, allocates registers and picks encodings.

Two timing rules of the Cortex-M4 shape it (Lenngren 2025, section 3): a load takes one cycle
instead of two if a load or a store follows it, and 32-bit instructions off a word boundary stall.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from ..block import Block, Step
from ..instructions import Instruction, Register
from ..values import GenerationError, Value
from .packing import pack
from .thumb import BX, HIGH, LOW, SP, Thumb

_FARTHEST_SINK = 39  # how many instructions before a run of loads a store is looked for
_UNALIGNED_WITHOUT_STALL = 2  # 32-bit instructions in a row
_INSTRUCTIONS_PER_ACCESS = 20  # a value that is loaded or stored this often gets a low register


def _last_uses(steps: list[Step], block: Block) -> dict[Value, int]:
    last = {value: at for at, step in enumerate(steps) for value in (*step.outputs, *step.inputs)}
    return last | dict.fromkeys(block.preserved, len(steps))


def _fits(steps: list[Step], block: Block) -> bool:
    last = _last_uses(steps, block)
    live = {value for value in block.arguments if value in last}
    for at, step in enumerate(steps):
        live -= {value for value in step.inputs if last[value] == at}
        if len(live) + len(step.outputs) > len(LOW + HIGH):
            return False
        live |= {value for value in step.outputs if last[value] > at}
    return True


def _sink(steps: list[Step], store: int, to: int, block: Block) -> list[Step] | None:
    """Move a store to just before steps[to], unless that is wrong or needs too many registers.

    It may pass an access through another pointer. Where two pointers can be equal, a routine must
    therefore not read through one what it has written through the other.
    """
    moved, passed = steps[store], steps[store + 1 : to]
    for step in passed:
        if moved.pinned or (step.pinned and any(base == SP for base, _ in moved.stores)):
            return None
        if any(address in moved.stores for address in step.loads + step.stores):
            return None
        if any(value in moved.inputs for value in step.overwrites.values()):
            return None
    result = [*steps[:store], *passed, moved, *steps[to:]]
    return result if _fits(result, block) else None


def _pair_loads_with_stores(block: Block) -> list[Step]:
    """Put a store after each run of loads, and none just before it.

    The core does not mind a store before a load, but the STM32F4's SRAM takes a cycle more.
    """
    steps = block.steps
    for end in range(1, len(steps)):
        if not steps[end - 1].loads or steps[end].loads:
            continue
        start = end - 1
        while start > 0 and steps[start - 1].loads:
            start -= 1
        to = end
        while start > 0 and steps[start - 1].stores:
            if not (sunk := _sink(steps, start - 1, to, block)):
                break
            steps, start, to = sunk, start - 1, to - 1
        if steps[to].stores:
            continue
        for store in reversed(range(max(start - _FARTHEST_SINK, 0), start)):
            spare = steps[store].stores and (store == 0 or not steps[store - 1].loads)
            if spare and (sunk := _sink(steps, store, to, block)):
                steps = sunk
                break
    return steps


def _wants_low_register(steps: list[Step]) -> set[Value]:
    """The values that are loaded and stored most for their lifetime, where r0-r7 save space."""
    origin: dict[Value, Value] = {}  # the first of the values that overwrite one another
    born: dict[Value, int] = {}
    died: dict[Value, int] = {}
    accesses: Counter[Value] = Counter()
    for at, step in enumerate(steps):
        for value in step.outputs:
            before = step.overwrites.get(value, value)
            origin[value] = origin.get(before, before)
            born.setdefault(origin[value], at)
        for value in (*step.outputs, *step.inputs):
            died[origin.get(value, value)] = at
            accesses[origin.get(value, value)] += bool(step.loads or step.stores)
    return {v for v in born if _INSTRUCTIONS_PER_ACCESS * accesses[v] > died[v] - born[v]}


def _allocate(steps: list[Step], block: Block) -> dict[Value, Register]:
    last, wants_low = _last_uses(steps, block), _wants_low_register(steps)
    registers = dict(block.arguments)
    busy = {registers[value] for value in block.arguments if value in last}
    for at, step in enumerate(steps):
        busy -= {registers[value] for value in step.inputs if last[value] == at}
        for value in step.outputs:
            choices = LOW + HIGH if value in wants_low else HIGH + LOW[::-1]
            if consumed := step.overwrites.get(value):
                if last[consumed] > at:
                    raise GenerationError(f"{consumed.name} is read after it is consumed")
                choices = (registers[consumed],)
            elif value in block.preferred:
                choices = (block.preferred[value], *choices)
            free = [register for register in choices if register not in busy]
            if not free:
                raise GenerationError(f"no register is left for {value.name}")
            registers[value] = free[0]
            busy.add(free[0])
        busy -= {registers[value] for value in step.outputs if last[value] == at}
    return registers


def _with_registers(instruction: Instruction, registers: dict[Value, Register]) -> Instruction:
    operands = (registers[o] if isinstance(o, Value) else o for o in instruction.operands)
    claims = (
        claim._replace(result=registers[claim.result]) if isinstance(claim.result, Value) else claim
        for claim in instruction.claims
    )
    return replace(instruction, operands=tuple(operands), claims=tuple(claims))


def pick_encodings(code: list[Instruction]) -> list[Instruction]:
    """The shortest code that does not stall, and that ends aligned unless it ends with a branch."""
    # For each state, the shortest start that leads to it. A state is None when aligned, and
    # otherwise the number of 32-bit instructions since the last that left it unaligned.
    best: dict[int | None, tuple[int, ...]] = {None: ()}
    for instruction in code:
        sizes = {instruction.size, 4} if callable(instruction.opcode.size) else {instruction.size}
        options: list[tuple[int | None, tuple[int, ...]]] = []
        for unaligned, start in best.items():
            if 2 in sizes:
                options.append((0 if unaligned is None else None, (*start, 2)))
            if 4 in sizes and unaligned != _UNALIGNED_WITHOUT_STALL:
                options.append((None if unaligned is None else unaligned + 1, (*start, 4)))
        best = dict(sorted(options, key=lambda option: -sum(option[1])))
    chosen = min(best.values(), key=sum) if code[-1].opcode is BX else best[None]
    return [_sized(instruction, size) for instruction, size in zip(code, chosen, strict=True)]


def _sized(instruction: Instruction, size: int) -> Instruction:
    opcode = instruction.opcode
    if isinstance(opcode, Thumb) and callable(opcode.size):
        return replace(instruction, opcode=opcode.n if size == 2 else opcode.w)
    return instruction


def schedule(block: Block, *, packed: bool = False) -> list[Instruction]:
    """`packed` searches for the shortest code, as does a block with results. That takes seconds."""
    block.check_nothing_lost()
    steps = _pair_loads_with_stores(block)
    registers = _allocate(steps, block)
    if packed or block.results:
        steps, registers = pack(steps, block, _last_uses(steps, block), registers)
    return pick_encodings([_with_registers(step.instruction, registers) for step in steps])
