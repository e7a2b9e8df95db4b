/* The sum of core/edwards/straus.c, with one point across the lanes. Public data only. */
#include "../../core/config.h"

#ifdef GOLD448_KERNEL_LANES

#include "../../core/edwards/digits.h"
#include "point.h"

static void odd_multiples(fev multiples[MULTIPLES], const point *p)
{
    fev next = fev_from_elements((const fe *[]){&p->t, &p->x, &p->z, &p->y}), twice;
    fev_mul_small(&next, &next, broadcast(1));
    twice = next;
    gold448_lanes_double(&twice);
    gold448_lanes_to_niels(&twice, &twice);
    gold448_lanes_to_niels(&multiples[0], &next);
    for (unsigned i = 1; i < MULTIPLES; i++) {
        gold448_lanes_add(&next, &twice);
        gold448_lanes_to_niels(&multiples[i], &next);
    }
}

GOLD448_INLINE fev niels_from_entry(const table_entry *entry)
{
    vec words[FEV_WORDS] = {{0, 0, 1, 0}};
    words_set_lane(words, 0, entry->sum);
    words_set_lane(words, 1, entry->difference);
    words_set_lane(words, 3, entry->product);
    return fev_from_words(words);
}

int gold448_equation_holds_vartime(const equation *e)
{
    fev multiples[2][MULTIPLES], term, sum = fev_small((vec){0, 0, 1, 1}); /* the identity */
    digits factors;
    gold448_digits_vartime(&factors, e);
    for (unsigned i = 0; i < 2; i++)
        odd_multiples(multiples[i], &e->terms[i].base);

    for (unsigned position = HALF_BITS + 1; position-- > 0;) {
        gold448_lanes_double(&sum);
        for (unsigned due = factors.due[position]; due != 0; due &= due - 1) {
            const unsigned i = (unsigned)__builtin_ctz(due);
            const int digit = digits_pop(&factors, i), index = (digit < 0 ? -digit : digit) / 2;
            term = i < 2 ? multiples[i][index]
                         : niels_from_entry(&gold448_base_multiples[i - 2][index]);
            if (digit < 0)
                term = fev_negate_where(fev_shuffle(term, 1, 0, 2, 3), MASK(0, 0, 0, 1));
            gold448_lanes_add(&sum, &term);
        }
    }
    fe x;
    gold448_fev_lane(&x, &sum, LANE_X);
    return gold448_fe_mask_if_zero(&x) != 0;
}

#endif
