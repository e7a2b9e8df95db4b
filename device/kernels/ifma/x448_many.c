/* Eight X448 ladders side by side. The formulas are those of core/xdh/ladder.h. */
#include "../../core/config.h"

#ifdef GOLD448_KERNEL_IFMA

#include "../../core/common/wipe.h"
#include "../../core/xdh/x448.h"
#include "../../host/prepared.h"
#include "fe8.h"

#define FEWEST_IN_LANES 3 /* fewer ladders are quicker one at a time */

/* u = the u of [k] (u, ...) in each lane, where k[i] holds word i of each scalar. */
static void eight_ladders(fe8 *u, const vec k[WORDS_448])
{
    fe8 x2 = fe8_small(broadcast(1)), z2 = fe8_small(broadcast(0)), x3 = *u, z3 = x2;
    vec previous = {0};
    for (unsigned position = 448; position-- > 0;) {
        const vec bit = k[position / 32] >> position % 32 & 1, other = -(bit ^ previous);
        previous = bit;
        const fe8 a = fe8_add(x2, z2), b = fe8_add(x2, fe8_negate(z2));
        const fe8 c = fe8_add(x3, z3), d = fe8_add(x3, fe8_negate(z3));
        const fe8 da = fe8_mul(d, a), cb = fe8_mul(c, b);
        const fe8 aa = fe8_sqr(fe8_select(c, a, other)), bb = fe8_sqr(fe8_select(d, b, other));
        const fe8 e = fe8_add(aa, fe8_negate(bb));
        x3 = fe8_sqr(fe8_add(da, cb));
        z3 = fe8_mul(fe8_sqr(fe8_add(da, fe8_negate(cb))), *u);
        x2 = fe8_mul(aa, bb);
        z2 = fe8_mul(e, fe8_add(aa, fe8_mul_word(e, LADDER_A24)));
    }
    /* z^(p - 2) = (z^((p - 3) / 4))^4 * z */
    gold448_fe8_inverse_sqrt(&z3, &z2);
    *u = fe8_mul(fe8_mul(fe8_sqr(fe8_sqr(z3)), z2), x2);
}

GOLD448_NOINLINE static void agree_in_lanes(int *statuses, uint8_t *shared, const uint8_t *secrets,
                                            const uint8_t *peers, unsigned count)
{
    vec k[WORDS_448] = {{0}}, rows[LANES] = {{0}};
    fe8 u;
    for (unsigned lane = 0; lane < count; lane++) {
        scalar clamped;
        gold448_scalar_clamp(&clamped, secrets + 56 * lane);
        for (unsigned i = 0; i < WORDS_448; i++)
            k[i][lane] = clamped.word[i];
        __builtin_memcpy(&rows[lane], peers + 56 * lane, 56);
    }
    gold448_fe8_from_rows(&u, rows);
    eight_ladders(&u, k);
    for (unsigned lane = 0; lane < count; lane++) {
        fe x;
        gold448_fe8_lane(&x, &u, lane);
        statuses[lane] = gold448_x448_result(shared + 56 * lane, &x);
    }
}

void gold448_x448_many(int *statuses, uint8_t *shared, const uint8_t *secrets, const uint8_t *peers,
                       size_t count)
{
    size_t i = 0;
    while (count - i >= FEWEST_IN_LANES) {
        const unsigned lanes = count - i < LANES ? (unsigned)(count - i) : LANES;
        agree_in_lanes(statuses + i, shared + 56 * i, secrets + 56 * i, peers + 56 * i, lanes);
        i += lanes;
    }
    gold448_wipe_ladder_stack();
    for (; i < count; i++)
        statuses[i] = gold448_x448(shared + 56 * i, secrets + 56 * i, peers + 56 * i);
}

#endif
