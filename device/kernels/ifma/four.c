/* Products of four elements at once. A row holds numbers low + high*phi, and these multiply as
 * a*b = a.low * b + a.high * (phi*b).
 *
 * Bounds: the factors' limbs are below 2^49 and 2^50, or twice that where a square counts two
 * products as one. Columns i and i + 5 hold ten products, each adding less than 2^52 + 2^54.
 * Folding at most quadruples that, to below 2^60. So a carry is below 2^15, and a limb receives at
 * most four times that, far less than the 2^30 that FEV_UNIT allows. */
#include "../../core/config.h"

#ifdef GOLD448_KERNEL_IFMA

#include "four.h"

#define LOW_HALVES ((row){0, 0, 2, 2, 4, 4, 6, 6})

GOLD448_INLINE void carry(fev *r, const row columns[5])
{
    row carries[5];
    EACH_LIMB (i)
        carries[i] = columns[i] >> 45;
    join(r, columns, carries);
}

GOLD448_INLINE void multiply(fev *r, const fev *a, const fev *b, int square)
{
    row low[10] = {{0}}, high[10] = {{0}}, columns[5]; /* high[c] is what column c - 1 passes up */
    EACH (half, 2) {
        EACH (i, 5) {
            const row digit = row_permute(a->limb[i], LOW_HALVES + (uint64_t)half);
            EACH (j, 5) {
                if (square && j < i)
                    continue;
                const row x = square && j > i ? digit + digit : digit;
                const row y = half ? times_phi(b->limb[j]) : b->limb[j];
                low[i + j] = add_product_low(low[i + j], x, y);
                high[i + j + 1] = add_product_high(high[i + j + 1], x, y);
            }
        }
    }
    EACH (i, 5)
        columns[i] = low[i] + (high[i] << 7) + 2 * times_phi(low[i + 5] + (high[i + 5] << 7));
    carry(r, columns);
}

void gold448_fev_mul(fev *r, const fev *a, const fev *b)
{
    multiply(r, a, b, 0);
}

void gold448_fev_sqr(fev *r, const fev *a)
{
    multiply(r, a, a, 1);
}

void gold448_fev_mul_small(fev *r, const fev *a, const vec *factors)
{
    row columns[5], carries[5];
    EACH_LIMB (i)
        columns[i] = limb_times_small(&carries[i], a->limb[i], pack(*factors, *factors));
    join(r, columns, carries);
}

void gold448_fev_lane(fe *r, const fev *a, unsigned lane)
{
    uint64_t limbs[10];
    fev_needs(a, broadcast(1));
    for (unsigned i = 0; i < 10; i++)
        limbs[i] = a->limb[i % 5][2 * lane + i / 5];
    element_from_limbs(r, limbs);
}

#endif
