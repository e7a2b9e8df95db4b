/* Four elements modulo 2^448 - 2^224 - 1, as sixteen signed limbs in base 2^28. Row i packs limbs i
 * and i + 8. Magnitude m means that no limb exceeds m * FEV_UNIT in absolute value; p448.c derives
 * the bounds. lanes/fev.h has the contracts. */
#ifndef GOLD448_AVX2_P448_H
#define GOLD448_AVX2_P448_H

#include "../../core/p448/field.h"
#include "packed.h"

#define FEV_NAME(routine) gold448_fev_##routine
#define FEV_LIMBS 8
#define FEV_MASK ((1 << 28) - 1)
#define FEV_UNIT ((1 << 27) + (1 << 10))
#define FEV_MAX_FACTOR 3
#define FEV_INPUT 2

/* The bias of a column is 2^35 times p's limb, plus HALF. Limb 8 of p is one less than the rest. */
#define HALF (1 << 27)
#define BIAS (((uint64_t)FEV_MASK << 35) + HALF)
#define BIAS_AT_8 ((uint64_t)1 << 35)

GOLD448_INLINE int limb_within(int32_t limb, unsigned i, unsigned slot, uint64_t magnitude)
{
    (void)i, (void)slot;
    return is_within(limb, (int64_t)magnitude * FEV_UNIT);
}

#include "../lanes/fev.h"

/* The row that two biased columns leave, once their carries have been passed on. */
GOLD448_INLINE row centred(vec low, vec high)
{
    return (pack(low, high) & FEV_MASK) - HALF;
}

/* Each half has seven words of 32 bits, and the high one starts in the middle of words[3]. */
GOLD448_INLINE fev limbs_from_words(const vec words[FEV_WORDS])
{
    typedef uint32_t bits __attribute__((vector_size(sizeof(vec))));
    bits below = {0};
    fev r;
    EACH_LIMB (i) {
        bits word = {0};
        if (i < 7)
            word = (bits)pack(words[i / 2] >> i % 2 * 32, words[(i + 7) / 2] >> (i + 7) % 2 * 32);
        r.limb[i] = (row)(i == 0 ? word : word << 4 * i | below >> (32 - 4 * i)) & FEV_MASK;
        below = word;
    }
    return r;
}

/* Makes a factor, of magnitude 2, of a sum of up to 15. Each limb keeps its low 28 bits, and gains
 * less than 2^5 from the carries. Since 2^448 = 2^224 + 1, that of limb 15 goes to 0 and to 8. */
GOLD448_INLINE fev fev_to_factor(fev a)
{
    fev_needs(&a, broadcast(15));
    const vec top = (vec)(a.limb[7] >> 28);
    row carry = pack(top >> 32, top + (top >> 32));
    EACH_LIMB (i) {
        const row limbs = a.limb[i];
        a.limb[i] = (limbs & FEV_MASK) + carry;
        carry = limbs >> 28;
    }
    fev_gives(&a, broadcast(2));
    return a;
}

#endif
