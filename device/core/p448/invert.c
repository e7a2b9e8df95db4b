/* Inversion modulo p = 2^448 - 2^224 - 1. The compact profile's is in field.c. */
#include "field.h"

#if !defined(GOLD448_COMPACT) && !defined(KERNEL_HAS_INVERSION)

#define NEGATED_INVERSE 1
#define OVERFLOW_WORDS(n) {[0] = (n), [7] = (n)} /* 2^448 = 2^224 + 1 (mod p) */
#define BATCH_IN_CACHE 0                         /* fifteen limbs would not fit */

#include "../field/divsteps.h"

GOLD448_INLINE limb modulus(unsigned i)
{
    if (i == 0)
        return -1;
    if (i == 224 / BITS)
        return -((limb)1 << 224 % BITS);
    return i == LIMBS - 1 ? (limb)1 << 448 % BITS : 0;
}

#endif
