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
    "it computes a coordinate that is not needed": [
        "gold448_point_add+0xfe: bne, never taken",
    ],
    "the counter never has the one value at which the two comparisons differ": [
        "*: cmp r?, #0xa7, with 166",  # the key's checksum, 16 bytes at a time from 8
        "gold448_scalar_mul_add+0x14: cmp r1, #0xd, with *",  # a multiple of 4
        "gold448_p25519_invert+0x15c: blo, as ls",  # a multiple of 30, against 558
        "gold448_fe_invert+0x94: cmp r7, #0x1d, with 30",  # 0, 10 or 20 bits
        "gold448_fe_invert+0xde: cmpls r1, #0xd, with 14",  # at most word 11
        "blind+0x2e: cmp r0, #0x38, with 55",  # The loop has ended at 52.
    ],
    "both ways give the same": [
        "absorb_twice+*: it hs, as hi",  # the smaller of two equal sizes
        "gold448_digits_vartime+0xca: it lo, as ls",  # word 7 of a half-size scalar, or zero
        "gold448_digits_vartime+0xce: blo, as ls",  # one more position, with no digit
        "gold448_scalar_to_fraction_vartime+0xf8: bne, always taken",  # A shift by 32 gives 0.
    ],
    "the bits that it takes are copies of the sign, like the right ones": [
        "divsteps*: and.w *, lsr #31, by 30",  # |zeta| < 2^11
        "transform*: asrs *, #0x1e, by 29",  # the top of a sum below 2^61
        "gold448_p25519_invert+0x1dc: lsls r3, r3, #0x16, by 21",
    ],
    "it only tests whether a flag of 0 or 1 is zero": [
        "gold448_digits_vartime+*: lsls r?, r?, #0x1f, by 30",
    ],
    "the divisor only grows, and Euclid's algorithm takes more steps to the same end": [
        "gold448_scalar_to_fraction_vartime+0x20c: lsls r0, r0, #1, by 2",
    ],
    "a remainder has at least skip + 8 words, and skip <= 6": [
        "eliminate+0x10: cmp.w r3, r5, lsr #5, by 6",
    ],
    "one addend is zero": [
        "gold448_m4_p25519_sqr+0x6c: umaal *",
    ],
    "the server refuses a context of 256 bytes first": [
        "gold448_ed448_sign+*: blo, as ls",
        "gold448_ed448ph_sign+*: blo, as ls",
        "gold448_ed448_sign_init+*: blo, as ls",
        "sign_twice+*: blo, as ls",
    ],
    "it differs only in a state that the server's order of steps never gives": [
        "gold448_ed448_sign_update+*: cmp r3, #2, with 3",
        "gold448_ed448_sign_rewind+*: cmp r0, #3, with 4",
        "gold448_ed448_sign_rewind+0xc: bne, never taken",
    ],
    "it differs only for a key or a request that was damaged in memory": [
        "mask_if_intact+*: orrs *",
    ],
    "it weakens the masks, on which no result depends": [
        "gold448_masks_word+*: cmp r1, #0x22, with 33",
        "gold448_masks_word+*: and.w r0, r0, r1, lsl #2, by *",
    ],
}


def reason_for(mutant):
    for reason, patterns in EQUIVALENT.items():
        if any(fnmatchcase(str(mutant), pattern) for pattern in patterns):
            return reason
    return None
