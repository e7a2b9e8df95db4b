/* One Montgomery ladder, four products at a time, for the prime whose headers were included before.
 * The formulas are those of core/xdh/ladder.h, in the letters of RFC 7748. */
#ifndef GOLD448_LANES_LADDER_H
#define GOLD448_LANES_LADDER_H

/* A step has eight full products, and two by constants: a24 and u. Each of those would leave three
 * lanes idle, so the kernel spreads their limbs over the lanes. Its scaling header defines:
 *
 *   scaling                what it keeps of u
 *   scaling_init(s, u)     from an fev of magnitude 1 that has u in every lane
 *   scale(a, s)            takes factors (. E . M) to (. a24*E . u*M), of magnitude 1 */

/* As `ladder` of core/xdh/ladder.h. */
GOLD448_INLINE void ladder_in_lanes(fe *x, fe *z, const fe *u, const uint32_t k[FE_WORDS])
{
    scaling by_u;
    fev state = fev_from_elements((const fe *[]){u, u, u, u}), left, right, m, w;
    fev_mul_small(&state, &state, broadcast(1));
    scaling_init(&by_u, &state);
    state = fev_mix(fev_small((vec){1, 0, 0, 1}), state, 0, 1, 6, 3); /* x2 z2 x3 z3 */

    uint32_t previous = 0;
    for (unsigned position = FE_BITS; position-- > 0;) {
        /* Bit 1 of a lane's number tells the two points apart, so flipping it swaps them. */
        const uint32_t bit = bit_at(k, position);
        const vec swap = broadcast(2 & mask_from_bit(bit ^ previous));
        previous = bit;
        w = fev_sums_and_differences(state);              /* A B C D */
        left = fev_permute(w, (vec){0, 1, 3, 2} ^ swap);  /* A B D C */
        right = fev_permute(w, (vec){0, 1, 0, 1} ^ swap); /* A B A B */
        fev_mul(&m, &left, &right);                       /* AA BB DA CB */

        /* With E = AA - BB, S = DA + CB and M = DA - CB: */
        w = fev_sums_and_differences(m);  /* . E S M */
        left = fev_mix(m, w, 0, 5, 6, 7); /* AA E S M */
        const fev scaled = scale(&left, &by_u);
        right = fev_shuffle(m, 1, 0, 3, 2);
        right = fev_mix(right, fev_add(right, scaled), 0, 5, 2, 3);            /* BB, AA + a24*E */
        right = fev_mix(fev_mix(right, left, 0, 1, 6, 3), scaled, 0, 1, 2, 7); /* then S, u*M */
        fev_mul(&state, &left, &right);
    }
    FEV_NAME(lane)(x, &state, 0);
    FEV_NAME(lane)(z, &state, 1);
}

#endif
