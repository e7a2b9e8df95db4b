/* The group, on the twisted curve -x^2 + y^2 = 1 - 39082*x^2*y^2.
 *
 * Its addition is cheaper than Ed448's own. Points reach it through a 4-isogeny (edwards.c) whose
 * image has prime order L, and there the formulas have no exceptions. */
#ifndef GOLD448_POINT_H
#define GOLD448_POINT_H

#include "../p448/field.h"
#include "scalar.h"

#define TWIST_MINUS_D 39082

/* Extended coordinates: (x/z, y/z), with t = x*y / z. Each has magnitude 1. */
typedef struct {
    fe x, y, z, t;
} point;

/* Niels coordinates, (y + x, y - x, -2*d*t, 2*z) up to a common factor: the part of an addition
 * that depends only on its second point. */
typedef struct {
    fe sum, difference, product, z;
} niels_point;

/* A Niels point scaled to z = 1, with canonical coordinates. */
typedef struct {
    uint32_t sum[WORDS_448], difference[WORDS_448], product[WORDS_448];
} table_entry;

/* Options of the point operations. They are public: the code branches on them. */
#define POINT_SKIP_T 1u   /* leave t stale, because a doubling or nothing comes next */
#define POINT_AFFINE 2u   /* q's z is 1, and is not read */
#define POINT_SUBTRACT 4u /* subtract q */

/* ---- Operations on points. Constant time. ---- */

/* Does not read t. */
void gold448_point_double(point *p, unsigned options);
void gold448_point_add(point *p, const niels_point *q, unsigned options);

/* The same for a q from gold448_point_lookup or gold448_niels_from_entry. A kernel that has its own
 * may rely on their coordinates' being below 2^448. */
#ifdef KERNEL_HAS_AFFINE
void gold448_point_add_affine(point *p, const niels_point *q, unsigned options);
#else
GOLD448_INLINE void gold448_point_add_affine(point *p, const niels_point *q, unsigned options)
{
    gold448_point_add(p, q, options | POINT_AFFINE);
}
#endif

/* r = row[index], negated if `negate` is all ones, as an affine point. Reads the whole row,
 * which is one of gold448_comb_table's: a kernel with its own scan lays that out in its own way. */
void gold448_point_lookup(niels_point *r, const table_entry *row, uint32_t index, uint32_t negate);

void gold448_point_identity(point *p);
void gold448_niels_from_point(niels_point *r, const point *p);
void gold448_niels_from_entry(niels_point *r, const table_entry *entry);

/* ---- Multiples of points. ---- */

/* r = [k / 4] B, for any 448-bit k, with r.t stale. Constant time.
 * The way back to Ed448 multiplies by 4. */
void gold448_point_mul_base(point *r, const scalar *k);

/* The claim that [of_base] B and two more multiples add up to the identity. */
typedef struct {
    scalar of_base;
    struct {
        point base;
        scalar factor; /* below 2^224 */
        int negative;
    } terms[2];
} equation;

int gold448_equation_holds_vartime(const equation *e);

#endif
