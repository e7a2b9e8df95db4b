/* Four elements modulo 2^255 - 19, as ten signed limbs of 26 and 25 bits in turn. Row i packs limbs
 * i and i + 5. Magnitude m means that limb i is at most m * FEV_UNIT(i) in absolute value; p25519.c
 * derives the bounds. lanes/fev.h has the contracts. */
#ifndef GOLD448_AVX2_P25519_H
#define GOLD448_AVX2_P25519_H

#include "../../core/p25519/field.h"
#include "packed.h"

#define FEV_NAME(routine) gold448_fev25519_##routine
#define FEV_LIMBS 5
#define FEV_MAX_FACTOR 2
#define FEV_INPUT 2

#define LIMB_START(i) ((51 * (i) + 1) / 2)
#define LIMB_BITS(i) (26 - (i) % 2)
#define LIMB_MASK(i) ((1 << LIMB_BITS(i)) - 1)
#define LIMB_HALF(i) (1 << (LIMB_BITS(i) - 1))
#define BIAS(i) (((uint64_t)(LIMB_MASK(i) - ((i) == 0 ? 18 : 0)) << 36) + LIMB_HALF(i))
#define FEV_UNIT(i) (LIMB_HALF(i) + (1 << 17))

GOLD448_INLINE int limb_within(int32_t limb, unsigned i, unsigned slot, uint64_t magnitude)
{
    return is_within(limb, (int64_t)magnitude * FEV_UNIT(i + slot % 2 * 5));
}

#include "../lanes/fev.h"

/* For numbers too wide for `product`. */
GOLD448_INLINE vec times_18(vec a)
{
    vec sixteen = a << 4;
    HIDE_VECTOR(sixteen); /* or the compiler multiplies, in two halves */
    return sixteen + (a + a);
}

GOLD448_INLINE fev limbs_from_words(const vec words[FEV_WORDS])
{
    vec limbs[10];
    fev r;
    EACH (i, 10)
        limbs[i] = bits_of(words, LIMB_START(i), LIMB_BITS(i));
    EACH_LIMB (i)
        r.limb[i] = pack(limbs[i], limbs[i + 5]);
    return r;
}

#endif
