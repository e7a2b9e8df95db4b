"""The routines that -DGOLD448_COMPACT rolls into loops. Squaring is then a multiplication."""

from __future__ import annotations

from .backend import assemble
from .block import Block, Op
from .linear import A24, ELEMENT
from .multiply import WORDS, Columns, Frame, reduce

# The columns grow downwards, and each pass lowers sp by five of them. So the same offsets serve
# every pass, and no finished column is ever left below sp.
_PASS_TOP, _B_SLOT, _PADDING = 76, 120, 44
_LAST_TOP = _PASS_TOP + 40
_FRAME = Frame(result=_LAST_TOP + 4 + _PADDING, back=_LAST_TOP + 8 + _PADDING, size=172)


def _one_pass() -> Block:
    """Add a times the five words at r3 to the columns. The pointer to a stays in r1."""
    asm = Block()
    a_pointer, b_pointer = asm.argument("r1", "&a"), asm.argument("r3", "&b")
    t = Columns(asm, lambda column: _PASS_TOP - 4 * column)
    t.on_stack.update(range(WORDS))
    b = [asm.load(b_pointer, 4 * j, f"b{j}") for j in range(5)]
    for i in range(WORDS):
        t.add_row(i, 0, a_pointer, b)
        t.park(i)
    t.park(*range(WORDS, WORDS + 5))
    asm.emit(Op("// {0} still points to a", (), (a_pointer,)))
    return asm


def multiply() -> list[str]:
    """r = a b, for r0 = &r, r1 = &a, r2 = &b."""
    finish = Columns(Block(), lambda column: _LAST_TOP - 4 * column)
    finish.on_stack.update(range(2 * WORDS))
    reduce(finish, _FRAME)
    return [
        "push {r0, lr}",
        f"sub sp, #{_PADDING}",
        *(f"movs r{n}, #0" for n in range(3, 8)),
        *["push {r3-r7}"] * 3,
        "adds r2, #1".ljust(36) + "// the pointer's two low bits count the passes",
        ".balign 4",
        "1:",
        "sub sp, #20",
        "bic r3, r2, #3",
        f"str r2, [sp, #{_B_SLOT}]",
        *assemble(_one_pass()),
        f"ldr r2, [sp, #{_B_SLOT}]",
        "adds r2, #21",
        "lsls r3, r2, #30",
        "bne.w 1b",
        ".balign 4",
        *assemble(finish.asm),
    ]


def choose() -> list[str]:
    """On six adjacent elements a, b, c, d, e, f at r0: (e, f) = r1 ? (c, d) : (a, b)."""
    return [
        "uadd8 r1, r1, r1",
        f"add r1, r0, #{2 * ELEMENT}",
        "push {r1, lr}",
        f"add lr, r0, #{4 * ELEMENT}",
        "1:",
        "ldm r0!, {r2-r6}",
        "ldm r1!, {r7-r11}",
        *(f"sel r{n}, r{n + 5}, r{n}" for n in range(2, 7)),
        "stm lr!, {r2-r6}",
        "ldr r2, [sp]",
        "cmp r0, r2",
        "bne 1b",
        "pop {r1, pc}",
    ]


def add_scaled() -> list[str]:
    """a += A24 b, for r0 = &a and r1 = &b. The caller bounds the top word."""
    five_words = [
        "ldm r0, {r2-r6}",
        "ldm r1!, {r7-r11}",
        *(f"umaal r{n}, lr, r{n + 5}, r12" for n in range(2, 7)),
        "stm.w r0!, {r2-r6}",
    ]
    return ["push.w {lr}", f"movw r12, #{A24}", "mov lr, #0", *five_words * 3, "pop {pc}"]
