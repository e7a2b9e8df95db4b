/* AVX2's products modulo p = 2^448 - 2^224 - 1. */
#include "../../core/config.h"

#ifdef GOLD448_P448_AVX2

#include "p448.h"

/* Carries columns `from` to `to` of each half into the next. */
GOLD448_INLINE void carry(vec low[8], vec high[8], int from, int to)
{
    GOLD448_UNROLL
    for (int i = from; i < to; i++) {
        low[i + 1] += low[i] >> 28;
        high[i + 1] += high[i] >> 28;
    }
}

GOLD448_INLINE void finish(fev *r, vec low[8], vec high[8])
{
    const vec wrapped = high[7] >> 28;
    low[0] = (low[0] & FEV_MASK) + wrapped;
    high[0] = (high[0] & FEV_MASK) + wrapped + (low[7] >> 28);
    r->limb[0] = centred(low[0], high[0]);
    r->limb[1] = centred(low[1], high[1]) + pack(low[0] >> 28, high[0] >> 28);
    GOLD448_UNROLL
    for (int i = 2; i < 8; i++)
        r->limb[i] = centred(low[i], high[i]);
}

/* y += sign * T v, for the 4 x 4 matrix with T[i][j] = t[i - j]. */
GOLD448_INLINE void toeplitz(vec y[4], int sign, const vec *t, const vec v[4])
{
    EACH (j, 4)
        EACH (i, 4)
            y[i] = accumulate(y[i], sign, v[j], &t[i - j]);
}

void gold448_fev_mul(fev *r, const fev *a, const fev *b)
{
    vec sequence[32], differences[32], *const g = sequence + 16, *const d = differences + 16;
    vec v[4], w[4], both[4], low[8], high[8];
    EACH (k, 8) {
        g[k] = (vec)b->limb[k];
        g[k - 8] = high_limbs(b->limb[k]);
        g[k + 8] = g[k - 8] - g[k];
        g[k - 16] = g[k - 8] + g[k];
    }
    EACH (k, 27)
        d[k - 11] = g[k - 11] - g[k - 15];

    EACH (j, 4) {
        const row sum = a->limb[j] + a->limb[j + 4];
        v[j] = (vec)sum;
        w[j] = high_limbs(sum);
        both[j] = v[j] + w[j];
        low[j] = broadcast(BIAS);
    }
    toeplitz(low, 1, g - 8, both);
    EACH (i, 4)
        high[i] = low[i];
    toeplitz(low, -1, g + 8, v);
    toeplitz(high, 1, g, w);
    EACH (i, 4)
        low[i + 4] = low[i], high[i + 4] = high[i];
    high[0] -= BIAS_AT_8;

    EACH (half, 2) {
        const int from = 4 * half, sign = half ? 1 : -1;
        vec shared[4] = {{0}};
        EACH (j, 4) {
            v[j] = (vec)a->limb[4 - from + j];
            w[j] = high_limbs(a->limb[4 - from + j]);
            both[j] = v[j] + w[j];
        }
        EACH (i, 4)
            shared[i] = product(both[0], &d[from - 8 + i]);
        EACH (j, 3)
            EACH (i, 4)
                shared[i] = accumulate(shared[i], 1, both[j + 1], &d[from - 9 + i - j]);
        EACH (i, 4) {
            low[from + i] += sign > 0 ? shared[i] : -shared[i];
            high[from + i] += sign > 0 ? shared[i] : -shared[i];
        }
        toeplitz(low + from, -sign, d + from + 8, v);
        toeplitz(high + from, sign, d + from, w);
        carry(low, high, half ? 3 : 0, from + 3);
    }
    finish(r, low, high);
}

/* sum + sign * column `index` of x^2. */
GOLD448_INLINE vec add_square(vec sum, int first, const vec x[8], const vec twice[8], int index)
{
    EACH (j, 8) {
        const int k = index - j;
        if (j <= k && k < 8) {
            const vec *other = j == k ? &twice[k + 8] : &twice[k];
            sum = first ? product(x[j], other) : accumulate(sum, 1, x[j], other);
            first = 0;
        }
    }
    return sum;
}

void gold448_fev_sqr(fev *r, const fev *a)
{
    vec x[8], twice[16], low[8], high[8];
    const vec zero = {0};
    EACH (i, 8)
        twice[i + 8] = x[i] = (vec)a->limb[i], twice[i] = x[i] + x[i];
    EACH (i, 8) {
        const vec plain = add_square(zero, 1, x, twice, i);
        low[i] = BIAS + plain;
        high[i] = BIAS - (i == 0 ? BIAS_AT_8 : 0) - plain;
        if (i < 7)
            low[i] -= add_square(zero, 1, x, twice, i + 8);
    }
    EACH (i, 8)
        twice[i + 8] = x[i] = high_limbs(a->limb[i]), twice[i] = x[i] + x[i];
    EACH (i, 8) {
        low[i] = add_square(low[i], 0, x, twice, i);
        high[i] = add_square(high[i], 0, x, twice, i + 8);
    }
    EACH (i, 8)
        twice[i + 8] = x[i] += (vec)a->limb[i], twice[i] = x[i] + x[i];
    EACH (i, 8) {
        if (i < 7) {
            const vec wrapped = add_square(zero, 1, x, twice, i + 8);
            low[i] += wrapped;
            high[i] += wrapped;
        }
        high[i] = add_square(high[i], 0, x, twice, i);
        if (i > 0)
            carry(low, high, i - 1, i);
    }
    finish(r, low, high);
}

void gold448_fev_mul_small(fev *r, const fev *a, const vec *factors)
{
    vec low[8], high[8];
    EACH (i, 8) {
        low[i] = BIAS + product((vec)a->limb[i], factors);
        high[i] = BIAS - (i == 0 ? BIAS_AT_8 : 0) + product(high_limbs(a->limb[i]), factors);
    }
    carry(low, high, 0, 7);
    finish(r, low, high);
}

void gold448_fev_lane(fe *r, const fev *a, unsigned lane)
{
    fev_needs(a, broadcast(1));
    for (unsigned i = 0; i < FE_LIMBS; i++) {
        const unsigned at = 2 * lane + i / 4;
        const int64_t limb =
            a->limb[2 * i % 8][at] + a->limb[2 * i % 8 + 1][at] * ((int64_t)1 << 28);
        r->limb[i] = fe_modulus_limb(i) + (uint64_t)limb;
    }
    fe_gives(r, 2);
    fe_mul_word(r, r, 1);
}

#endif
