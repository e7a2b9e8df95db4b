/* X25519's products by a24 and by u. lanes/ladder.h has the contracts. Here vector i holds columns
 * i and i + 5 twice over: first for the two halves of the digits of M, and then for E and for M. */
#ifndef GOLD448_AVX2_P25519_SCALING_H
#define GOLD448_AVX2_P25519_SCALING_H

#include "p25519.h"

/* multiples[j] holds u times the weight of limb j, and u times that of limb j + 5. */
typedef struct {
    vec multiples[5][5];
} scaling;

static void scaling_init(scaling *s, const fev *u)
{
    for (int j = 0; j < 5; j++) {
        fev weighted; /* Zeroing it first would wake the 512-bit units in the IFMA kernel. */
        EACH_LIMB (i)
            weighted.limb[i] = (row){1, 0, 1, 0, 0, 1, 0, 1} & ((row){0} + (int)i == j);
        fev_gives(&weighted, broadcast(1));
        fev_mul(&weighted, &weighted, u);
        EACH_LIMB (i)
            s->multiples[j][i] = (vec)weighted.limb[i] >> (vec){0, 32, 0, 32};
    }
}

#define BY_LANE(property, i) ((vec){property(i), property((i) + 5), property(i), property((i) + 5)})

/* A column has ten products of less than 2^51.1, so the bounds of p25519.c hold. */
GOLD448_INLINE fev scale(const fev *a, const scaling *s)
{
    const vec a24 = broadcast(LADDER_A24);
    vec columns[5];
    fev r;
    fev_needs(a, broadcast(FEV_MAX_FACTOR));
    EACH (j, 5) {
        const vec digits = permute((vec)a->limb[j], (dwords){6, 6, 6, 6, 7, 7, 7, 7});
        EACH (i, 5)
            columns[i] = j == 0 ? product(digits, s->multiples[j][i])
                                : accumulate(columns[i], 1, digits, s->multiples[j][i]);
    }
    EACH (i, 5) {
        const vec small = product(permute((vec)a->limb[i], (dwords){2, 2, 3, 3, 2, 2, 3, 3}), a24);
        const vec halves = columns[i] + MIX(columns[i], columns[i], 2, 3, 0, 1);
        columns[i] = BY_LANE(BIAS, i) + MIX(small, halves, 0, 1, 6, 7);
    }

    EACH (i, 4)
        columns[i + 1] += columns[i] >> BY_LANE(LIMB_BITS, i);
    const vec top = columns[4] >> BY_LANE(LIMB_BITS, 4), wrapped = MIX(top, top, 1, 0, 3, 2);
    columns[0] =
        (columns[0] & BY_LANE(LIMB_MASK, 0)) + wrapped + (times_18(wrapped) & MASK(1, 0, 1, 0));
    EACH (i, 5) {
        vec limbs = (columns[i] & BY_LANE(LIMB_MASK, i)) - BY_LANE(LIMB_HALF, i);
        if (i == 1)
            limbs += columns[0] >> BY_LANE(LIMB_BITS, 0);
        r.limb[i] = (row)permute(limbs, (dwords){0, 2, 0, 2, 4, 6, 4, 6});
    }
    fev_gives(&r, broadcast(1));
    return r;
}

#endif
