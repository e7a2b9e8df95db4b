/* AVX2's products modulo p = 2^255 - 19. */
#include "../../core/config.h"

#ifdef GOLD448_P25519_AVX2

#include "p25519.h"

GOLD448_INLINE void unpack(vec limbs[10], const fev *a)
{
    EACH (i, 5) {
        limbs[i] = (vec)a->limb[i];
        limbs[i + 5] = high_limbs(a->limb[i]);
    }
}

GOLD448_INLINE void finish(fev *r, vec columns[10])
{
    EACH (i, 4) {
        columns[i + 1] += columns[i] >> LIMB_BITS(i);
        columns[i + 6] += columns[i + 5] >> LIMB_BITS(i + 5);
    }
    const vec top = columns[9] >> 25;
    columns[0] = (columns[0] & LIMB_MASK(0)) + top + times_18(top);
    columns[5] = (columns[5] & LIMB_MASK(5)) + (columns[4] >> 26);
    EACH (i, 5) {
        const row mask = pack(broadcast(LIMB_MASK(i)), broadcast(LIMB_MASK(i + 5)));
        const row half = pack(broadcast(LIMB_HALF(i)), broadcast(LIMB_HALF(i + 5)));
        r->limb[i] = (pack(columns[i], columns[i + 5]) & mask) - half;
    }
    r->limb[1] += pack(columns[0] >> 26, columns[5] >> 25);
}

void gold448_fev25519_mul(fev *r, const fev *a, const fev *b)
{
    const vec nineteen = broadcast(19);
    vec x[10], sequence[20], *const t = sequence + 10, columns[10];
    unpack(t, b);
    EACH (j, 9)
        t[j - 9] = product(t[j + 1], &nineteen);
    unpack(x, a);
    EACH (half, 2) {
        EACH (j, 10) {
            EACH (n, 5) {
                const int i = 2 * n + 1 - half;
                const vec sum = j == 0 ? broadcast(BIAS(i)) : columns[i];
                columns[i] = accumulate(sum, 1, x[j], &t[i - j]);
            }
        }
        EACH (n, 5)
            x[2 * n + 1] += x[2 * n + 1];
    }
    finish(r, columns);
}

void gold448_fev25519_mul_small(fev *r, const fev *a, const vec *factors)
{
    vec columns[10];
    unpack(columns, a);
    EACH (i, 10)
        columns[i] = BIAS(i) + product(columns[i], factors);
    finish(r, columns);
}

void gold448_fev25519_lane(fe *r, const fev *a, unsigned lane)
{
    fev_needs(a, broadcast(1));
    for (unsigned i = 0; i < FE_LIMBS; i++) {
        const unsigned even = 2 * i, odd = even + 1;
        const int64_t limb = a->limb[even % 5][2 * lane + even / 5] +
                             a->limb[odd % 5][2 * lane + odd / 5] * ((int64_t)1 << 26);
        r->limb[i] = P25519_MASK - (i == 0 ? 18 : 0) + (uint64_t)limb;
    }
    fe_gives(r, 2);
    fe_mul_word(r, r, 1);
}

#endif
