/* One Montgomery ladder, four products at a time, for the prime whose fev was included before.
 * The formulas are those of core/xdh/ladder.h, in the letters of RFC 7748. */
#ifndef GOLD448_LANES_LADDER_H
#define GOLD448_LANES_LADDER_H

/* A step has eight full products, and two by constants: a24 and u. fev_scale takes (. E . M) to
 * (. a24*E . u*M), of magnitude 1. A kernel may have a way that leaves no lane idle. */
#ifndef FEV_HAS_SCALING
typedef fev scaling;

GOLD448_INLINE void FEV_NAME(scaling)(scaling *s, const fev *u)
{
    *s = fev_mix(fev_small(broadcast(LADDER_A24)), *u, 0, 1, 2, 7);
}

GOLD448_INLINE fev fev_scale(const fev *a, uint32_t word, const scaling *s)
{
    fev r;
    (void)word;
    fev_mul(&r, a, s);
    return r;
}
#endif

/* As `ladder` of core/xdh/ladder.h. */
GOLD448_INLINE void ladder_in_lanes(fe *x, fe *z, const fe *u, const uint32_t k[FE_WORDS])
{
    scaling by_u;
    fev state = fev_from_elements((const fe *[]){u, u, u, u}), left, right, m, w;
    fev_mul_small(&state, &state, broadcast(1));
    FEV_NAME(scaling)(&by_u, &state);
    state = fev_mix(fev_small((vec){1, 0, 0, 1}), state, 0, 1, 6, 3); /* x2 z2 x3 z3 */

    uint32_t previous = 0;
    for (unsigned position = FE_BITS; position-- > 0;) {
        /* Bit 1 of a lane's number tells the two points apart, so flipping it swaps them. */
        const uint32_t bit = bit_at(k, position);
        const dwords swap = permutation(broadcast(2)) & (int32_t)mask_from_bit(bit ^ previous) & ~1;
        previous = bit;
        w = fev_sums_and_differences(state);                           /* A B C D */
        left = fev_permute(w, permutation((vec){0, 1, 3, 2}) ^ swap);  /* A B D C */
        right = fev_permute(w, permutation((vec){0, 1, 0, 1}) ^ swap); /* A B A B */
        fev_mul(&m, &left, &right);                                    /* AA BB DA CB */

        /* With E = AA - BB, S = DA + CB and M = DA - CB: */
        w = fev_sums_and_differences(m);  /* . E S M */
        left = fev_mix(m, w, 0, 5, 6, 7); /* AA E S M */
        const fev scaled = fev_scale(&left, LADDER_A24, &by_u);
        right = fev_shuffle(m, 1, 0, 3, 2);
        right = fev_mix(right, fev_add(right, scaled), 0, 5, 2, 3);            /* BB, AA + a24*E */
        right = fev_mix(fev_mix(right, left, 0, 1, 6, 3), scaled, 0, 1, 2, 7); /* then S, u*M */
        fev_mul(&state, &left, &right);
    }
    FEV_NAME(lane)(x, &state, 0);
    FEV_NAME(lane)(z, &state, 1);
}

#endif
