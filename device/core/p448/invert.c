/* Inversion modulo p = 2^448 - 2^224 - 1. The compact profile's is in field.c. */
#include "field.h"

#if !defined(GOLD448_COMPACT) && !defined(KERNEL_HAS_INVERSION)

#include "../field/divsteps.h"

GOLD448_INLINE limb modulus(unsigned i)
{
    if (i == 0)
        return -1;
    if (i == 224 / BITS)
        return -((limb)1 << 224 % BITS);
    return i == LIMBS - 1 ? (limb)1 << 448 % BITS : 0;
}

GOLD448_INLINE unsigned_limb negated_inverse(void)
{
    return 1;
}

/* 2^448 = 2^224 + 1 (mod p) */
GOLD448_INLINE void overflow_to_fe(fe *r, uint32_t count)
{
    const uint32_t words[FE_WORDS] = {[0] = count, [7] = count};
    fe_from_words(r, words);
}

#endif
