/* X448's products by a24 and by u. lanes/ladder.h has the contracts. Here vector i holds columns
 * i and i + 5 twice over: first for the two halves of the digits of M, and then for E and for M. */
#ifndef GOLD448_IFMA_P448_SCALING_H
#define GOLD448_IFMA_P448_SCALING_H

#include "p448.h"

/* multiples[j] holds u times the weight of limb j, and u times that of limb j + 5. */
typedef struct {
    vec multiples[5][5];
} scaling;

static void scaling_init(scaling *s, const fev *u)
{
    for (int j = 0; j < 5; j++) {
        fev weighted = fev_small(broadcast(0));
        weighted.limb[j] = (vec){1, 1, 0, 0};
        weighted.limb[j + 5] = (vec){0, 0, 1, 1};
        fev_mul(&weighted, &weighted, u);
        EACH (i, 5)
            s->multiples[j][i] = mix(weighted.limb[i], weighted.limb[i + 5], 0, 5, 2, 7);
    }
}

/* What leaves the top of each half has the weight 2*phi, and with phi^2 = phi + 1,
 * phi * (low + high*phi) = high + (low + high)*phi. */
GOLD448_INLINE vec wrapped(vec top)
{
    return 2 * (mix(top, top, 1, 0, 3, 2) + (top & MASK(0, 1, 0, 1)));
}

/* A product's high part joins the next column, times 2^7. */
GOLD448_INLINE vec column_at(const vec low[5], const vec high[5], int i)
{
    return low[i] + ((i == 0 ? wrapped(high[4]) : high[i - 1]) << 7);
}

/* A column has the low parts of ten products, and high parts below 2^43, so it is below 2^56. */
GOLD448_INLINE fev scale(const fev *a, const scaling *s)
{
    vec low[5] = {{0}}, high[5] = {{0}}, small_low[5], small_high[5], columns[5];
    fev r;
    fev_needs(a, broadcast(FEV_MAX_FACTOR));
    EACH (j, 5) {
        const vec digits = mix(a->limb[j], a->limb[j + 5], 3, 3, 7, 7);
        const vec limbs = mix(a->limb[j], a->limb[j + 5], 1, 5, 3, 7);
        EACH (i, 5) {
            low[i] = add_product_low(low[i], digits, s->multiples[j][i]);
            high[i] = add_product_high(high[i], digits, s->multiples[j][i]);
        }
        small_low[j] = add_product_low(broadcast(0), limbs, broadcast(LADDER_A24));
        small_high[j] = add_product_high(broadcast(0), limbs, broadcast(LADDER_A24));
    }
    EACH (i, 5) {
        const vec halves = column_at(low, high, i);
        columns[i] = mix(column_at(small_low, small_high, i), halves + mix(halves, halves, 2, 3, 0, 1), 0, 1, 6, 7);
    }
    EACH (i, 5) {
        const vec limbs = (columns[i] & FEV_MASK) + (i == 0 ? wrapped(columns[4] >> 45) : columns[i - 1] >> 45);
        r.limb[i] = mix(limbs, limbs, 0, 0, 2, 2);
        r.limb[i + 5] = limbs;
    }
    fev_gives(&r, broadcast(1));
    return r;
}

#endif
