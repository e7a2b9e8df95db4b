/* Inversion modulo p = 2^255 - 19. */
#include "field.h"

#ifndef KERNEL_HAS_P25519_INVERT
#ifndef GOLD448_COMPACT

#include "../field/divsteps.h"

GOLD448_INLINE limb modulus(unsigned i)
{
    if (i == 0)
        return -19;
    return i == LIMBS - 1 ? (limb)1 << 255 % BITS : 0;
}

/* 1 / 19 (mod 2^64) */
GOLD448_INLINE unsigned_limb negated_inverse(void)
{
    return (unsigned_limb)0x86bca1af286bca1b;
}

/* 2^256 = 38 (mod p) */
GOLD448_INLINE void overflow_to_fe(fe *r, uint32_t count)
{
    gold448_p25519_set(r, 38 * count);
}

#else

/* r = a^(p - 2). In binary that exponent is 250 ones, then 01011.
 *
 * Each step squares `power` n times, which appends n zeros to its exponent, and multiplies. For
 * n <= 2 the factor is a, which sets the last bit. Otherwise it is the old `power`, whose exponent
 * is n ones, so that their number doubles. */
void gold448_p25519_invert(fe *r, const fe *a)
{
    static const uint8_t squarings[] = {1, 1, 3, 1, 7, 1, 15, 1, 31, 62, 1, 125, 2, 2};
    fe kept, shifted;
    const fe *power = a;
    for (unsigned step = 0; step < sizeof squarings; step++) {
        unsigned n = squarings[step];
        const fe *factor = n <= 2 ? a : power;
        do {
            fe_sqr(&shifted, power);
            power = &shifted;
        } while (--n > 0);
        fe_mul(&kept, &shifted, factor);
        power = &kept;
    }
    fe_sqr(&kept, &kept);
    fe_mul(r, &kept, a);
}

#endif
#endif
