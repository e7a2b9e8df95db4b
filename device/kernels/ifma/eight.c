/* Products of eight elements at once.
 *
 * With phi = 2^224 and x = 2^45, x^5 = 2*phi. The halves' products are P0 = a0*b0, P1 = a1*b1 and
 * Pm = (a0 + a1)*(b0 + b1), ten columns each, and a*b = (P0 + P1) + (Pm - P0)*phi.
 *
 * Bounds. Limbs are below 2^49, so sums of halves are below 2^50 and, doubled for squaring, still
 * fit the multiplier's 52 bits. A product splits into 52 low bits and a high part that joins the
 * next column times 2^7. Columns i and i + 5 hold five products between them: for P0 and P1 less
 * than 5*(2^52 + 2^53) < 2^56, and for Pm less than 5*(2^52 + 2^55) < 2^57.5. So a result limb
 * loses less than 2^57, which 2^14*p makes up for, and ends below 2^61. Its carry is below 2^16,
 * and a limb receives at most two doubled carries, far less than the 2^30 that FEV_UNIT allows. */
#include "../../core/config.h"

#ifdef GOLD448_KERNEL_IFMA

#include "eight.h"

/* Column `column` of a*b, for five-limb numbers. */
GOLD448_INLINE vec product_column(const vec a[5], const vec b[5], unsigned column)
{
    vec low = ZERO, high = ZERO;
    GOLD448_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        const unsigned j = column - i, below = j - 1;
        if (j < 5)
            low = add_product_low(low, a[i], b[j]);
        if (below < 5)
            high = add_product_high(high, a[i], b[below]);
    }
    return low + (high << 7);
}

/* The same for a^2. */
GOLD448_INLINE vec square_column(const vec a[5], unsigned column)
{
    vec low = ZERO, high = ZERO;
    GOLD448_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        const unsigned j = column - i, below = j - 1;
        if (i <= j && j < 5)
            low = add_product_low(low, i == j ? a[i] : a[i] + a[i], a[j]);
        if (i <= below && below < 5)
            high = add_product_high(high, i == below ? a[i] : a[i] + a[i], a[below]);
    }
    return low + (high << 7);
}

/* r = the low 45 bits of each limb, plus the carries of the limbs below. */
GOLD448_INLINE void join(fev *r, const vec limbs[FEV_LIMBS], const vec carries[FEV_LIMBS])
{
    EACH_LIMB (i) {
        const vec wrapped = i == 0 ? carries[9] : carries[9] + carries[4]; /* phi^2 = phi + 1 */
        r->limb[i] = (limbs[i] & FEV_MASK) + (i % 5 == 0 ? wrapped + wrapped : carries[i - 1]);
    }
}

GOLD448_INLINE void multiply(fev *r, const fev *a, const fev *b, int square)
{
    const vec *a0 = a->limb, *a1 = a0 + 5, *b0 = b->limb, *b1 = b0 + 5;
    vec a_sum[5], b_sum[5], limbs[FEV_LIMBS], carries[FEV_LIMBS];
    GOLD448_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        a_sum[i] = a0[i] + a1[i];
        b_sum[i] = b0[i] + b1[i];
    }
#define COLUMN(x, y, column) (square ? square_column(x, column) : product_column(x, y, column))
    GOLD448_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        const vec plain = COLUMN(a0, b0, i), wrapped = COLUMN(a_sum, b_sum, i + 5);
        const vec low = plain + COLUMN(a1, b1, i) + 2 * (wrapped - COLUMN(a0, b0, i + 5));
        const vec high = COLUMN(a_sum, b_sum, i) - plain + 2 * (wrapped + COLUMN(a1, b1, i + 5));
        limbs[i] = low + (modulus_limb(i) << 14);
        limbs[i + 5] = high + (modulus_limb(i + 5) << 14);
    }
    EACH_LIMB (i)
        carries[i] = limbs[i] >> 45;
    join(r, limbs, carries);
}

void gold448_fev8_mul(fev *r, const fev *a, const fev *b)
{
    multiply(r, a, b, 0);
}

void gold448_fev8_sqr(fev *r, const fev *a)
{
    multiply(r, a, a, 1);
}

void gold448_fev8_mul_small(fev *r, const fev *a, const vec *factors)
{
    vec limbs[FEV_LIMBS], carries[FEV_LIMBS];
    EACH_LIMB (i)
        limbs[i] = limb_times_small(&carries[i], a->limb[i], *factors);
    join(r, limbs, carries);
}

void gold448_fev8_lane(fe *r, const fev *a, unsigned lane)
{
    uint64_t limbs[FEV_LIMBS];
    fev_needs(a, broadcast(1));
    for (unsigned i = 0; i < FEV_LIMBS; i++)
        limbs[i] = a->limb[i][lane];
    element_from_limbs(r, limbs);
}

#endif
