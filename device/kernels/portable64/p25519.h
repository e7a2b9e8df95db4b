/* Elements modulo p = 2^255 - 19 as five limbs in base 2^51.
 *
 * Magnitude m means that every limb is at most m * P25519_UNIT. */
#ifndef GOLD448_PORTABLE64_P25519_H
#define GOLD448_PORTABLE64_P25519_H

#include <stdint.h>

#include "../../core/common/compiler.h"

#define GOLD448_P25519_PORTABLE64 1 /* brings in p25519.c */

#define P25519_LIMBS 5
#define P25519_RADIX_BITS 51
#define P25519_UNIT_BITS 255
#define P25519_MAX_MAGNITUDE 8
#define P25519_MAX_SUBTRAHEND 3
#define P25519_SUB_GROWTH 4
#define P25519_MASK (((uint64_t)1 << 51) - 1)
#define P25519_UNIT (((uint64_t)1 << 51) + ((uint64_t)1 << 40))

typedef uint64_t p25519_limb;

typedef struct {
    p25519_limb limb[P25519_LIMBS];
#ifdef GOLD448_CHECK_BOUNDS
    unsigned magnitude;
#endif
} p25519_element;

#ifdef GOLD448_CHECK_BOUNDS
static inline int p25519_within(const p25519_element *a, unsigned magnitude)
{
    for (unsigned i = 0; i < P25519_LIMBS; i++)
        if (a->limb[i] > magnitude * P25519_UNIT)
            return 0;
    return 1;
}
#endif

GOLD448_INLINE void gold448_p25519_add(p25519_element *r, const p25519_element *a,
                                       const p25519_element *b)
{
    GOLD448_UNROLL
    for (unsigned i = 0; i < P25519_LIMBS; i++)
        r->limb[i] = a->limb[i] + b->limb[i];
}

/* r = a + 4p - b. Each limb of 4p exceeds 3 * P25519_UNIT, so none goes negative. */
GOLD448_INLINE void gold448_p25519_sub(p25519_element *r, const p25519_element *a,
                                       const p25519_element *b)
{
    GOLD448_UNROLL
    for (unsigned i = 0; i < P25519_LIMBS; i++)
        r->limb[i] = a->limb[i] + 4 * (i == 0 ? P25519_MASK - 18 : P25519_MASK) - b->limb[i];
}

/* The ladder gets the products inline. Unoptimised builds keep the calls, because there each copy
 * would take stack of its own. */
#if defined(P25519_INLINE_PRODUCTS) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#include "p25519_products.h"
#define gold448_p25519_mul p25519_mul
#define gold448_p25519_sqr p25519_sqr
#define gold448_p25519_mul_word p25519_mul_word
#endif

#endif
