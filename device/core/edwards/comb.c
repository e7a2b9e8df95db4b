/* Fixed-base multiplication by signed combs (Hamburg, "Fast and compact elliptic-curve
 * cryptography").
 *
 * With n = COMBS * COMB_TEETH * COMB_SPACING and m = k + (2^n - 1) / 2 (mod L), k is the sum of
 * +-2^i / 2 over the bits of m: plus for a one, minus for a zero. A comb takes COMB_TEETH of those
 * bits, COMB_SPACING apart. Its row holds their sums with the top tooth positive, and the other
 * sums are the negatives of these. */
#include "comb.h"

#ifndef KERNEL_HAS_TABLES

void gold448_comb_recode(recoded m, const scalar *k)
{
    comb_add_offset(m, k, &gold448_comb_offset);
}

#endif

#ifndef KERNEL_HAS_COMB

void gold448_point_mul_base(point *r, const scalar *k)
{
    recoded m;
    gold448_comb_recode(m, k);

    niels_point entry;
    gold448_point_identity(r);
    for (unsigned shift = COMB_SPACING; shift-- > 0;) {
        for (unsigned comb = 0; comb < COMBS; comb++) {
            gold448_comb_lookup(&entry, m, comb, shift);
            gold448_point_add_affine(r, &entry, comb == COMBS - 1 ? POINT_SKIP_T : 0);
        }
        if (shift > 0)
            gold448_point_double(r, 0);
    }
}

#endif
