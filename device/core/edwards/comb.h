/* The digits of a scalar for the signed combs; comb.c explains them. Constant time. */
#ifndef GOLD448_COMB_H
#define GOLD448_COMB_H

#include "tables.h"

#ifdef KERNEL_HAS_TABLES

/* A byte for the teeth of each column. With a power of two, indexing an array of these needs no
 * multiplication from the compiler's runtime. */
typedef uint8_t recoded[128];
_Static_assert(COMB_COLUMNS <= sizeof(recoded), "the combs have too few teeth");

/* The last comb may have fewer columns than the others. */
GOLD448_INLINE unsigned combs_at(unsigned shift)
{
    return (COMBS - 1) * COMB_SPACING + shift < COMB_COLUMNS ? COMBS : COMBS - 1;
}

void gold448_comb_lookup(niels_point *r, const recoded m, unsigned comb, unsigned shift);

#else

/* m = k + (2^n - 1) / 2 (mod L), not reduced. */
typedef uint32_t recoded[WORDS_448 + 1];

GOLD448_INLINE void comb_add_offset(recoded m, const scalar *k, const scalar *offset)
{
    uint64_t carry = 0;
    KEEP_ROLLED
    for (unsigned i = 0; i < WORDS_448; i++) {
        carry += (uint64_t)k->word[i] + offset->word[i];
        m[i] = (uint32_t)carry;
        carry >>= 32;
    }
    m[WORDS_448] = (uint32_t)carry;
}

/* How many combs have a digit at this shift. */
GOLD448_INLINE unsigned combs_at(unsigned shift)
{
    (void)shift;
    return COMBS;
}

typedef struct {
    uint32_t index, negate; /* an entry of the comb's row, and a mask */
} comb_digit;

/* If the top tooth is negative, the sum is minus that of the complemented teeth. */
GOLD448_INLINE comb_digit comb_digit_at(const uint32_t *m, unsigned comb, unsigned shift)
{
    uint32_t teeth = 0;
    for (unsigned tooth = 0; tooth < COMB_TEETH; tooth++)
        teeth |= bit_at(m, (comb * COMB_TEETH + tooth) * COMB_SPACING + shift) << tooth;
    const uint32_t negate = ~mask_from_bit(teeth >> (COMB_TEETH - 1));
    return (comb_digit){(teeth ^ negate) & (COMB_ENTRIES - 1), negate};
}

/* r = the affine point that this comb adds at this shift. */
GOLD448_INLINE void gold448_comb_lookup(niels_point *r, const recoded m, unsigned comb,
                                        unsigned shift)
{
    const comb_digit digit = comb_digit_at(m, comb, shift);
    gold448_point_lookup(r, gold448_comb_table[comb], digit.index, digit.negate);
}

#endif

void gold448_comb_recode(recoded m, const scalar *k);

#endif
