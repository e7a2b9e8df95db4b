"""The prover refuses planted bugs, each for the right reason."""

import functools
import re
from dataclasses import replace

import pytest

from gen import prove
from gen.assembly import Directive, Function
from gen.contracts import Workspace, p
from gen.expressions import two_to
from gen.instructions import Claim, Instruction
from gen.m4 import image
from gen.m4.p448 import routines
from gen.m4.p448.routines import a, b, r
from gen.m4.theorems import ONLY_TESTED, theorems
from gen.m4.thumb import C, R
from gen.proof.report import verdict, verdicts
from gen.values import Assumption, Range
from support.proving import link

PROFILE = "small-cache"


@functools.cache
def shipped():
    """The functions by name. Generating them takes seconds, so it waits for the first test."""
    return {function.name: function for function in prove.functions(PROFILE)}


@functools.cache
def proved():
    """The theorems, once those about the unchanged routines are there for the formulas to use."""
    found, program = (
        {t.symbol: t for t in theorems(list(shipped().values()))},
        prove.program(PROFILE),
    )
    for name, function in shipped().items():
        if function.contract and function.contract.gives:
            found[name].prove(program)
    return found


def outcome(function, folder):
    """The verdict on a changed function."""
    program = link(PROFILE, list((shipped() | {function.name: function}).values()), folder)
    if function.contract and function.contract.gives:
        return verdict(program, *theorems([function]))
    return verdict(program, proved()[function.name])


def refused(result, reason):
    assert not result.holds
    assert re.search(reason, result.text, re.DOTALL), result.text


def inserted(name, code, before=lambda line: True, occurrence=0):
    """The function with more code, before the line that a test picks."""
    lines = list(shipped()[name].lines)
    found = [i for i, line in enumerate(lines) if isinstance(line, Instruction) and before(line)]
    lines.insert(found[occurrence], Directive(code))
    return replace(shipped()[name], lines=lines)


def call_of(routine):
    return lambda line: line.operands == (routines.PREFIX + routine,)


@pytest.mark.parametrize(
    "name", ["gold448_m4_add", "gold448_fe_add", "gold448_point_double", "gold448_point_add_affine"]
)
def test_a_harmless_change_is_proved(name, tmp_path):
    assert outcome(inserted(name, "push {r4}; mov r4, r0; pop {r4}"), tmp_path).holds


@pytest.mark.parametrize(
    ("name", "code", "reason"),
    [
        ("m4_add", "str r0, [sp]", r"writes sp\+0, which is outside.*m4_add\+0x0: str r0, \[sp\]"),
        ("m4_add", "str r0, [r0, #60]", r"writes &r\+60"),
        ("m4_add", "ldr r4, [r1]; str r4, [r1]", r"writes &a\+0"),
        ("m4_add", "str r0, [sp, #-4]", "stores below sp"),
        ("m4_add", "push {r0}; add sp, #4; ldr r0, [sp, #-4]", "reads sp-4, which is below sp"),
        ("m4_add", "push {r0}; add sp, #4; sub sp, #4; pop {r0}", "reads sp-4.*not been written"),
        ("m4_add", "add sp, #4; sub sp, #4", r"writes sp\+0"),  # an interrupt would
        ("m4_add", "ldr r4, [r1, #60]", r"reads &a\+60"),
        ("m4_add", "ldr r4, [r0]", r"reads &r\+0"),
        ("m4_add", "ldr r4, [r1, #2]", "not aligned"),
        ("m4_add", "sub sp, #8", "sp moved by -8"),
        ("m4_add", "sub lr, #1", "branch"),
        ("m4_add", "bx lr", r"never writes &r\+0"),
        ("m4_add", "ldr r4, [r1]; cmp r4, #0; beq 9f; 9: nop", "the branch depends on data.*beq"),
        ("m4_add", "ldr r4, [r1]; and r4, r4, #4; ldr r4, [r2, r4]", "address depends on data"),
        ("m4_add", "movs r4, #0; str r4, [r0, #56]", "with &b = &r: r is not a . b"),
        ("m4_add", ".inst.w 0xfbe54466", "writes one register twice"),  # umaal r4, r4, r5, r6
        ("m4_add", "movs r4, #256", "no rule"),
        ("m4_add", "nop; svc #0", r"no opcode.*m4_add\+0x2"),
        ("m4_add", ".rept 99; umaal r4, r5, r4, r5; .endr", "too many terms.*umaal"),
        ("m4_mul", "movs r4, #0; str r4, [sp]", r"writes sp\+0"),  # its zeros are only read
        ("m4_pairs_and_choose", "cmp r1, #0; beq 9f; 9: nop", "depends on a mask.*beq"),
        ("fe_add", "bl gold448_m4_add - 0x100", r"in no function.*fe_add\+0x0: bl"),
        ("fe_add", "movs r7, #0", "does not preserve r7"),
        ("fe_sub", "mov r3, r1; mov r1, r2; mov r2, r3", "r is not a"),
        ("fe_sqr_times", "and r2, r2, #255", "no polynomial|depends on data"),
        ("fe_sqr_times", "movs r2, #1", "returns after fewer than 2 calls"),
        ("fe_sqr_times", "movs r2, #7", "does not repeat the first"),
        ("fe_sqr_times", "mov r0, r1", "writes &a"),
        ("m4_p25519_mul", "ldr r4, [r2, #32]", r"reads &b\+32"),
        ("m4_p25519_sqr_choice", "mvn r3, r3", "r is not"),
        ("m4_p25519_sqr_choice", "cmp r3, #0; beq 9f; 9: nop", "depends on a mask.*beq"),
        ("m4_p25519_sqr_choice", "and r4, r3, #4; ldr r4, [r1, r4]", "depends on a mask.*ldr"),
        ("m4_p25519_pair", "movs r4, #0; str r4, [r0, #28]", "with &. = &s: . is not a"),
        ("p25519_sqr", "movs r7, #0", "does not preserve r7"),
        ("point_double", "movs r1, #1", "options 0: t is not what the specification gives"),
        ("point_add", "bic r2, r2, #2", r"options AFFINE: reads &sum\+180"),
        ("point_add", "bic r2, r2, #4", "options SUBTRACT: x is not"),
        ("point_lookup", "eor r2, r2, #8", "index 0, negate 0: member 0 of r is wrong"),
        ("point_lookup", "cmp r2, #5; beq 9f; nop; 9:", "depends on a mask or an index"),
    ],
    ids=lambda value: re.sub(r"\W+", "_", value)[:30],
)
def test_a_bug_on_entry(name, code, reason, tmp_path):
    refused(outcome(inserted(f"gold448_{name}", code), tmp_path), reason)


@pytest.mark.parametrize(
    ("routine", "code", "reason"),
    [
        ("sub", "mov r3, r1; mov r1, r2; mov r2, r3", "x is not what the specification gives"),
        ("pair", "mov r1, r0", "does not allow these pointers to be equal"),
        ("sub", "adds r0, #4", "overlaps"),
        ("sqr", "mov r0, sp", "overlaps"),
        ("sqr", "str r0, [sp, #8]", "needs a zero at"),
        ("sqr", "ldr r4, [r1]; str r4, [r1, #4]", "not one element"),
        ("sub", "sub r0, sp, #60", "below sp"),
        ("sub", "mov r1, r11", "no pointer"),
        ("sub", "ldr r4, [r1]; ldr r5, [r2]; umull r4, r5, r4, r5", "no rule"),
        ("sub", "ldr r4, [r1]; adds r4, r5, r4", "computes with a word of an element"),
        ("sub", "mov r4, r2; bl gold448_m4_sub; mov r2, r4", "no pointer"),  # it was clobbered
        (
            "sub",
            "push {r0-r3}; mov r0, r2; mov r1, r2; bl gold448_m4_sub; pop {r0-r3}",
            "needs b <=",
        ),
    ],
    ids=lambda value: re.sub(r"\W+", "_", value)[:30],
)
def test_a_bug_in_a_call(routine, code, reason, tmp_path):
    refused(outcome(inserted("gold448_point_double", code, call_of(routine)), tmp_path), reason)


@pytest.mark.parametrize(
    ("routine", "code", "reason"),
    [
        ("pairs_and_choose", "and r1, r1, #1", "not known to be all ones or zero"),
        ("pairs_and_choose", "cmp r1, #0; beq 9f; nop; 9:", "the branch depends on data"),
        ("pairs_and_choose", "mvn r1, r1", "does not follow the specification"),
        pytest.param(
            "pair", "mov r4, r0; mov r0, r1; mov r1, r4", "specification", marks=pytest.mark.slow
        ),
    ],
    ids=lambda value: re.sub(r"\W+", "_", value)[:30],
)
def test_a_bug_in_the_ladder(routine, code, reason, tmp_path):
    function = inserted("gold448_ladder", code, call_of(routine), occurrence=-1)
    refused(outcome(function, tmp_path), reason)


@pytest.mark.parametrize(
    ("routine", "occurrence", "code", "reason"),
    [
        ("sqr_choice", 0, "mvn r3, r3", "does not follow the specification"),
        ("sqr_choice", 1, "cmp r3, #0; beq 9f; nop; 9:", "the branch depends on data"),
        ("pair", 2, "mov r3, r1", "too many terms"),  # with a wrong start, no name matches
        ("pair", 4, "mov r4, r2; mov r2, r3; mov r3, r4", "specification"),
        ("pair", 1, "mov r4, r2; mov r2, r3; mov r3, r4", "needs a <"),  # a difference as minuend
        pytest.param(
            "pair", -2, "movs r4, #1; str r4, [sp, #16]", "specification", marks=pytest.mark.slow
        ),  # one of the last doublings is left out
    ],
    ids=lambda value: re.sub(r"\W+", "_", str(value))[:30],
)
def test_a_bug_in_the_ladder_of_x25519(routine, occurrence, code, reason, tmp_path):
    function = inserted("gold448_x25519_ladder", code, call_of(f"p25519_{routine}"), occurrence)
    refused(outcome(function, tmp_path), reason)


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("p25519_mul", {"reduces": (r < two_to(255),)}, "r can reach"),
        ("p25519_pair", {"needs": ()}, "is left over"),
        ("p25519_add_scaled", {"gives": {"a": a + 121666 * b}}, r"off by b\[0\]"),
        ("sub", {"gives": {"r": a + 63 * p - b}}, "off by a constant"),
        ("sub", {"needs": (a < two_to(460), b <= 65 * p)}, "can be negative"),
        ("add", {"needs": (a < two_to(480), b < two_to(460))}, "can overflow"),
        ("mul", {"reduces": (r < 2 * two_to(448),)}, "r can reach.*str"),
        ("mul", {"needs": (a * b < two_to(927),)}, "a carry of 0 to 1 is left over.*add"),
        ("mul", {"needs": (a * b < two_to(929),)}, "is left over.*umaal"),
        ("mul", {"gives": {"r": a * b + a}}, r"off by a\[0\]"),
        ("mul", {"reduces": ()}, "r is not a"),  # right only modulo p
        ("mul", {"workspace": Workspace((), routines.SLOTS)}, r"reads sp\+0"),
    ],
)
def test_a_wrong_contract(name, changes, reason):
    function = shipped()[routines.PREFIX + name]
    [theorem] = theorems([replace(function, contract=replace(function.contract, **changes))])
    refused(verdict(replace(prove.program(PROFILE), claims={}), theorem), reason)


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("mul_lifted", {"needs": routines.MUL.needs}, "is left over"),
        ("mul_lifted", {"reduces": (r >= 11 * two_to(448), r < two_to(452))}, "r can reach"),
        ("ordered_pair", {"needs": (a < two_to(460), b < two_to(448))}, "can be negative"),
    ],
)
def test_a_wrong_lower_bound(name, changes, reason):
    [function] = (f for f in prove.functions("fast") if f.name == routines.PREFIX + name)
    [theorem] = theorems([replace(function, contract=replace(function.contract, **changes))])
    refused(verdict(replace(prove.program("fast"), claims={}), theorem), reason)


def test_a_call_must_meet_a_lower_bound():
    """Without its lower bound, a lifted square may be too small to subtract from."""
    functions = [
        replace(f, contract=replace(f.contract, reduces=routines.SQR_LIFTED.reduces[1:]))
        if f.name == "gold448_m4_sqr_lifted"
        else f
        for f in prove.functions("fast")
        if f.name.startswith(routines.PREFIX) or f.name == "gold448_ladder"
    ]
    program = prove.program("fast")
    *_, ladder = (verdict(program, theorem) for theorem in theorems(functions))
    refused(ladder, "needs .* >= ")


@pytest.mark.parametrize(
    ("code", "reason"),
    [("subs r2, #1", "does not repeat|depends on data"), ("adds r2, #1", "does not repeat")],
)
def test_a_wrong_count_of_squarings(code, reason, tmp_path):
    function = inserted("gold448_fe_sqr_times", code, lambda line: line.opcode.mnemonic == "subs")
    refused(outcome(function, tmp_path), reason)


@pytest.mark.parametrize("name", ["gold448_m4_add", "gold448_fe_add"])
def test_a_function_cannot_run_on_into_the_next_section(name, tmp_path):
    """A user's linker would drop the section that has the return."""
    *body, last = shipped()[name].lines
    head, tail = replace(shipped()[name], lines=body), Function("tail", [last], "", alignment=2)
    others = [function for function in shipped().values() if function.name != name]
    program = link(PROFILE, [*others, head, tail], tmp_path)
    refused(verdict(program, *theorems([head])), "in no function")


def test_a_formula_does_not_stand_on_a_refused_routine(tmp_path):
    broken = inserted("gold448_m4_add", "bx lr")
    program = link(PROFILE, list((shipped() | {broken.name: broken}).values()), tmp_path)
    _, result = verdicts(program, theorems([broken, shipped()["gold448_point_double"]]))
    refused(result, "relies on gold448_m4_add, which is not proved")


def test_a_wrong_table_is_refused():
    program = prove.program(PROFILE)
    data = bytearray(program.data)
    data[program.symbols["gold448_comb_table"].start + 1000 - program.start] ^= 1
    result = verdict(replace(program, data=bytes(data)), proved()["gold448_point_lookup"])
    refused(result, "row 0.*is wrong")


def test_assumptions_are_obligations():
    program, function = prove.program(PROFILE), shipped()["gold448_m4_add"]
    chain = [at for at, line in image.place(program, function) if "adcs" in line.opcode.mnemonic]
    claim = Claim(Assumption("no carry", ""), C, Range.of(0))

    def results(address, claim):
        return list(verdicts(replace(program, claims={address: [claim]}), theorems([function])))

    assert [each.holds for each in results(chain[-1], claim)] == [True, True]
    refused(results(chain[-2], claim)[0], r"\[no carry\] claims")
    refused(results(chain[-1], claim._replace(result=R[0]))[0], "another instruction")
    refused(results(program.symbols["gold448_m4_sub"].start, claim)[1], "no theorem covers")


@pytest.mark.parametrize("profile", prove.PROFILES)
def test_no_function_is_left_out(profile):
    linked = {
        n for n in prove.program(profile).symbols if not re.search("comb_|multiples|constants", n)
    }
    assert linked - {each.symbol for each in theorems(prove.functions(profile))} <= ONLY_TESTED
    new = Function("gold448_fe_new", [], "")
    refused(verdict(prove.program(profile), *theorems([new])), "has no theorem")
