/* Four elements modulo 2^448 - 2^224 - 1. Row i has limb i of each low half, and beside it that of
 * the high half. So four products fill the eight multipliers. */
#ifndef GOLD448_IFMA_FOUR_H
#define GOLD448_IFMA_FOUR_H

#include "limbs.h"

#define FEV_NAME(routine) gold448_fev_##routine
#define FEV_LIMBS 5

#define IS_HIGH (-(row){0, 1, 0, 1, 0, 1, 0, 1})

GOLD448_INLINE row pack(vec a, vec b)
{
    return (row){a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]};
}

GOLD448_INLINE row row_negate_where(row limbs, unsigned i, row mask)
{
    const row modulus = CHOOSE(ZERO + modulus_limb(i + 5), ZERO + modulus_limb(i), IS_HIGH);
    return CHOOSE(4 * modulus - limbs, limbs, mask);
}

#include "../lanes/fev.h"

GOLD448_INLINE fev limbs_from_words(const vec words[FEV_WORDS])
{
    fev r;
    EACH_LIMB (i)
        r.limb[i] = pack(limb_of(words, i), limb_of(words, i + 5));
    return r;
}

/* No sum in the formulas is too large for a factor. */
GOLD448_INLINE fev fev_to_factor(fev a)
{
    return a;
}

/* phi * (low + high*phi) = high + (low + high)*phi, since phi^2 = phi + 1. */
GOLD448_INLINE row times_phi(row a)
{
    const row swapped = {a[1], a[0], a[3], a[2], a[5], a[4], a[7], a[6]};
#ifdef NO_VECTOR_ASSEMBLY
    return swapped + (a & IS_HIGH);
#else
    __mmask8 high = 0xaa;
    __asm__("" : "+k"(high)); /* or the masked addition becomes a shuffle and an addition */
    return (row)_mm512_mask_add_epi64((__m512i)swapped, high, (__m512i)swapped, (__m512i)a);
#endif
}

/* r = the low 45 bits of each column, plus the carry of the one below. */
GOLD448_INLINE void join(fev *r, const row columns[5], const row carries[5])
{
    EACH_LIMB (i)
        r->limb[i] =
            (columns[i] & FEV_MASK) + (i == 0 ? 2 * times_phi(carries[4]) : carries[i - 1]);
}

#endif
