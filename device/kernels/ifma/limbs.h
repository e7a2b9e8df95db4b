/* What IFMA's two layouts share. With phi = 2^224, an element is low + high*phi, and each half has
 * five limbs in base 2^45. Five limbs are 225 bits, so a carry out of a half has the weight 2*phi.
 *
 * Magnitude m means that every limb is at most m * FEV_UNIT. Factors may have up to 15, which keeps
 * their limbs below 2^49. */
#ifndef GOLD448_IFMA_LIMBS_H
#define GOLD448_IFMA_LIMBS_H

#include "../../core/p448/field.h"
#include "../lanes/vector.h"

typedef uint64_t row __attribute__((vector_size(64)));

#define FEV_MASK (((uint64_t)1 << 45) - 1)
#define FEV_UNIT (((uint64_t)1 << 45) + ((uint64_t)1 << 30))
#define FEV_MAX_FACTOR 15
#define FEV_INPUT 1

/* -a is 4p - a. The smallest limb of 4p is just under 2 units. */
#define FEV_NEGATED 4
#define FEV_MAX_NEGATED 1

#define ZERO ((row){0})

#ifdef KERNEL_IS_EMULATED

GOLD448_INLINE row add_product_bits(row sum, row a, row b, unsigned from)
{
    const uint64_t low52 = ((uint64_t)1 << 52) - 1;
    KEEP_ROLLED
    for (unsigned i = 0; i < SLOTS; i++)
        sum[i] += (uint64_t)((unsigned __int128)(a[i] & low52) * (b[i] & low52) >> from) & low52;
    return sum;
}

#define add_product_low(sum, a, b) add_product_bits(sum, a, b, 0)
#define add_product_high(sum, a, b) add_product_bits(sum, a, b, 52)

GOLD448_INLINE row row_permute(row a, row from)
{
    row r = ZERO;
    KEEP_ROLLED
    for (unsigned i = 0; i < SLOTS; i++)
        r |= (row)(from == i) & a[i];
    return r;
}

#else

/* sum + the low or the high 52 bits of the product of the low 52 bits of a and b. A high part joins
 * the next column, times 2^7. */
#define add_product_low(sum, a, b)                                                                 \
    ((row)_mm512_madd52lo_epu64((__m512i)(sum), (__m512i)(a), (__m512i)(b)))
#define add_product_high(sum, a, b)                                                                \
    ((row)_mm512_madd52hi_epu64((__m512i)(sum), (__m512i)(a), (__m512i)(b)))

GOLD448_INLINE row row_permute(row a, row from)
{
    return (row)_mm512_permutexvar_epi64((__m512i)from, (__m512i)a);
}

#endif

/* Limb i of p, of ten. */
GOLD448_INLINE uint64_t modulus_limb(unsigned i)
{
    return i % 5 == 4 ? FEV_MASK >> 1 : FEV_MASK - (i == 5);
}

/* Limb i of ten, of the numbers in `words`. */
GOLD448_INLINE vec limb_of(const vec *words, unsigned i)
{
    return bits_of(words, i / 5 * 224 + i % 5 * 45, i % 5 == 4 ? 44 : 45);
}

GOLD448_INLINE int limb_within(uint64_t limb, unsigned i, unsigned slot, uint64_t magnitude)
{
    (void)i, (void)slot;
    return limb <= magnitude * FEV_UNIT;
}

/* One limb of a product with a factor below 2^17. It is below 2^66, so its carry is below 2^21. */
GOLD448_INLINE row limb_times_small(row *carry, row limb, row factor)
{
    const row low = add_product_low(ZERO, limb, factor);
    *carry = (low >> 45) + (add_product_high(ZERO, limb, factor) << 7);
    return low;
}

/* r = ten limbs of magnitude 1, as an element of magnitude 1. */
static inline void element_from_limbs(fe *r, const uint64_t limbs[10])
{
    for (unsigned half = 0; half < 2; half++) {
        unsigned __int128 pending = limbs[5 * half];
        for (unsigned i = 1; i < 5; i++) {
            pending += (unsigned __int128)limbs[5 * half + i] << (45 * i - 56 * (i - 1));
            r->limb[4 * half + i - 1] = (uint64_t)(i < 4 ? pending & FE_MASK : pending);
            pending >>= 56;
        }
    }
    fe_gives(r, 3); /* the top limb of a half has a little over 57 bits */
    fe_mul_word(r, r, 1);
}

#endif
