/* Four or eight elements modulo 2^448 - 2^224 - 1. lanes/fev.h has the contracts.
 *
 * An element is low + high * 2^224, and each half has five limbs in base 2^45. Five limbs are 225
 * bits, so a carry out of a half has the weight 2 * 2^224.
 *
 * Magnitude m means that every limb is at most m * FEV_UNIT. Factors may have up to 15, which keeps
 * their limbs below 2^49; products.h argues the rest. */
#ifndef GOLD448_IFMA_P448_H
#define GOLD448_IFMA_P448_H

#include "../../core/p448/field.h"
#include "../lanes/vector.h"

typedef vec row;

#if LANES == 4
#define FEV_NAME(routine) gold448_fev_##routine
#else
#define FEV_NAME(routine) gold448_fev8_##routine
#endif

#define FEV_LIMBS 10
#define FEV_MASK (((uint64_t)1 << 45) - 1)
#define FEV_UNIT (((uint64_t)1 << 45) + ((uint64_t)1 << 30))
#define FEV_MAX_FACTOR 15
#define FEV_INPUT 1
#define FEV_NEGATED 4
#define FEV_MAX_NEGATED 1

/* sum + the low or the high 52 bits of the product of the low 52 bits of a and b. */
#ifdef KERNEL_IS_EMULATED
GOLD448_INLINE vec add_product_bits(vec sum, vec a, vec b, unsigned from)
{
    const uint64_t low52 = ((uint64_t)1 << 52) - 1;
#pragma GCC unroll 1
    for (unsigned i = 0; i < LANES; i++)
        sum[i] += (uint64_t)((unsigned __int128)(a[i] & low52) * (b[i] & low52) >> from) & low52;
    return sum;
}
#define add_product_low(sum, a, b) add_product_bits(sum, a, b, 0)
#define add_product_high(sum, a, b) add_product_bits(sum, a, b, 52)
#else
#if LANES == 4
#define MADD52(part, ...) _mm256_madd52##part##_epu64(__VA_ARGS__)
typedef __m256i operand;
#else
#define MADD52(part, ...) _mm512_madd52##part##_epu64(__VA_ARGS__)
typedef __m512i operand;
#endif
#define add_product_low(sum, a, b) ((vec)MADD52(lo, (operand)(sum), (operand)(a), (operand)(b)))
#define add_product_high(sum, a, b) ((vec)MADD52(hi, (operand)(sum), (operand)(a), (operand)(b)))
#endif

GOLD448_INLINE uint64_t modulus_limb(unsigned i)
{
    return i % 5 == 4 ? FEV_MASK >> 1 : FEV_MASK - (i == 5);
}

GOLD448_INLINE int row_within(row limbs, unsigned i, vec magnitudes)
{
    (void)i;
    for (unsigned lane = 0; lane < LANES; lane++)
        if (limbs[lane] > magnitudes[lane] * FEV_UNIT)
            return 0;
    return 1;
}

/* -a is 4p - a. The smallest limb of 4p is just under 2 units. */
GOLD448_INLINE row row_negate_where(row limbs, unsigned i, vec mask)
{
    return choose(4 * modulus_limb(i) - limbs, limbs, mask);
}

#include "../lanes/fev.h"

GOLD448_INLINE fev limbs_from_words(const vec words[FEV_WORDS])
{
    fev r;
    EACH_LIMB (i)
        r.limb[i] = bits_of(words, i / 5 * 224 + i % 5 * 45, i % 5 == 4 ? 44 : 45);
    return r;
}

/* No sum in the formulas is too large for a factor. */
GOLD448_INLINE fev fev_to_factor(fev a)
{
    return a;
}

#endif
