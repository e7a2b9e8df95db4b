/* Products modulo p = 2^255 - 19, by one level of Karatsuba: 75 multiplications, not 100.
 *
 * The even limbs and the odd ones are each a polynomial in x = 2^51, modulo x^5 - 19. With
 * a = a0 + a1*2^26 and b likewise:
 *
 *     a*b = (a0*b0 + 2*x*a1*b1) + ((a0 + a1)*(b0 + b1) - a0*b0 - a1*b1) * 2^26
 *
 * Bounds, for even limbs of at most E and odd ones of at most O, in absolute value:
 *
 *   - The largest operand of the multiplier is 19*(E + O), which must fit 32 bits, signed. This is
 *     what limits a factor to magnitude 2.
 *   - Sums may wrap on the way, but a finished column is that of the schoolbook. Column 0 is the
 *     largest, with (1 + 4*19)*E^2 + 5*38*O^2. That must be below the least bias.
 *   - So columns are below 2^63, and the last below 2^62. Limb 0 takes 19 times a carry below 2^37,
 *     and passes less than 2^16 to limb 1; limb 5 passes less to limb 6. FEV_UNIT allows 2^17. */
#include "../../core/config.h"

#ifdef GOLD448_P25519_AVX2

#include "p25519.h"

#define EVEN ((uint64_t)FEV_MAX_FACTOR * FEV_UNIT(0))
#define ODD ((uint64_t)FEV_MAX_FACTOR * FEV_UNIT(1))
_Static_assert(19 * (EVEN + ODD) <= INT32_MAX, "an operand would overflow");
_Static_assert(77 * EVEN * EVEN + 190 * ODD * ODD <= BIAS(1) / 2, "a column would overflow");

GOLD448_INLINE vec limb_of(const fev *a, int i)
{
    return i < 5 ? (vec)a->limb[i] : high_limbs(&a->limb[i - 5]);
}

/* r = the biased columns, carried. */
GOLD448_INLINE void carry(fev *r, vec columns[10])
{
    EACH (i, 4) {
        columns[i + 1] += columns[i] >> LIMB_BITS(i);
        columns[i + 6] += columns[i + 5] >> LIMB_BITS(i + 5);
    }
    const vec top = columns[9] >> LIMB_BITS(9);
    columns[0] = (columns[0] & LIMB_MASK(0)) + top + times_18(top);
    columns[5] = (columns[5] & LIMB_MASK(5)) + (columns[4] >> LIMB_BITS(4));
    EACH_LIMB (i) {
        const row mask = pack(broadcast(LIMB_MASK(i)), broadcast(LIMB_MASK(i + 5)));
        const row half = pack(broadcast(LIMB_HALF(i)), broadcast(LIMB_HALF(i + 5)));
        r->limb[i] = (pack(columns[i], columns[i + 5]) & mask) - half;
    }
    r->limb[1] += pack(columns[0] >> LIMB_BITS(0), columns[5] >> LIMB_BITS(5));
}

/* y += a*b (mod x^5 - 19) */
GOLD448_INLINE void add_product(vec y[5], const vec a[5], const vec b[5])
{
    vec wrapped[5];
    EACH (k, 5) {
        if (k < 4)
            wrapped[k + 1] = product(b[k + 1], broadcast(19));
        EACH (j, 5)
            y[(j + k) % 5] = accumulate(y[(j + k) % 5], 1, a[j], j + k < 5 ? b[k] : wrapped[k]);
    }
}

void gold448_fev25519_mul(fev *r, const fev *a, const fev *b)
{
    vec x[5], y[5], parts[2][5] = {{{0}}}, middle[5], columns[10];
    ALIGN_SPILLS;
    EACH (parity, 2) {
        EACH (k, 5)
            x[k] = limb_of(a, 2 * k + parity), y[k] = limb_of(b, 2 * k + parity);
        add_product(parts[parity], x, y);
    }
    EACH (k, 5) {
        const vec below = k > 0 ? parts[1][k - 1] : parts[1][4] + times_18(parts[1][4]);
        columns[2 * k] = BIAS(2 * k) + parts[0][k] + 2 * below;
        middle[k] = BIAS(2 * k + 1) - parts[0][k] - parts[1][k];
    }
    EACH (k, 5)
        x[k] += limb_of(a, 2 * k), y[k] += limb_of(b, 2 * k);
    add_product(middle, x, y);
    EACH (k, 5)
        columns[2 * k + 1] = middle[k];
    carry(r, columns);
}

void gold448_fev25519_mul_small(fev *r, const fev *a, const vec *factors)
{
    vec columns[10];
    EACH (i, 10)
        columns[i] = BIAS(i) + product(limb_of(a, i), *factors);
    carry(r, columns);
}

/* Two limbs make one of about 2^50 at most in absolute value, so adding p's leaves it positive. */
void gold448_fev25519_lane(fe *r, const fev *a, unsigned lane)
{
    fev_needs(a, broadcast(1));
    for (unsigned i = 0; i < FE_LIMBS; i++) {
        const unsigned even = 2 * i, odd = even + 1;
        r->limb[i] = P25519_MASK - (i == 0 ? 18 : 0) +
                     (uint64_t)a->limb[even % 5][2 * lane + even / 5] +
                     ((uint64_t)a->limb[odd % 5][2 * lane + odd / 5] << 26);
    }
    fe_gives(r, 2);
    fe_mul_word(r, r, 1);
}

#endif
