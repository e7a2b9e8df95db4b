/* Eight elements modulo 2^448 - 2^224 - 1, for batches. Row i has limb i of each. */
#ifndef GOLD448_IFMA_EIGHT_H
#define GOLD448_IFMA_EIGHT_H

#define LANES 8

#include "limbs.h"

#define FEV_NAME(routine) gold448_fev8_##routine
#define FEV_LIMBS 10

GOLD448_INLINE row pack(vec first, vec second)
{
    (void)second;
    return first;
}

GOLD448_INLINE row row_negate_where(row limbs, unsigned i, row mask)
{
    return CHOOSE(4 * modulus_limb(i) - limbs, limbs, mask);
}

#include "../lanes/fev.h"

GOLD448_INLINE fev limbs_from_words(const vec words[FEV_WORDS])
{
    fev r;
    EACH_LIMB (i)
        r.limb[i] = limb_of(words, i);
    return r;
}

#endif
