/* X448 ladders side by side. The formulas are those of core/xdh/ladder.h. */
#include "../../core/config.h"

#ifdef GOLD448_KERNEL_LANES

#include "../../core/common/wipe.h"
#include "../../core/xdh/x448.h"
#include "../../host/prepared.h"
#include KERNEL_P448_BATCH

/* x2 / z2 = the u of [k] (u, ...) in each lane, where k[i] holds bits 64*i and up. */
static void ladders(fev *x2, fev *z2, const fev *u, const vec k[FEV_WORDS])
{
    fev x3 = *u, z3 = fev_small(broadcast(1)), a, b, c, d;
    vec previous = {0};
    *x2 = z3;
    *z2 = fev_small(broadcast(0));
    for (unsigned position = FE_BITS; position-- > 0;) {
        const vec bit = k[position / 64] >> position % 64 & 1;
        vec other = -(bit ^ previous);
        HIDE_VECTOR(other);
        previous = bit;
        a = fev_add(*x2, *z2), b = fev_sub(*x2, *z2);
        c = fev_add(x3, z3), d = fev_sub(x3, z3);
        fev_mul(&x3, &d, &a);
        fev_mul(&z3, &c, &b);
        a = fev_select(c, a, other), b = fev_select(d, b, other);
        fev_sqr(&a, &a);
        fev_sqr(&b, &b);

        c = fev_add(x3, z3), d = fev_sub(x3, z3);
        fev_sqr(&z3, &d);
        fev_mul(x2, &a, &b);
        b = fev_sub(a, b);
        fev_mul_small(&d, &b, broadcast(LADDER_A24));
        fev_sqr(&x3, &c);
        d = fev_add(d, a);
        fev_mul(&z3, &z3, u);
        fev_mul(z2, &b, &d);
    }
}

/* x[i] /= z[i], with one inversion (Montgomery's trick). A zero would spoil the other quotients, so
 * x / 0 is first made 0 / 1. */
static void divide(fe *x, fe *z, unsigned count)
{
    fe zero, one, product;
    gold448_fe_set(&zero, 0);
    gold448_fe_set(&one, 1);
    product = one;
    for (unsigned i = 0; i < count; i++) {
        const uint32_t infinite = gold448_fe_mask_if_zero(&z[i]);
        fe_select(&x[i], &zero, &x[i], infinite);
        fe_select(&z[i], &one, &z[i], infinite);
        fe_mul(&x[i], &x[i], &product);
        fe_mul(&product, &product, &z[i]);
    }
    gold448_fe_invert(&product, &product);
    for (unsigned i = count; i-- > 0;) {
        fe_mul(&x[i], &x[i], &product);
        fe_mul(&product, &product, &z[i]);
    }
}

GOLD448_NOINLINE static void agree_in_lanes(int *statuses, uint8_t *shared, const uint8_t *secrets,
                                            const uint8_t *peers, unsigned count)
{
    vec k[FEV_WORDS] = {{0}}, words[FEV_WORDS] = {{0}};
    for (unsigned lane = 0; lane < count; lane++) {
        scalar clamped;
        gold448_scalar_clamp(&clamped, secrets + 56 * lane);
        words_set_lane(k, lane, clamped.word);
        words_set_lane(words, lane, peers + 56 * lane);
    }
    fev u = fev_from_words(words), x2, z2;
    ladders(&x2, &z2, &u, k);

    fe x[LANES], z[LANES];
    for (unsigned lane = 0; lane < count; lane++) {
        FEV_NAME(lane)(&x[lane], &x2, lane);
        FEV_NAME(lane)(&z[lane], &z2, lane);
    }
    divide(x, z, count);
    for (unsigned lane = 0; lane < count; lane++)
        statuses[lane] = gold448_x448_result(shared + 56 * lane, &x[lane]);
}

void gold448_x448_many(int *statuses, uint8_t *shared, const uint8_t *secrets, const uint8_t *peers,
                       size_t count)
{
    size_t i = 0;
    while (count - i >= KERNEL_FEWEST_LADDERS) {
        const unsigned lanes = count - i < LANES ? (unsigned)(count - i) : LANES;
        agree_in_lanes(statuses + i, shared + 56 * i, secrets + 56 * i, peers + 56 * i, lanes);
        i += lanes;
    }
    gold448_wipe_ladder_stack();
    for (; i < count; i++)
        statuses[i] = gold448_x448(shared + 56 * i, secrets + 56 * i, peers + 56 * i);
}

#endif
