/* The sum of four half-size multiples on one chain of doublings, with signed sliding windows: two
 * variable points, and the two halves of the base point's factor. Public data only. */
#include "point.h"
#include "tables.h"

#define HALF_BITS 224
#define WINDOW 5
#define MULTIPLES (1 << (WINDOW - 2))

/* The non-zero digits of a factor, lowest first. Each is odd, and they lie a window apart. */
typedef struct {
    uint8_t count, position[HALF_BITS / WINDOW + 1];
    int8_t digit[HALF_BITS / WINDOW + 1];
} digits;

static void recode(digits *out, const uint32_t words[HALF_WORDS], unsigned window, int negative)
{
    uint32_t carry = 0;
    out->count = 0;
    for (unsigned position = 0; position < HALF_BITS || carry;) {
        const unsigned i = position / 32, shift = position % 32;
        uint32_t bits = i < HALF_WORDS ? words[i] >> shift : 0;
        if ((bits & 1) == carry) {
            position++;
            continue;
        }
        if (shift > 0 && i + 1 < HALF_WORDS)
            bits |= words[i + 1] << (32 - shift);
        bits = (bits & ((1u << window) - 1)) + carry;
        carry = bits >> (window - 1);
        const int digit = (int)bits - (int)(carry << window);
        out->position[out->count] = (uint8_t)position;
        out->digit[out->count++] = (int8_t)(negative ? -digit : digit);
        position += window;
    }
}

static void addend_from_point(addend *r, const point *p)
{
    fe_add(&r->sum, &p->y, &p->x);
    fe_sub(&r->difference, &p->y, &p->x);
    fe_mul_word(&r->product, &p->t, 2 * (uint32_t)TWIST_MINUS_D);
    fe_add(&r->z, &p->z, &p->z);
}

/* multiples[i] = [2 i + 1] base. The last two arguments are scratch space, to spare the stack. */
static void odd_multiples(addend multiples[MULTIPLES], const point *base, point *next,
                          addend *twice)
{
    *next = *base;
    gold448_point_double(next, 0);
    addend_from_point(twice, next);
    *next = *base;
    addend_from_point(&multiples[0], next);
    for (unsigned i = 1; i < MULTIPLES; i++) {
        gold448_point_add(next, twice, 0);
        addend_from_point(&multiples[i], next);
    }
}

static int has_digit_at(const digits *factor, unsigned position)
{
    return factor->count > 0 && factor->position[factor->count - 1] == position;
}

int gold448_point_sum_is_identity_vartime(const scalar *k, const term terms[2])
{
    addend multiples[2][MULTIPLES], entry;
    digits factors[4];
    point sum;
    for (unsigned i = 0; i < 2; i++) {
        odd_multiples(multiples[i], terms[i].base, &sum, &entry);
        recode(&factors[i], terms[i].factor->word, WINDOW, terms[i].negative);
        recode(&factors[2 + i], k->word + i * HALF_WORDS, BASE_WINDOW, 0);
    }

    int started = 0;
    gold448_point_identity(&sum);
    for (unsigned position = HALF_BITS + 1; position-- > 0;) {
        unsigned due = 0; /* bit i: factor i has a digit here */
        for (unsigned i = 0; i < 4; i++)
            due |= (unsigned)has_digit_at(&factors[i], position) << i;
        if (started)
            gold448_point_double(&sum, due ? 0 : POINT_SKIP_T);
        for (unsigned i = 0; due != 0; i++, due >>= 1) {
            if (!(due & 1))
                continue;
            const int digit = factors[i].digit[--factors[i].count];
            const int index = (digit < 0 ? -digit : digit) / 2;
            const unsigned options =
                (digit < 0 ? POINT_SUBTRACT : 0) | (due > 1 ? 0 : POINT_SKIP_T);
            if (i < 2) {
                gold448_point_add(&sum, &multiples[i][index], options);
            } else {
                gold448_addend_from_entry(&entry, &gold448_base_multiples[i - 2][index]);
                gold448_point_add(&sum, &entry, options | POINT_AFFINE);
            }
            started = 1;
        }
    }
    /* In a group of odd order, only the identity has x = 0. */
    return gold448_fe_mask_if_zero(&sum.x) != 0;
}
