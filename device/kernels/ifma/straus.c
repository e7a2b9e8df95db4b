/* The sum of core/edwards/straus.c, for one equation in each half of the lanes. Public data only.
 */
#include "../../core/config.h"

#ifdef GOLD448_KERNEL_IFMA

#include "../../core/edwards/digits.h"
#include "../../core/edwards/tables.h"
#include "pair.h"

static void odd_multiples(fe8 multiples[MULTIPLES], const point *p, const point *q)
{
    fe8 next, twice;
    gold448_fe8_from_elements(
        &next, (const fe *[]){&p->x, &p->y, &p->z, &p->t, &q->x, &q->y, &q->z, &q->t});
    twice = next;
    gold448_pair_double(&twice);
    gold448_pair_to_niels(&twice, &twice);
    gold448_pair_to_niels(&multiples[0], &next);
    for (unsigned i = 1; i < MULTIPLES; i++) {
        gold448_pair_add(&next, &twice);
        gold448_pair_to_niels(&multiples[i], &next);
    }
}

typedef struct {
    digits factors;
    unsigned due;
    fe8 unpacked; /* a table entry, or the identity */
} half;

/* The next multiple that is due in this half, or else the identity. */
static const fe8 *next_multiple(half *h, uint32_t *negate, fe8 multiples[2][MULTIPLES])
{
    *negate = 0;
    if (h->due == 0) {
        h->unpacked = fe8_small((vec){1, 1, 2, 0, 1, 1, 2, 0});
        return &h->unpacked;
    }
    const unsigned i = (unsigned)__builtin_ctz(h->due);
    const int digit = digits_pop(&h->factors, i), index = (digit < 0 ? -digit : digit) / 2;
    h->due &= h->due - 1;
    *negate = digit < 0 ? UINT32_MAX : 0;
    if (i < 2)
        return &multiples[i][index];
    vec rows[LANES];
    rows_from_entry(rows, &gold448_base_multiples[i - 2][index]);
    rows_from_entry(rows + 4, &gold448_base_multiples[i - 2][index]);
    gold448_fe8_from_rows(&h->unpacked, rows);
    return &h->unpacked;
}

void gold448_pair_equations_hold_vartime(int holds[2], const equation *first,
                                         const equation *second)
{
    fe8 multiples[2][MULTIPLES], sums = pair_identity();
    half halves[2];
    gold448_digits_vartime(&halves[0].factors, first);
    gold448_digits_vartime(&halves[1].factors, second);
    for (unsigned i = 0; i < 2; i++)
        odd_multiples(multiples[i], &first->terms[i].base, &second->terms[i].base);

    for (unsigned position = HALF_BITS + 1; position-- > 0;) {
        gold448_pair_double(&sums);
        for (unsigned i = 0; i < 2; i++)
            halves[i].due = halves[i].factors.due[position];
        while (halves[0].due | halves[1].due) {
            const vec low_and_high = {0, 1, 2, 3, OTHER(4), OTHER(5), OTHER(6), OTHER(7)};
            uint32_t negate[2];
            const fe8 *low = next_multiple(&halves[0], &negate[0], multiples);
            const fe8 *high = next_multiple(&halves[1], &negate[1], multiples);
            const fe8 terms =
                pair_negate_niels(fe8_mix(*low, *high, low_and_high), negate[0], negate[1]);
            gold448_pair_add(&sums, &terms);
        }
    }
    for (unsigned i = 0; i < 2; i++) {
        fe x;
        gold448_fe8_lane(&x, &sums, 4 * i);
        holds[i] = gold448_fe_mask_if_zero(&x) != 0;
    }
}

int gold448_equation_holds_vartime(const equation *e)
{
    int holds[2];
    gold448_pair_equations_hold_vartime(holds, e, e);
    return holds[0];
}

#endif
