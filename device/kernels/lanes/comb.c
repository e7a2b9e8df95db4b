/* The signed combs of core/edwards/comb.c, with a spacing of four. Lane i sums what the combs give
 * at shift i, so the lanes read the same row, and no doubling is needed until they are joined. */
#include "../../core/config.h"

#ifdef GOLD448_KERNEL_LANES

#include "../../core/edwards/comb.h"
#include "comb_table.h"
#include "point.h"

#define COMB_BITS (LANE_COMB_TEETH * LANES)
#define PRODUCTS_IN_ADD 7
#define CACHE_LINE 64

_Static_assert((LANE_COMBS - 1) * COMB_BITS / 32 < WORDS_448, "each lookup reads two words");

/* One to a lane. */
typedef struct {
    fev x, y, z, t;
} points;

typedef struct {
    fev sum, difference, product;
} entries;

/* Reads the whole row. The low two bits of an index choose within each group of four entries, and
 * the others make the mask that keeps one group. */
GOLD448_INLINE void scan(vec chosen[3][FEV_WORDS], const lane_comb_row *from, vec index)
{
    const dwords within = (dwords)(index << 1 | index << 33) | (dwords){0, 1, 0, 1, 0, 1, 0, 1};
    vec masks[LANE_COMB_GROUPS];
    EACH (group, LANE_COMB_GROUPS) {
        masks[group] = (vec)(index >> 2 == broadcast(group));
        HIDE_VECTOR(masks[group]);
    }
    for (unsigned coordinate = 0; coordinate < 3; coordinate++) {
        KEEP_ROLLED
        for (unsigned i = 0; i < FEV_WORDS; i++) {
            vec word = {0};
            EACH (group, LANE_COMB_GROUPS)
                word |= masks[group] & permute((*from)[coordinate][i][group], within);
            chosen[coordinate][i] = word;
        }
    }
}

GOLD448_NOINLINE static void lookup(entries *r, const recoded m, unsigned comb)
{
    const unsigned first = comb * COMB_BITS;
    const uint64_t bits = (m[first / 32] | (uint64_t)m[first / 32 + 1] << 32) >> first % 32;
    const vec shifted = broadcast(bits) >> (vec){0, 1, 2, 3};
    vec teeth = {0}, chosen[3][FEV_WORDS];
    EACH (tooth, LANE_COMB_TEETH)
        teeth |= shifted >> (LANES - 1) * tooth & 1 << tooth;

    /* If the top tooth is negative, the sum is minus that of the complemented teeth. */
    vec negate = (teeth >> (LANE_COMB_TEETH - 1)) - 1;
    HIDE_VECTOR(negate);
    scan(chosen, &gold448_lane_comb_table[comb], (teeth ^ negate) & (4 * LANE_COMB_GROUPS - 1));
    EACH (i, FEV_WORDS) {
        const vec change = negate & (chosen[0][i] ^ chosen[1][i]);
        chosen[0][i] ^= change;
        chosen[1][i] ^= change;
    }
    r->sum = fev_from_words(chosen[0]);
    r->difference = fev_from_words(chosen[1]);
    r->product = fev_negate_where(fev_from_words(chosen[2]), negate);
}

/* An entry holds (y + x) / 2 and (y - x) / 2. */
static void start(points *p, const entries *q)
{
    p->x = fev_to_factor(fev_sub(q->sum, q->difference));
    p->y = fev_to_factor(fev_add(q->sum, q->difference));
    fev_mul_small(&p->x, &p->x, broadcast(1));
    fev_mul_small(&p->y, &p->y, broadcast(1));
    p->z = fev_small(broadcast(1));
    fev_mul(&p->t, &p->x, &p->y);
}

/* r = a*b. Meanwhile a part of the next row comes into the cache: in a program that does other work
 * between its calls, waiting for the table would take about as long as the products. */
GOLD448_INLINE void mul_and_fetch(fev *r, const fev *a, const fev *b, const char **ahead)
{
    EACH (line, (int)sizeof(lane_comb_row) / PRODUCTS_IN_ADD / CACHE_LINE) {
        __builtin_prefetch(*ahead);
        *ahead += CACHE_LINE;
    }
    fev_mul(r, a, b);
}

static void add(points *p, const entries *q, const lane_comb_row *next)
{
    const char *ahead = (const char *)next;
    fev a = fev_sub(p->y, p->x), b = fev_add(p->y, p->x);
    mul_and_fetch(&a, &a, &q->difference, &ahead);
    mul_and_fetch(&b, &b, &q->sum, &ahead);
    mul_and_fetch(&p->t, &p->t, &q->product, &ahead);
    const fev e = fev_sub(b, a), h = fev_add(b, a);
    const fev f = fev_add(p->z, p->t), g = fev_sub(p->z, p->t);
    mul_and_fetch(&p->x, &e, &f, &ahead);
    mul_and_fetch(&p->y, &g, &h, &ahead);
    mul_and_fetch(&p->z, &f, &g, &ahead);
    mul_and_fetch(&p->t, &e, &h, &ahead);
}

/* One lane's point, across the lanes. */
GOLD448_INLINE fev point_at(const points *p, int lane)
{
    return fev_mix(fev_mix(p->t, p->x, lane, 4 + lane, 2, 3),
                   fev_mix(p->z, p->y, 0, 1, lane, 4 + lane), 0, 1, 6, 7);
}

void gold448_point_mul_base(point *r, const scalar *k)
{
    recoded m;
    entries chosen;
    points sums;
    comb_add_offset(m, k, &gold448_lane_comb_offset);
    lookup(&chosen, m, 0);
    start(&sums, &chosen);
    for (unsigned comb = 1; comb < LANE_COMBS; comb++) {
        lookup(&chosen, m, comb);
        add(&sums, &chosen, &gold448_lane_comb_table[(comb + 1) % LANE_COMBS]);
    }

    /* Lane i has the weight 2^i. */
    fev total = point_at(&sums, 3);
    EACH (i, 3) {
        fev next = point_at(&sums, 2 - i);
        gold448_lanes_to_niels(&next, &next);
        gold448_lanes_double(&total);
        gold448_lanes_add(&total, &next);
    }
    gold448_fev_lane(&r->x, &total, LANE_X);
    gold448_fev_lane(&r->y, &total, LANE_Y);
    gold448_fev_lane(&r->z, &total, LANE_Z);
    gold448_fev_lane(&r->t, &total, LANE_T);
}

#endif
