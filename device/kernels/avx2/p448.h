/* Four elements modulo 2^448 - 2^224 - 1, as sixteen signed limbs in base 2^28. Row i packs limbs i
 * and i + 8. Magnitude m means that no limb exceeds m * FEV_UNIT in absolute value; p448.c derives
 * the bounds. lanes/fev.h has the contracts. */
#ifndef GOLD448_AVX2_P448_H
#define GOLD448_AVX2_P448_H

#include "../../core/p448/field.h"
#include "packed.h"

#define FEV_NAME(routine) gold448_fev_##routine
#define FEV_LIMBS 8
#define FEV_MASK ((1 << 28) - 1)
#define FEV_UNIT ((1 << 27) + (1 << 10))
#define HALF (1 << 27)
#define BIAS (((uint64_t)FEV_MASK << 35) + HALF)
#define BIAS_AT_8 ((uint64_t)1 << 35)
#define FEV_MAX_FACTOR 3
#define FEV_INPUT 2

GOLD448_INLINE int row_within(row limbs, unsigned i, vec magnitudes)
{
    (void)i;
    return limbs_within(limbs, magnitudes, FEV_UNIT, FEV_UNIT);
}

#include "../lanes/fev.h"

/* Each half has seven words of 32 bits, and the high one starts in the middle of words[3]. */
GOLD448_INLINE fev limbs_from_words(const vec words[FEV_WORDS])
{
    typedef uint32_t bits __attribute__((vector_size(sizeof(vec))));
    bits below = {0};
    fev r;
    EACH_LIMB (i) {
        bits word = {0};
        if (i < 7)
            word = (bits)pack(words[i / 2] >> i % 2 * 32, words[(i + 7) / 2] >> (i + 7) % 2 * 32);
        r.limb[i] = (row)(i == 0 ? word : word << 4 * i | below >> (32 - 4 * i)) & FEV_MASK;
        below = word;
    }
    return r;
}

/* Makes a factor, of magnitude 2, of a sum of up to 15. Each limb keeps its low 28 bits, and gains
 * less than 2^5 from the carries. Since 2^448 = 2^224 + 1, that of limb 15 goes to 0 and to 8. */
GOLD448_INLINE fev fev_to_factor(fev a)
{
    fev_needs(&a, broadcast(15));
    const vec top = (vec)(a.limb[7] >> 28);
    row carry = pack(top >> 32, top + (top >> 32));
    EACH_LIMB (i) {
        const row limbs = a.limb[i];
        a.limb[i] = (limbs & FEV_MASK) + carry;
        carry = limbs >> 28;
    }
    fev_gives(&a, broadcast(2));
    return a;
}

#define FEV_HAS_SCALING

typedef struct {
    vec multiples[16][4];
} scaling;

void gold448_fev_scaling(scaling *s, const fev *u);

GOLD448_INLINE void carry_across(vec z[4])
{
    EACH (j, 3)
        z[j + 1] += z[j] >> 28;
    const vec top = z[3] >> 28;
    z[0] = (z[0] & FEV_MASK) + mix(top, top, 3, 2, 0, 1) + mix(top, (vec){0}, 4, 3, 4, 4);
}

GOLD448_INLINE fev fev_scale(const fev *a, uint32_t word, const scaling *s)
{
    const vec factor = broadcast(word);
    vec second[4], fourth[4];
    fev r;
    fev_needs(a, broadcast(FEV_MAX_FACTOR));
    EACH (j, 4) {
        const vec limbs =
            mix((vec)a->limb[j], (vec)a->limb[j + 4], 1, 1, 5, 5) >> (vec){0, 32, 0, 32};
        fourth[j] = BIAS - (vec){0, j == 0 ? BIAS_AT_8 : 0};
        second[j] = accumulate(fourth[j], 1, limbs, &factor);
    }
    carry_across(second);
    COMPILER_FENCE(a);
    EACH (n, 16) {
        const vec digit = (vec)((row){0} + a->limb[n / 2][6 + n % 2]);
        EACH (j, 4)
            fourth[j] = accumulate(fourth[j], 1, digit, &s->multiples[n / 2 + n % 2 * 8][j]);
    }
    carry_across(fourth);
    EACH (j, 4) {
        row both = (pack(fourth[j], second[j]) & FEV_MASK) - HALF;
        if (j == 1)
            both += pack(fourth[0] >> 28, second[0] >> 28);
        r.limb[j] = (row)permute((vec)both, (dwords){1, 3, 1, 3, 0, 2, 0, 2});
        r.limb[j + 4] = (row)permute((vec)both, (dwords){5, 7, 5, 7, 4, 6, 4, 6});
    }
    fev_gives(&r, broadcast(1));
    return r;
}

#endif
