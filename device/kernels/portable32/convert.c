/* The operations on fifteen-word elements that are too rare to deserve assembly. */
#include "../../core/p448/field.h"

#ifdef GOLD448_FE_PORTABLE32

void gold448_fe_set(fe *r, uint32_t word)
{
    *r = (fe){.limb = {word}};
    fe_gives(r, 1);
}

void gold448_fe_from_words(fe *r, const uint32_t words[WORDS_448])
{
    GOLD448_UNROLL
    for (unsigned i = 0; i < WORDS_448; i++)
        r->limb[i] = words[i];
    r->limb[14] = 0;
}

/* r = the low 448 bits of a, plus excess * (2^224 + 1) for excess < 2^31. Returns the carry. */
GOLD448_NOINLINE static uint32_t fold(uint32_t r[WORDS_448], const uint32_t a[WORDS_448],
                                      uint32_t excess)
{
    uint32_t carry = 0;
    for (unsigned half = 0; half < WORDS_448; half += 7) {
        carry += excess;
        GOLD448_UNROLL
        for (unsigned i = half; i < half + 7; i++) {
            const uint64_t column = (uint64_t)a[i] + carry;
            r[i] = (uint32_t)column;
            carry = (uint32_t)(column >> 32);
        }
    }
    return carry;
}

/* `excess` is what the top two limbs' products have above bit 448. It is computed first, so that
 * one pass over the rest can add excess * (2^224 + 1), which is the same (mod p). */
void gold448_fe_mul_word(fe *r, const fe *a, uint32_t word)
{
    const uint64_t top = wide_product(a->limb[13], word);
    const uint64_t excess = wide_product(a->limb[14], word) + (top >> 32);
    uint32_t carry = 0;
    GOLD448_UNROLL
    for (unsigned i = 0; i < 13; i++) {
        uint64_t column = wide_product(a->limb[i], word) + carry;
        if (i == 0 || i == 7)
            column += (uint32_t)excess;
        if (i == 1 || i == 8)
            column += excess >> 32;
        r->limb[i] = (uint32_t)column;
        carry = (uint32_t)(column >> 32);
    }
    const uint64_t last = (uint64_t)(uint32_t)top + carry;
    r->limb[13] = (uint32_t)last;
    r->limb[14] = (uint32_t)(last >> 32);
}

void gold448_fe_to_words(uint32_t words[WORDS_448], const fe *a)
{
    /* One fold leaves less than 2p. That is p or more exactly if adding 2^448 - p = 2^224 + 1
     * reaches 2^448, and then dropping the 2^448 has subtracted p. */
    uint32_t folded[WORDS_448];
    uint32_t too_large = fold(folded, a->limb, a->limb[14]);
    too_large += fold(words, folded, 1);
    fold(words, folded, too_large);
}

#endif
