#define FE_INLINE_PRODUCTS
#include "ladder.h"

#if !defined(GOLD448_KERNEL_M4) && !defined(GOLD448_KERNEL_IFMA)

/* A step adds the two points and doubles one. The addition does not care about their order, so
 * there is no swap: the double always goes to (x2, z2), and a change of bit selects the other
 * point for doubling. Trailing numbers are magnitudes. */
void gold448_ladder(fe *x, fe *z, const fe *u, const scalar *k)
{
    fe x2, z2, x3 = *u, z3, a, b, c, d;
    uint32_t previous = 0;
    gold448_fe_set(&x2, 1);
    gold448_fe_set(&z2, 0);
    gold448_fe_set(&z3, 1);
    for (unsigned position = 448; position-- > 0;) {
        const uint32_t bit = bit_at(k->word, position), other = mask_from_bit(bit ^ previous);
        previous = bit;
        fe_add(&a, &x2, &z2); /* 2 */
        fe_sub(&b, &x2, &z2); /* 5 */
        fe_add(&c, &x3, &z3); /* 2 */
        fe_sub(&d, &x3, &z3); /* 5 */
        fe_mul(&x3, &d, &a);
        fe_mul(&z3, &c, &b);
        fe_select(&a, &c, &a, other);
        fe_select(&b, &d, &b, other);
        fe_sqr(&a, &a);
        fe_sqr(&b, &b);

        fe_add(&c, &x3, &z3); /* 2 */
        fe_sub(&d, &x3, &z3); /* 5 */
        fe_sqr(&x3, &c);
        fe_sqr(&z3, &d);
        fe_mul(&x2, &a, &b);
        fe_sub(&b, &a, &b); /* 5 */
        fe_mul_word(&c, &b, LADDER_A24);
        fe_mul(&z3, &z3, u);
        fe_add(&c, &c, &a); /* 2 */
        fe_mul(&z2, &b, &c);
    }
    *x = x2;
    *z = z2;
}

#endif
