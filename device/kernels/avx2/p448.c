/* Products modulo p = 2^448 - 2^224 - 1, by two levels of Karatsuba: 144 multiplications, not 256.
 *
 * Let a = a0 + a1*phi and b = b0 + b1*phi, with phi = 2^224. A term past limb 7 of a half has a
 * factor phi, and phi^2 = phi + 1. So the columns are products with Toeplitz matrices over the
 * sequence g = (b0 + b1, b1, b0, b1 - b0), of eight limbs each, with b0 at index 0. If G(c) is the
 * 8 x 8 matrix of g[c + i - j]:
 *
 *     low = G(-8) (a0 + a1) - G(8) a0        high = G(-8) (a0 + a1) + G(0) a1
 *
 * Each of those splits likewise. With v = (v0, v1), and T(c) the 4 x 4 matrices:
 *
 *     G(c) v = (q - (T(c) - T(c - 4)) v1, q + (T(c + 4) - T(c)) v0), where q = T(c) (v0 + v1)
 *
 * Bounds, for limbs of at most B = FEV_MAX_FACTOR * FEV_UNIT in absolute value:
 *
 *   - An operand of the multiplier is a sum of at most four limbs, and must fit 32 bits, signed.
 *     This is what limits a factor to magnitude 3.
 *   - Sums may wrap on the way, but a finished column is that of the schoolbook. Column 8 has the
 *     most terms: 3 from the top diagonal, and 5 from each of the other seven. So BIAS, less or
 *     plus 38*B^2 and a carry, must lie in [0, 2^64).
 *   - A carry is then below 2^36. Limb 8 takes two, and so passes at most 2^9 to limb 9, which is
 *     the excess that FEV_UNIT allows. */
#include "../../core/config.h"

#ifdef GOLD448_P448_AVX2

#include "p448.h"

#define LARGEST ((uint64_t)FEV_MAX_FACTOR * FEV_UNIT)
#define LARGEST_COLUMN (38 * LARGEST * LARGEST + ((uint64_t)1 << 36))
_Static_assert(4 * LARGEST <= INT32_MAX, "an operand would overflow");
_Static_assert(LARGEST_COLUMN <= BIAS - BIAS_AT_8 && LARGEST_COLUMN <= UINT64_MAX - BIAS,
               "a column would overflow");

/* Adds the carries of a half's columns from `from` to before `to` to the next ones. The callers do
 * this as early as they can, so that the chain overlaps other products. */
GOLD448_INLINE void pass_on(vec y[8], int from, int to)
{
    EACH (i, to - from) {
        y[from + i + 1] += y[from + i] >> 28;
        IN_ORDER(y[from + i + 1]);
    }
}

/* r = the columns, after pass_on. Since 2^448 = phi + 1, the top carry goes to limbs 0 and 8. */
GOLD448_INLINE void wrap(fev *r, vec low[8], vec high[8])
{
    low[0] = (low[0] & FEV_MASK) + (high[7] >> 28);
    high[0] = (high[0] & FEV_MASK) + (high[7] >> 28) + (low[7] >> 28);
    EACH_LIMB (i)
        r->limb[i] = centred(low[i], high[i]);
    r->limb[1] += pack(low[0] >> 28, high[0] >> 28);
}

typedef enum { LOW, HIGH, BOTH } halves;

/* A limb of a0, of a1, or of a0 + a1. */
GOLD448_INLINE vec limb_of(const row *a, halves which)
{
    return which == LOW ? (vec)*a : which == HIGH ? high_limbs(a) : (vec)*a + high_limbs(a);
}

/* y += sign * T v, where T[i][j] = t[i - j]. It goes by diagonals, from the middle outwards, so
 * that each entry is needed only once. */
GOLD448_INLINE void add_toeplitz(vec y[4], int sign, const vec *t, const vec v[4])
{
    EACH (n, 7) {
        const int k = n % 2 ? (n + 1) / 2 : -n / 2;
        EACH (j, 4)
            if (0 <= j + k && j + k < 4)
                y[j + k] = accumulate(y[j + k], sign, v[j], t[k]);
    }
}

/* y += sign * G v + bias, where G[i][j] = g[i - j], and v is made of a's halves. It takes
 * d[k] = g[k] - g[k - 4], and the rows of v0 + v1. Only the shared product keeps its carries. */
GOLD448_INLINE void add_matrix(vec y[8], int sign, const vec *g, const vec *d, const fev *a,
                               const row sums[4], halves which, uint64_t bias)
{
    vec v[4], q[4];
    COMPILER_FENCE(a); /* to load its limbs again is cheaper than to spill them */
    EACH (j, 4) {
        v[j] = limb_of(&sums[j], which);
        q[j] = broadcast(bias);
    }
    add_toeplitz(q, 1, g, v);
    EACH (half, 2) {
        EACH (j, 4) {
            v[j] = limb_of(&a->limb[4 - 4 * half + j], which);
            y[4 * half + j] += sign > 0 ? q[j] : -q[j];
        }
        add_toeplitz(y + 4 * half, half ? sign : -sign, d + 4 * half, v);
        if (which != BOTH)
            pass_on(y, 3 * half, 3 + 4 * half);
    }
}

void gold448_fev_mul(fev *r, const fev *a, const fev *b)
{
    vec sequence[32], *const g = sequence + 16, low[8] = {{0}}, high[8];
    vec differences[32], *const d = differences + 16;
    row sums[4];
    EACH (j, 4)
        sums[j] = a->limb[j] + a->limb[j + 4];
    EACH (k, 8) {
        g[k] = limb_of(&b->limb[k], LOW);
        g[k - 8] = limb_of(&b->limb[k], HIGH);
        g[k + 8] = g[k - 8] - g[k];
        g[k - 16] = g[k - 8] + g[k];
    }
    EACH (k, 8) { /* the differences follow the same recurrence */
        d[k] = g[k] - g[k - 4];
        d[k - 8] = g[k - 8] - g[k - 12];
        d[k + 8] = d[k - 8] - d[k];
        d[k - 16] = d[k - 8] + d[k];
    }
    add_matrix(low, 1, g - 8, d - 8, a, sums, BOTH, BIAS);
    EACH (i, 8)
        high[i] = low[i] - (i == 0 ? BIAS_AT_8 : 0);
    add_matrix(low, -1, g + 8, d + 8, a, sums, LOW, 0);
    add_matrix(high, 1, g, d, a, sums, HIGH, 0);
    wrap(r, low, high);
}

/* Eight limbs, and twice those: a square counts x[j]*x[k] and x[k]*x[j] as one product. */
typedef struct {
    vec once[8], twice[8];
} root;

GOLD448_INLINE void load_root(root *x, const fev *a, halves which)
{
    COMPILER_FENCE(a);
    EACH (i, 8) {
        x->once[i] = limb_of(&a->limb[i], which);
        x->twice[i] = x->once[i] + x->once[i];
    }
}

/* sum + column `index` of x^2 */
GOLD448_INLINE vec add_square(vec sum, const root *x, int index)
{
    EACH (j, 8) {
        const int k = index - j;
        if (j <= k && k < 8)
            sum = accumulate(sum, 1, x->once[j], j == k ? x->once[k] : x->twice[k]);
    }
    return sum;
}

/* One level is best here: a^2 = (a0^2 + a1^2) + ((a0 + a1)^2 - a0^2)*phi, in 108 products. */
void gold448_fev_sqr(fev *r, const fev *a)
{
    vec low[8], high[8];
    root x;
    ALIGN_SPILLS;
    load_root(&x, a, BOTH);
    EACH (i, 8) {
        low[i] = add_square(broadcast(BIAS), &x, i + 8);
        high[i] = add_square(low[i] - (i == 0 ? BIAS_AT_8 : 0), &x, i);
    }
    load_root(&x, a, LOW);
    EACH (i, 8) {
        const vec plain = add_square(broadcast(0), &x, i);
        low[i] += plain - add_square(broadcast(0), &x, i + 8);
        high[i] -= plain;
        IN_ORDER(low[i]);
        IN_ORDER(high[i]);
    }
    load_root(&x, a, HIGH);
    EACH (i, 8) {
        low[i] = add_square(low[i], &x, i);
        high[i] = add_square(high[i], &x, i + 8);
        if (i > 0)
            pass_on(low, i - 1, i), pass_on(high, i - 1, i);
    }
    wrap(r, low, high);
}

void gold448_fev_mul_small(fev *r, const fev *a, const vec *factors)
{
    vec low[8], high[8];
    EACH (i, 8) {
        low[i] = BIAS + product(limb_of(&a->limb[i], LOW), *factors);
        high[i] = BIAS - (i == 0 ? BIAS_AT_8 : 0) + product(limb_of(&a->limb[i], HIGH), *factors);
    }
    pass_on(low, 0, 7), pass_on(high, 0, 7);
    wrap(r, low, high);
}

/* Two limbs make one of about 2^55 at most in absolute value, so adding p's leaves it positive. */
void gold448_fev_lane(fe *r, const fev *a, unsigned lane)
{
    fev_needs(a, broadcast(1));
    for (unsigned i = 0; i < FE_LIMBS; i++) {
        const unsigned even = 2 * i % 8, slot = 2 * lane + i / 4;
        r->limb[i] = fe_modulus_limb(i) + (uint64_t)a->limb[even][slot] +
                     ((uint64_t)a->limb[even + 1][slot] << 28);
    }
    fe_gives(r, 2);
    fe_mul_word(r, r, 1);
}

#endif
