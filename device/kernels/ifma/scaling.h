/* X448's products by a24 and by u. lanes/ladder.h has the contracts. */
#ifndef GOLD448_IFMA_SCALING_H
#define GOLD448_IFMA_SCALING_H

#include "four.h"

/* Lane k of multiples[t] is u times the weight of limb 2*t + k / 2 of half k % 2. */
typedef struct {
    fev multiples[3];
} scaling;

static void scaling_init(scaling *s, const fev *u)
{
    EACH (t, 3) {
        fev weights = fev_small(broadcast(0));
        weights.limb[2 * t] = (row){1, 0, 0, 1};
        if (t < 2) /* there is no limb 5 */
            weights.limb[2 * t + 1] = (row){0, 0, 0, 0, 1, 0, 0, 1};
        fev_mul(&s->multiples[t], &weights, u);
    }
}

/* Each lane multiplies up to three limbs of M, and then the lanes are summed. A column has the low
 * parts of ten products, and high parts below 2^43, so it is below 2^57. */
GOLD448_INLINE fev scale(const fev *a, const scaling *s)
{
    row low[5] = {{0}}, high[5] = {{0}}, columns[5], carries[5];
    fev r;
    fev_needs(a, broadcast(FEV_MAX_FACTOR));
    EACH (t, 3) {
        const row x = a->limb[2 * t], y = t < 2 ? a->limb[2 * t + 1] : x;
        const row digits = {x[6], x[6], x[7], x[7], y[6], y[6], y[7], y[7]};
        EACH_LIMB (i) {
            low[i] = add_product_low(low[i], digits, s->multiples[t].limb[i]);
            high[i] = add_product_high(high[i], digits, s->multiples[t].limb[i]);
        }
    }
    EACH_LIMB (i) {
        row sum = low[i] + (i == 0 ? times_phi(high[4]) << 8 : high[i - 1] << 7);
        sum += row_mix(sum, sum, 1, 0, 3, 2);
        sum += row_mix(sum, sum, 2, 3, 0, 1);
        const row small = limb_times_small(&carries[i], a->limb[i], ZERO + LADDER_A24);
        columns[i] = row_mix(small, sum, 0, 1, 6, 7);
        carries[i] = row_mix(carries[i], sum >> 45, 0, 1, 6, 7);
    }
    join(&r, columns, carries);
    fev_gives(&r, broadcast(1));
    return r;
}

#endif
