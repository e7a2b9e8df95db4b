"""The mutants are what their names say, and the campaign tells a catch from a survivor."""

from fnmatch import fnmatchcase

import pytest

from mutation import campaign
from mutation.equivalent import EQUIVALENT, reason_for
from mutation.faults import KINDS, faults
from mutation.mutants import decoder, every_mutant, sample

ADDRESS = 0x100
# An instruction's bytes, and the instruction followed by each of its faults.
FAULTS = {
    "7b41": ["adcs r3, r7", "adds r3, r3, r7"],
    "63f10006": ["sbc r6, r3, #0", "sub.w r6, r3, #0"],
    "9308": ["lsrs r3, r2, #2", "lsrs r3, r2, #1", "lsrs r3, r2, #3"],
    "c017": ["asrs r0, r0, #0x1f", "lsrs r0, r0, #0x1f"],
    "46ebe475": [
        "adc.w r5, r6, r4, asr #31",
        "add.w r5, r6, r4, asr #31",
        "adc.w r5, r6, r4, lsr #31",
    ],
    "23fa02f2": ["lsr.w r2, r3, r2", "lsl.w r2, r3, r2"],
    "0129": ["cmp r1, #1", "cmp r1, #0", "cmp r1, #2"],
    "3343": ["orrs r3, r6", "movs r3, r6", "orrs r3, r3"],
    "1abf": ["itte ne", "itte eq"],
    "f7d3": ["blo #0xf2", "bls #0xf2"],
    "f7d1": ["bne #0xf2", "nop", "b #0xf2"],
    "7ff45baf": ["bne.w #0xffffffba", "nop; nop", "b.w #0xffffffba"],
    "d1b3": ["cbz r1, #0x178", "nop", "b #0x178"],
    "e8fb6276": ["umaal r7, r6, r8, r2", "add.w r7, r7, r6; mov.w r6, #0; umaal r7, r6, r8, r2"],
    "c9fb0b42": [
        "smlal r4, r2, sb, fp",
        "str r4, [sp, #-0x4]!; mov.w r4, #0; smlal r4, r2, sb, fp; "
        "ldr r4, [sp], #4; mla r4, sb, fp, r4",
    ],
    "b8f1e00f": ["cmp.w r8, #0xe0", "cmp.w r8, #0xe1"],
    "c1f3c002": ["ubfx r2, r1, #3, #1", "ubfx r2, r1, #2, #1"],
}
# From the sample: one of each kind, and one that only the hardened mode runs.
CAUGHT = {
    "gold448_m4_add_twice+*": ("carry", "kernels"),
    "gold448_fe_mask_if_zero+*: orrs *": ("comparison", "rare"),
    "gold448_keccak_f1600+*": ("shift", "rfc"),
    "gold448_base_multiples+*": ("table word", "rare"),
    "twist_order+*": ("table word", "hardened"),
}


def text(code):
    return "; ".join(f"{i.mnemonic} {i.op_str}".strip() for i in decoder().disasm(code, ADDRESS))


def first(pattern, kind):
    return next(m for m in sample(1) if m.kind == kind and fnmatchcase(str(m), pattern))


@pytest.mark.parametrize("code", FAULTS)
def test_the_faults_of_an_instruction(code):
    [instruction] = decoder().disasm(bytes.fromhex(code), ADDRESS)
    changed = [text(fault.code) for fault in faults(instruction, tests_for_zero=True)]
    assert [text(instruction.bytes), *changed] == FAULTS[code]


@pytest.mark.slow
def test_the_sample_is_seeded_and_leaves_no_routine_out():
    chosen = sample(1)
    assert chosen == sample(1) != sample(2)
    assert sum(not reason_for(mutant) for mutant in chosen) >= 200
    assert {mutant.kind for mutant in chosen} == set(KINDS)
    assert {mutant.routine for mutant in chosen} == {mutant.routine for mutant in every_mutant()}
    assert {"gold448_fe_mul_word", "eliminate", "blind"} < {mutant.routine for mutant in chosen}


@pytest.mark.slow
@pytest.mark.parametrize("pattern", CAUGHT)
def test_a_mutant_is_caught(pattern):
    kind, suite = CAUGHT[pattern]
    assert campaign.first_failure(first(pattern, kind), 1, [suite], "quick")[0] == suite


@pytest.mark.slow
def test_a_wrong_sign_in_the_hardened_mode_is_caught_with_any_seed():
    [mutant] = (m for m in every_mutant() if fnmatchcase(str(m), "gold448_edwards_encode+*by 6"))
    failures = {campaign.first_failure(mutant, seed, ["hardened"]) for seed in (1, 2, 3)}
    assert failures == {("hardened", "ed448 public: a key with an odd x")}


@pytest.mark.slow
def test_survivors_are_listed_and_counted(capsys):
    harmless = first("gold448_ed448_check_public+*", "comparison")
    assert campaign.first_failure(harmless, 1, ["rfc"]) is None
    fates = [(harmless, fate) for fate in ("rfc", "rare", "rare", "survived", "equivalent")]
    assert campaign.summary(fates) == 0.75
    assert f"survivor: {harmless}" in capsys.readouterr().out


@pytest.mark.campaign
@pytest.mark.parametrize("pattern", [each for group in EQUIVALENT.values() for each in group])
def test_an_argument_is_about_todays_image(pattern):
    assert any(fnmatchcase(str(mutant), pattern) for mutant in every_mutant())
