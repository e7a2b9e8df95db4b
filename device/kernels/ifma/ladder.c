/* One X448 ladder, four products at a time. The formulas are those of core/xdh/ladder.h. */
#include "../../core/config.h"

#ifdef GOLD448_KERNEL_IFMA

#include "../../core/xdh/x448.h"
#include "fe4.h"

/* The step's ninth product, by u, has no three others to share the lanes with. So it is spread
 * over them: element e of multiples[t] is u times the weight of limb 2*t + e / 2 of half e % 2. */
static void prepare_multiples(fe4 multiples[3], const fe *u)
{
    fe weighted[6][2];
    gold448_fe_set(&weighted[5][0], 0); /* there is no limb 5 */
    weighted[5][1] = weighted[5][0];
    for (unsigned n = 0; n < 10; n++) {
        const unsigned bit = n / 2 * 45 + n % 2 * 224;
        uint32_t weight[WORDS_448] = {0};
        fe *multiple = &weighted[n / 2][n % 2];
        weight[bit / 32] = (uint32_t)1 << bit % 32;
        fe_from_words(multiple, weight);
        fe_mul(multiple, multiple, u);
    }
    for (unsigned t = 0; t < 3; t++) {
        const fe *even = weighted[2 * t], *odd = weighted[2 * t + 1];
        multiples[t] = fe4_from_elements(&even[0], &even[1], &odd[0], &odd[1]);
    }
}

/* u times the last element of a, in every element. Both have magnitude 1, so the ten products of a
 * limb add up to less than 2^57. */
GOLD448_INLINE fe4 last_times_u(fe4 a, const fe4 multiples[3])
{
    const vec spread = {6, 6, 7, 7, OTHER(6), OTHER(6), OTHER(7), OTHER(7)};
    vec low[5] = {{0}}, high[5] = {{0}}, limbs[5];
    fe8_needs(&a, 1);
    GOLD448_UNROLL
    for (unsigned t = 0; t < 3; t++) {
        const vec digits = mix(a.limb[2 * t], a.limb[2 * t + 1], spread);
        GOLD448_UNROLL
        for (unsigned i = 0; i < 5; i++) {
            low[i] = add_product_low(low[i], digits, multiples[t].limb[i]);
            high[i] = add_product_high(high[i], digits, multiples[t].limb[i]);
        }
    }
    GOLD448_UNROLL
    for (unsigned i = 0; i < 5; i++) {
        vec sum = low[i] + (i == 0 ? times_phi(high[4]) << 8 : high[i - 1] << 7);
        sum += mix(sum, sum, ELEMENTS(1, 0, 3, 2));
        limbs[i] = sum + mix(sum, sum, ELEMENTS(2, 3, 0, 1));
    }
    return fe4_carry(limbs);
}

void gold448_ladder(fe *x, fe *z, const fe *u, const scalar *k)
{
    fe zero, one;
    fe4 multiples[3];
    gold448_fe_set(&zero, 0);
    gold448_fe_set(&one, 1);
    prepare_multiples(multiples, u);
    fe4 state = fe4_from_elements(&one, &zero, u, &one); /* x2 z2 x3 z3 */
    GOLD448_UNROLL
    for (unsigned i = 5; i < FE8_LIMBS; i++)
        state.limb[i] = (vec){0}; /* they are already, but this lets the compiler see it */

    uint32_t previous = 0;
    for (unsigned position = 448; position-- > 0;) {
        const uint32_t bit = bit_at(k->word, position), swap = mask_from_bit(bit ^ previous);
        previous = bit;
        fe4 v = fe4_sums_and_differences(state); /* A B C D */
        v = fe8_select(fe8_shuffle(v, ELEMENTS(2, 3, 0, 1)), v, broadcast_mask(swap));

        /* m = AA BB DA CB, and w = (unused) E S M, with E = AA - BB, S = DA + CB, M = DA - CB. */
        const fe4 m =
            fe4_mul(fe8_shuffle(v, ELEMENTS(0, 1, 3, 2)), fe8_shuffle(v, ELEMENTS(0, 1, 0, 1)));
        const fe4 w = fe4_sums_and_differences(m);
        const fe4 f = fe8_add(fe4_mul_word(w, LADDER_A24), fe8_shuffle(m, ELEMENTS(0, 0, 0, 0)));
        const fe4 doubling = fe8_mix(m, f, ELEMENTS(1, 5, 0, 0)); /* BB, AA + a24*E */

        state = fe4_mul(fe8_mix(w, m, ELEMENTS(4, 1, 2, 3)), /* AA E S M */
                        fe8_mix(w, doubling, ELEMENTS(4, 5, 2, 3)));
        state = fe8_mix(state, last_times_u(state, multiples), ELEMENTS(0, 1, 2, 7));
    }
    fe4_element(x, state, 0);
    fe4_element(z, state, 1);
}

#endif
