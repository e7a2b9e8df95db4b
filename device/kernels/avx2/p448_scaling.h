/* X448's products by a24 and by u. lanes/ladder.h has the contracts, and p448.c the method and the
 * bounds. Here one element fills four vectors: lane k of columns[half][parity] is column
 * 8*half + 2*k + parity. So the second level of Karatsuba splits even limbs from odd ones. */
#ifndef GOLD448_AVX2_P448_SCALING_H
#define GOLD448_AVX2_P448_SCALING_H

#include "p448.h"

/* Each level has three products: one that two results share, and one for each of them. */
enum { FIRST, SECOND, SHARED };

typedef struct {
    vec factors[4][3][3]; /* by pair of rows, by half, and by parity */
} scaling;

static void scaling_init(scaling *s, const fev *u)
{
    int32_t sequence[32], *const g = sequence + 16;
    EACH (k, 8) {
        g[k] = u->limb[k][0];
        g[k - 8] = u->limb[k][1];
        g[k + 8] = g[k - 8] - g[k];
        g[k - 16] = g[k - 8] + g[k];
    }
    for (int half = 0; half < 3; half++) {
        const int sign = half == FIRST ? -1 : 1;
        for (int pair = 0; pair < 4; pair++) {
            vec *factors = s->factors[pair][half];
            for (int k = 0; k < LANES; k++) {
                const int32_t *t = g + 8 - 8 * half + 2 * (k - pair);
                factors[FIRST][k] = sign * (t[-1] - t[0]);
                factors[SECOND][k] = sign * (t[1] - t[0]);
                factors[SHARED][k] = sign * t[0];
            }
        }
    }
}

/* One slot of a row, as a factor in every lane. */
GOLD448_INLINE vec everywhere(const row *a, int slot)
{
    vec r = (vec)((row){0} + (*a)[slot]);
    HIDE_VECTOR(r);
    return r;
}

/* Carries biased columns. Lane k of rows[parity] becomes the limbs of row 2*k + parity. */
GOLD448_INLINE void carry_across(vec rows[2], vec columns[2][2])
{
    vec odd[2], up[2];
    EACH (half, 2) {
        odd[half] = columns[half][1] + (columns[half][0] >> 28);
        up[half] = MIX(odd[half] >> 28, (vec){0}, 3, 0, 1, 2);
    }
    const vec low = (columns[0][0] & FEV_MASK) + MIX(up[0], up[1], 4, 1, 2, 3);
    const vec high = (columns[1][0] & FEV_MASK) + up[1] + (up[0] & MASK(1, 0, 0, 0));
    rows[0] = (vec)centred(low, high);
    rows[1] = (vec)(centred(odd[0], odd[1]) + pack(low >> 28, high >> 28));
}

GOLD448_INLINE void times_a24(vec rows[2], const fev *a, int lane)
{
    const vec a24 = broadcast(LADDER_A24);
    vec columns[2][2];
    EACH (parity, 2) {
        vec limbs = {0};
        EACH (k, LANES)
            limbs[k] = ((vec)a->limb[2 * k + parity])[lane];
        columns[0][parity] = BIAS + product(limbs, a24);
        columns[1][parity] = BIAS - (vec){parity ? 0 : BIAS_AT_8} + product(limbs >> 32, a24);
    }
    carry_across(rows, columns);
}

GOLD448_INLINE void times_u(vec rows[2], const fev *a, int lane, const scaling *s)
{
    vec sums[3][3], columns[2][2];
    EACH (pair, 4) {
        vec digits[3][3]; /* the even results take the odd limbs, and the odd ones the even */
        EACH (parity, 2) {
            EACH (half, 2)
                digits[half][parity] = everywhere(&a->limb[2 * pair + 1 - parity], 2 * lane + half);
            digits[SHARED][parity] = digits[FIRST][parity] + digits[SECOND][parity];
        }
        EACH (half, 3) {
            digits[half][SHARED] = digits[half][FIRST] + digits[half][SECOND];
            EACH (parity, 3) {
                const vec factor = s->factors[pair][half][parity];
                sums[half][parity] =
                    pair == 0 ? product(digits[half][parity], factor)
                              : accumulate(sums[half][parity], 1, digits[half][parity], factor);
            }
        }
    }
    EACH (half, 2) {
        const vec shared = BIAS + sums[SHARED][SHARED] + sums[half][SHARED];
        EACH (parity, 2)
            columns[half][parity] = shared + sums[SHARED][parity] + sums[half][parity];
    }
    columns[1][0] -= (vec){BIAS_AT_8};
    carry_across(rows, columns);
}

GOLD448_INLINE fev scale(const fev *a, const scaling *s)
{
    vec second[2], fourth[2];
    fev r;
    fev_needs(a, broadcast(FEV_MAX_FACTOR));
    COMPILER_FENCE(a); /* from memory, a broadcast is only a load */
    times_u(fourth, a, 3, s);
    times_a24(second, a, 1);
    COMPILER_FENCE(second);
    COMPILER_FENCE(fourth);
    EACH_LIMB (i) {
        vec x = broadcast(second[i % 2][i / 2]), y = broadcast(fourth[i % 2][i / 2]);
        HIDE_VECTOR(x);
        HIDE_VECTOR(y);
        r.limb[i] = (row)MIX(x, y, 0, 1, 6, 7);
    }
    fev_gives(&r, broadcast(1));
    return r;
}

#endif
