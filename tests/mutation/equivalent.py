"""Mutants that give a right answer to every request, each under the argument that shows it.

The arguments are model-written, from the disassembly, and are not machine-checked. Some of these
mutants are faults of the library that only a C caller, a glitch or a probe could see. The tests of
`tests/device/core` and `tests/hardening` are for those.
"""

from fnmatch import fnmatchcase

EQUIVALENT = {
    "the firmware never calls it": [
        "gold448_ed448_check_public+*",
    ],
    "no caller wipes a single byte": [
        "gold448_wipe+*: cmp r1, #0, with 1",
    ],
    "the hardened mode seals and checks a key with this one function, and nothing else calls it": [
        "gold448_ed448_key_checksum+*: eor.w *, lsr #15, by *",
    ],
    "this profile has a routine of its own for affine points, so the option is never set": [
        "gold448_point_add+0x56: bne, never taken",
    ],
    "it computes a hash or a coordinate that is not needed": [
        "absorb_twice+0x56: bne, never taken",
        "gold448_point_add+0xfe: bne, never taken",
        "gold448_point_double+0xb4: bne, never taken",
        "gold448_point_mul_base+0x102: lsrs r2, r0, #5, by 4",
        "gold448_equation_holds_vartime+0x24e: cmp r2, #2, with 1",
    ],
    "the counter never has the one value at which the two comparisons differ": [
        "*: cmp r?, #0xa7, with 166",  # the key's checksum, 16 bytes at a time from 8
        "gold448_scalar_mul_add+0x14: cmp r1, #0xd, with *",  # a multiple of 4
        "gold448_scalar_mul_add+0x16: ite ls, as lo",
        "gold448_p25519_invert+0x15c: blo, as ls",  # a multiple of 30, against 558
        "gold448_fe_invert+0x94: cmp r7, #0x1d, with *",  # 0, 10 or 20 bits
        "gold448_fe_invert+0xde: cmpls r1, #0xd, with *",  # at most word 11
        "gold448_fe_invert+0xe0: bhi, as hs",
        "gold448_fe_invert+0x2c0: cbz, never taken",  # a limb after the first
        "blind+0x2e: cmp r0, #0x38, with 55",  # The loop has ended at 52.
        "blind+0x30: bne, always taken",
        "divsteps+0x5e: cmp.w fp, #0x19, with the next constant",  # a multiple of 5
        "gold448_fe_invert+0xdc: it ls, as lo",  # The number of bits held is even.
        "gold448_fe_invert+0x168: it ls, as lo",
        "gold448_fe_invert+0x31a: cmp r6, #0x1f, with 30",
        "gold448_fe_invert+0x376: bhi.w, as hs",
        "gold448_fe_invert+0x9a: bhi, as hs",  # at word 0, 5 or 10
        "gold448_fe_invert+0x25c: cmp r3, #0x1f, with 32",  # at most 30 bits
        "gold448_equation_holds_vartime+0x25c: cmp r0, #0, with 1",  # an odd digit
        "gold448_equation_holds_vartime+0x2c8: cmp r0, #0, with 1",
        "gold448_scalar_less_vartime+0x1e: it lo, as ls",  # The words differ.
    ],
    "both ways give the same": [
        "absorb_twice+*: it hs, as hi",  # the smaller of two equal sizes
        "absorb_twice+*: cmp.w r6, #0x110, with the next constant",
        "gold448_digits_vartime+0x11c: cmp r7, #0xbf, with 192",  # No window crosses a word there,
        "gold448_digits_vartime+0x7a: cmp.w fp, #0, with the next constant",  # nor there.
        "gold448_equation_holds_vartime+0x232: cmp.w sl, #1, *",  # an early exit from empty tests
        "gold448_scalar_to_fraction_vartime+0x104: bhs, as hi",  # a single step for a batch
        "gold448_digits_vartime+0xca: it lo, as ls",  # word 7 of a half-size scalar, or zero
        "gold448_digits_vartime+0xce: blo, as ls",  # one more position, with no digit
        "gold448_scalar_to_fraction_vartime+0xf8: bne, always taken",  # A shift by 32 gives 0.
        "gold448_digits_vartime+0x7e: beq, never taken",  # the same
        "gold448_scalar_to_fraction_vartime+0xfe: *, the other way",  # a shift by 0
        "gold448_scalar_to_fraction_vartime+0x134: blo, as ls",  # a single step for a batch
        "gold448_shake_absorb+0x2e: it lo, as ls",  # the smaller of two equal sizes
        "gold448_x25519_ladder+0x112: cmp r0, #2, with 1",  # a step on a zero bit, for a doubling
    ],
    "the bits that it takes are copies of the sign, like the right ones": [
        "divsteps*: and.w *, lsr #31, by 30",  # |zeta| < 2^11
        "transform*: asrs *, #0x1e, by *",  # the top of a sum below 2^61
        "gold448_fe_invert+0x1a8: asr.w r6, r3, #0x1e, by 29",  # of at most 60 bits
        "gold448_p25519_invert+0x1dc: lsls r3, r3, #0x16, by 21",
        "gold448_equation_holds_vartime+*: and.w *, lsr #29, by 28",  # of a signed byte
    ],
    "it only tests whether a flag of 0 or 1 is zero": [
        "gold448_digits_vartime+*: lsls r?, r?, #0x1f, by 30",
    ],
    "after a failed batch, the gap is 31 bits or more, or the tops are equal and the quotient 1": [
        "gold448_scalar_to_fraction_vartime+0x1cc: blo, as ls",
        "gold448_scalar_to_fraction_vartime+0x1e8: cbz, never taken",
        "gold448_scalar_to_fraction_vartime+0x20c: lsls r0, r0, #1, by 2",  # a larger divisor
    ],
    "2^254 is not in a subgroup of prime order, so no exchange gives it": [
        "gold448_p25519_to_bytes+0x78: orr.w *, by 2",  # The test for zero loses that bit.
    ],
    "L is prime, so no remainder is zero": [
        "eliminate+0x4c: cbz, never taken",
    ],
    "a remainder has at least skip + 8 words, and skip <= 6": [
        "eliminate+0x10: cmp.w r3, r5, lsr #5, by 6",
        "eliminate+0x14: bhs, as hi",
    ],
    "no odd word of the result starts at a limb's boundary, so this is never run": [
        "gold448_fe_invert+0x3b8: *",
        "gold448_fe_invert+0x3c2: *",
    ],
    "the sum is too small to carry": [
        "reduce+0x216: adc r1, fp, #0, without its carry",  # word 6 or 13 of L, and a borrow
        "gold448_m4_pair+0xc2: umaal *",  # the top word, and a carry
    ],
    "the addends have no bit in common, or one is zero": [
        "gold448_fe_invert+0x1da: adcs r6, r4, without its carry",
        "transform+0x1e: smlal *",
        "gold448_m4_mul+0x3c: umaal *",
        "gold448_m4_mul+0x44: umaal *",
        "gold448_m4_p25519_sqr+0x6c: umaal *",
    ],
    "the server refuses a context of 256 bytes first": [
        "gold448_ed448_sign+*: blo, as ls",
        "gold448_ed448ph_sign+*: blo, as ls",
        "gold448_ed448_sign_init+*: blo, as ls",
        "sign_twice+*: blo, as ls",
        "gold448_ed448_verify_init+0x16: it lo, as ls",
        "*: cmp.w r?, #0x100, with the next constant",
    ],
    "it differs only in a state that the server's order of steps never gives": [
        "gold448_ed448_sign_update+*: cmp r3, #2, with 3",
        "gold448_ed448_sign_update+0xc: bhs, as hi",
        "gold448_ed448_sign_update+0x18: bne, never taken",
        "gold448_ed448_sign_rewind+*: cmp r0, #3, with 4",
        "gold448_ed448_sign_rewind+0xc: bne, never taken",
        "gold448_ed448_sign_rewind+0x56: bne, always taken",
    ],
    "it differs only for a key or a request that was damaged in memory": [
        "mask_if_intact+*: orrs *",
        "expand_twice+0x48: bne, never taken",
    ],
    "it weakens the masks, on which no result depends": [
        "gold448_masks_word+*: cmp r1, #0x22, with *",
        "gold448_masks_word+0xa: blo, as ls",
        "gold448_masks_word+*: ls?.w *, the other way",
        "gold448_masks_word+*: and.w *, by *",
    ],
}


def reason_for(mutant):
    for reason, patterns in EQUIVALENT.items():
        if any(fnmatchcase(str(mutant), pattern) for pattern in patterns):
            return reason
    return None
