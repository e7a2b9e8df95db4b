/* The Montgomery ladder of RFC 7748. */
#ifndef GOLD448_LADDER_H
#define GOLD448_LADDER_H

#include "../edwards/scalar.h"
#include "../gold448.h"
#include "../p448/field.h"

#define LADDER_A24 39081

typedef struct {
    fe x2, z2, x3, z3;
} ladder_state;

/* With P2 = (x2 : z2) and P3 = (x3 : z3), whose difference has the coordinate u:
 *
 *     (P2, P3) = (2 * (other ? P3 : P2), P2 + P3)
 *
 * The sum is symmetric, so the RFC's swap becomes a selection of the point to double. `other` is a
 * mask, set where a bit of the scalar differs from the last. Trailing numbers are magnitudes. */
GOLD448_INLINE void ladder_step(ladder_state *s, const fe *u, uint32_t other)
{
    fe a, b, c, d;
    fe_add(&a, &s->x2, &s->z2); /* 2 */
    fe_sub(&b, &s->x2, &s->z2); /* 5 */
    fe_add(&c, &s->x3, &s->z3); /* 2 */
    fe_sub(&d, &s->x3, &s->z3); /* 5 */
    fe_mul(&s->x3, &d, &a);
    fe_mul(&s->z3, &c, &b);
    fe_select(&a, &c, &a, other);
    fe_select(&b, &d, &b, other);
    fe_sqr(&a, &a);
    fe_sqr(&b, &b);

    fe_add(&c, &s->x3, &s->z3); /* 2 */
    fe_sub(&d, &s->x3, &s->z3); /* 5 */
    fe_sqr(&s->x3, &c);
    fe_sqr(&s->z3, &d);
    fe_mul(&s->x2, &a, &b);
    fe_sub(&b, &a, &b); /* 5 */
    fe_mul_word(&c, &b, LADDER_A24);
    fe_mul(&s->z3, &s->z3, u);
    fe_add(&c, &c, &a); /* 2 */
    fe_mul(&s->z2, &b, &c);
}

/* x / z = the u of [k] (u, ...), for u from gold448_fe_from_bytes and a clamped k. Constant time.
 * As k is even, the result is in P2 with no last selection. x may be the same object as u. */
void gold448_ladder(fe *x, fe *z, const fe *u, const scalar *k);

/* Encodes X448's result, and refuses zero. */
GOLD448_MUST_CHECK
int gold448_x448_result(uint8_t shared[56], const fe *u);

#endif
