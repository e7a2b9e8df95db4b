/* The portable 64-bit kernel.
 *
 * With phi = 2^224, phi^2 = phi + 1, and one level of Karatsuba costs no extra additions:
 *
 *     (a0 + a1 phi)(b0 + b1 phi) = (a0 b0 + a1 b1) + ((a0 + a1)(b0 + b1) - a0 b0) phi
 *
 * Bounds: limbs of magnitude 8 are below 2^59.01. A finished column is a sum of at most 18
 * products of two limbs, so it is below 2^123, and it is not negative: a difference may wrap on the
 * way, but ends right. The carry out of a half is then below 2^68, and what it passes to the next
 * limb is far below the 2^40 that FE_UNIT allows. */
#include "../../core/field.h"

#ifdef GOLD448_KERNEL_C64

__extension__ typedef unsigned __int128 wide;

#define PRODUCT(x, y) ((wide)(x) * (y))

/* Stores column i of both halves, and leaves their carries. */
GOLD448_INLINE void emit(uint64_t out[FE_LIMBS], unsigned i, wide *low, wide *high)
{
    out[i] = (uint64_t)*low & FE_MASK;
    out[i + 4] = (uint64_t)*high & FE_MASK;
    *low >>= 56;
    *high >>= 56;
}

/* The low half's carry has weight phi, and the high half's phi^2 = phi + 1. */
GOLD448_INLINE void wrap_carries(fe *r, uint64_t out[FE_LIMBS], wide low, wide high)
{
    const wide middle = low + high + out[4], bottom = high + out[0];
    out[0] = (uint64_t)bottom & FE_MASK;
    out[1] += (uint64_t)(bottom >> 56);
    out[4] = (uint64_t)middle & FE_MASK;
    out[5] += (uint64_t)(middle >> 56);
    GOLD448_UNROLL
    for (unsigned i = 0; i < FE_LIMBS; i++)
        r->limb[i] = out[i];
}

void gold448_fe_mul(fe *r, const fe *a, const fe *b)
{
    const uint64_t *a0 = a->limb, *a1 = a0 + 4, *b0 = b->limb, *b1 = b0 + 4;
    uint64_t a_sum[4], b_sum[4], b_more[4], out[FE_LIMBS];
    GOLD448_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        a_sum[i] = a0[i] + a1[i];
        b_sum[i] = b0[i] + b1[i];
        b_more[i] = b_sum[i] + b1[i];
    }
    wide low = 0, high = 0;
    GOLD448_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        wide shared = 0;
        GOLD448_UNROLL
        for (unsigned j = 0; j < 4; j++) {
            /* A product past column 3 has a factor phi, which takes (b0, b1) to (b1, b0 + b1). */
            const unsigned k = (i - j) % 4;
            shared += PRODUCT(a0[j], j <= i ? b0[k] : b1[k]);
            low += PRODUCT(a1[j], j <= i ? b1[k] : b_sum[k]);
            high += PRODUCT(a_sum[j], j <= i ? b_sum[k] : b_more[k]);
        }
        low += shared;
        high -= shared;
        emit(out, i, &low, &high);
    }
    wrap_carries(r, out, low, high);
}

/* Column `column` of the square of a four-limb number. */
GOLD448_INLINE wide square_column(const uint64_t x[4], unsigned column)
{
    wide sum = 0;
    GOLD448_UNROLL
    for (unsigned j = 0; j < 4; j++) {
        const unsigned k = column - j;
        if (j <= k && k < 4)
            sum += PRODUCT(j == k ? x[j] : 2 * x[j], x[k]);
    }
    return sum;
}

void gold448_fe_sqr(fe *r, const fe *a)
{
    const uint64_t *a0 = a->limb, *a1 = a0 + 4;
    uint64_t a_sum[4], out[FE_LIMBS];
    GOLD448_UNROLL
    for (unsigned i = 0; i < 4; i++)
        a_sum[i] = a0[i] + a1[i];
    wide low = 0, high = 0;
    GOLD448_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        const wide plain = square_column(a0, i), wrapped = square_column(a_sum, i + 4);
        low += plain + wrapped + square_column(a1, i) - square_column(a0, i + 4);
        high += wrapped - plain + square_column(a_sum, i) + square_column(a1, i + 4);
        emit(out, i, &low, &high);
    }
    wrap_carries(r, out, low, high);
}

void gold448_fe_sqr_times(fe *r, const fe *a, unsigned times)
{
    for (; times > 0; times--, a = r)
        gold448_fe_sqr(r, a);
}

void gold448_fe_mul_word(fe *r, const fe *a, uint32_t word)
{
    uint64_t out[FE_LIMBS];
    wide low = 0, high = 0;
    GOLD448_UNROLL
    for (unsigned i = 0; i < 4; i++) {
        low += PRODUCT(a->limb[i], word);
        high += PRODUCT(a->limb[i + 4], word);
        emit(out, i, &low, &high);
    }
    wrap_carries(r, out, low, high);
}

void gold448_fe_from_words(fe *r, const uint32_t words[WORDS_448])
{
    GOLD448_UNROLL
    for (unsigned i = 0; i < FE_LIMBS; i++) {
        const unsigned first = 56 * i / 32, shift = 56 * i % 32;
        uint64_t limb = (words[first] | (uint64_t)words[first + 1] << 32) >> shift;
        if (shift > 8)
            limb |= (uint64_t)words[first + 2] << (64 - shift);
        r->limb[i] = limb & FE_MASK;
    }
}

/* r = a + excess * (2^224 + 1) in limbs below 2^56. Returns the carry out of bit 448. */
static uint64_t carry_through(uint64_t r[FE_LIMBS], const uint64_t a[FE_LIMBS], uint64_t excess)
{
    uint64_t carry = 0;
    GOLD448_UNROLL
    for (unsigned i = 0; i < FE_LIMBS; i++) {
        carry += a[i] + (i % 4 == 0 ? excess : 0);
        r[i] = carry & FE_MASK;
        carry >>= 56;
    }
    return carry;
}

void gold448_fe_to_words(uint32_t words[WORDS_448], const fe *a)
{
    /* One fold leaves less than 2p. That is p or more exactly if adding 2^448 - p = 2^224 + 1
     * reaches 2^448, and then dropping the 2^448 has subtracted p. */
    uint64_t folded[FE_LIMBS], limbs[FE_LIMBS];
    uint64_t too_large = carry_through(folded, limbs, carry_through(limbs, a->limb, 0));
    too_large += carry_through(limbs, folded, 1);
    carry_through(limbs, folded, too_large);
    GOLD448_UNROLL
    for (unsigned i = 0; i < WORDS_448; i++) {
        const unsigned first = 32 * i / 56, shift = 32 * i % 56;
        uint64_t bits = limbs[first] >> shift;
        if (shift > 24)
            bits |= limbs[first + 1] << (56 - shift);
        words[i] = (uint32_t)bits;
    }
}

#endif
