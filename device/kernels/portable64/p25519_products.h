/* The 64-bit kernel's multiplications modulo 2^255 - 19, inline for the ladder (see p25519.h).
 *
 * A product past column 4 has a factor 2^255 = 19, and joins the column five below.
 *
 * Bounds: limbs of magnitude 8 are below 2^54.01. A column is at most 77 products of two limbs, so
 * its carry is below 2^63.3. The last is only five, so 19 times its carry is below 2^63.6, and
 * what that passes on to limb 1 is far below the 2^40 that P25519_UNIT allows. */
#ifndef GOLD448_PORTABLE64_P25519_PRODUCTS_H
#define GOLD448_PORTABLE64_P25519_PRODUCTS_H

#include "column.h"
#include "p25519.h"

/* Returns a finished column's limb, and sets its carry. */
GOLD448_INLINE uint64_t p25519_split(column c, uint64_t *carry)
{
    *carry = column_low(column_carry(c, 51));
    return column_low(c) & P25519_MASK;
}

/* r = out + carry * 2^255 */
GOLD448_INLINE void p25519_wrap(p25519_element *r, uint64_t out[P25519_LIMBS], uint64_t carry)
{
    out[0] += 19 * carry;
    out[1] += out[0] >> 51;
    out[0] &= P25519_MASK;
    GOLD448_UNROLL
    for (unsigned i = 0; i < P25519_LIMBS; i++)
        r->limb[i] = out[i];
}

GOLD448_INLINE void p25519_mul(p25519_element *r, const p25519_element *a, const p25519_element *b)
{
    uint64_t wrapped[P25519_LIMBS], out[P25519_LIMBS], carry = 0;
    GOLD448_UNROLL
    for (unsigned i = 1; i < 5; i++)
        wrapped[i] = 19 * b->limb[i];
    GOLD448_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        column c = column_from(0);
        GOLD448_UNROLL
        for (unsigned j = 0; j < 5; j++)
            gather(&c, j == 0,
                   product_of(a->limb[j], j <= i ? b->limb[i - j] : wrapped[5 + i - j]));
        if (i > 0)
            column_add(&c, column_from(carry));
        out[i] = p25519_split(c, &carry);
    }
    p25519_wrap(r, out, carry);
}

/* Column i has x[j]^2 for 2*j = i, and 2*x[j] * x[k] for j < k and j + k = i (mod 5). */
GOLD448_INLINE void p25519_sqr(p25519_element *r, const p25519_element *a)
{
    const uint64_t *x = a->limb;
    uint64_t twice[P25519_LIMBS], wrapped[P25519_LIMBS], out[P25519_LIMBS], carry = 0;
    GOLD448_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        twice[i] = 2 * x[i];
        wrapped[i] = 19 * x[i];
    }
    GOLD448_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        column c = column_from(0);
        GOLD448_UNROLL
        for (unsigned j = 0; j < 5; j++) {
            const unsigned k = (5 + i - j) % 5;
            if (j <= k)
                gather(&c, j == 0, product_of(j < k ? twice[j] : x[j], j <= i ? x[k] : wrapped[k]));
        }
        if (i > 0)
            column_add(&c, column_from(carry));
        out[i] = p25519_split(c, &carry);
    }
    p25519_wrap(r, out, carry);
}

/* A limb times a word is below 2^86.1, so even 19 times its carry fits the 2^40 that P25519_UNIT
 * allows: no carry needs to travel further than the next limb. */
GOLD448_INLINE void p25519_mul_word(p25519_element *r, const p25519_element *a, uint32_t word)
{
    uint64_t carry;
    const uint64_t last = p25519_split(product_of(a->limb[4], word), &carry);
    carry *= 19;
    GOLD448_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        const uint64_t incoming = carry;
        r->limb[i] = p25519_split(product_of(a->limb[i], word), &carry) + incoming;
    }
    r->limb[4] = last + carry;
}

#endif
