/* The 64-bit kernel's multiplications, inline for the hot loops (see fe.h).
 *
 * With phi = 2^224, phi^2 = phi + 1, and one level of Karatsuba costs no extra additions:
 *
 *     (a0 + a1*phi) * (b0 + b1*phi) = (a0*b0 + a1*b1) + ((a0 + a1)*(b0 + b1) - a0*b0) * phi
 *
 * Bounds: limbs of magnitude 8 are below 2^59.01. A finished column is a sum of at most 18
 * products of two limbs, so it is below 2^123, and it is not negative: a difference may wrap on the
 * way, but ends right. The carry out of a half is then below 2^68, and what it passes to the next
 * limb is far below the 2^40 that FE_UNIT allows. */
#ifndef GOLD448_PORTABLE64_PRODUCTS_H
#define GOLD448_PORTABLE64_PRODUCTS_H

#include "column.h"
#include "fe.h"

/* Returns a finished column's limb, and leaves its carry. */
GOLD448_INLINE uint64_t take_limb(column *c)
{
    const uint64_t limb = column_low(*c) & FE_MASK;
    *c = column_carry(*c, 56);
    return limb;
}

/* The low half's carry has weight phi, and the high half's phi^2 = phi + 1. */
GOLD448_INLINE void wrap_carries(fe *r, uint64_t out[FE_LIMBS], column low, column high)
{
    column_add(&low, high);
    out[0] += take_limb(&high);
    out[4] += take_limb(&low);
    out[1] += column_low(high) + (out[0] >> 56);
    out[5] += column_low(low) + (out[4] >> 56);
    out[0] &= FE_MASK;
    out[4] &= FE_MASK;
    GOLD448_UNROLL
    for (unsigned i = 0; i < FE_LIMBS; i++)
        r->limb[i] = out[i];
}

GOLD448_INLINE void portable64_mul(fe *r, const fe *a, const fe *b)
{
    const uint64_t *a0 = a->limb, *a1 = a0 + 4, *b0 = b->limb, *b1 = b0 + 4;
    uint64_t a_sum[4], b_sum[4], b_more[4], out[FE_LIMBS];
    GOLD448_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        a_sum[i] = a0[i] + a1[i];
        b_sum[i] = b0[i] + b1[i];
        b_more[i] = b_sum[i] + b1[i];
    }
    column low = column_from(0), high = low, shared = low;
    GOLD448_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        GOLD448_UNROLL
        for (unsigned j = 0; j < 4; j++) {
            /* A product past column 3 has a factor phi, which takes (b0, b1) to (b1, b0 + b1). */
            const unsigned k = (i - j) % 4;
            gather(&shared, j == 0, product(&a0[j], j <= i ? &b0[k] : &b1[k]));
            gather(&low, i + j == 0, product(&a1[j], j <= i ? &b1[k] : &b_sum[k]));
            gather(&high, i + j == 0, product(&a_sum[j], j <= i ? &b_sum[k] : &b_more[k]));
        }
        column_add(&low, shared);
        column_sub(&high, shared);
        out[i] = take_limb(&low);
        out[i + 4] = take_limb(&high);
    }
    wrap_carries(r, out, low, high);
}

/* Gathers column `index` of x^2: 2*x[j] * x[k] for j < k, and x[j]^2, where j + k = index. */
GOLD448_INLINE void gather_square(column *c, int first, const uint64_t x[4],
                                  const uint64_t twice[3], unsigned index)
{
    GOLD448_UNROLL
    for (unsigned j = 0; j < 4; j++) {
        const unsigned k = index - j;
        if (j <= k && k < 4)
            gather(c, first && (j == 0 || k == 3), product(j == k ? &x[j] : &twice[j], &x[k]));
    }
}

GOLD448_INLINE void portable64_sqr(fe *r, const fe *a)
{
    const uint64_t *a0 = a->limb, *a1 = a0 + 4;
    uint64_t a_sum[4], twice0[4], twice1[4], twice_sum[4], out[FE_LIMBS];
    GOLD448_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        a_sum[i] = a0[i] + a1[i];
        twice0[i] = 2 * a0[i];
        twice1[i] = 2 * a1[i];
        twice_sum[i] = 2 * a_sum[i];
    }
    column low = column_from(0), high = low, part = low;
    GOLD448_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        gather_square(&low, i == 0, a1, twice1, i);
        gather_square(&high, i == 0, a_sum, twice_sum, i);
        gather_square(&part, 1, a0, twice0, i);
        column_add(&low, part);
        column_sub(&high, part);
        if (i < 3) {
            gather_square(&high, 0, a1, twice1, i + 4);
            gather_square(&part, 1, a0, twice0, i + 4);
            column_sub(&low, part);
            gather_square(&part, 1, a_sum, twice_sum, i + 4);
            column_add(&low, part);
            column_add(&high, part);
        }
        out[i] = take_limb(&low);
        out[i + 4] = take_limb(&high);
    }
    wrap_carries(r, out, low, high);
}

/* A limb times a word is below 2^92, so even two carries fit the 2^40 that FE_UNIT allows:
 * no carry needs to travel further than the next limb. */
GOLD448_INLINE void portable64_mul_word(fe *r, const fe *a, uint32_t word)
{
    const uint64_t factor = word;
    column top = product(&a->limb[7], &factor);
    const uint64_t last = take_limb(&top), wrapped = column_low(top);
    uint64_t carry = wrapped;
    GOLD448_UNROLL
    for (unsigned i = 0; i < 7; i++) {
        column c = product(&a->limb[i], &factor);
        r->limb[i] = take_limb(&c) + carry + (i == 4 ? wrapped : 0);
        carry = column_low(c);
    }
    r->limb[7] = last + carry;
}

#endif
