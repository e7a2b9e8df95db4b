/* Elements modulo p = 2^255 - 19 as eight 32-bit words, unless the kernel has its own.
 *
 * Every routine takes any values below 2^256, and gives one. */
#ifndef GOLD448_P25519_WORDS_H
#define GOLD448_P25519_WORDS_H

#include "../common/words.h"

#define P25519_LIMBS WORDS_255
#define P25519_RADIX_BITS 32
#define P25519_UNIT_BITS 256
#define P25519_MAX_MAGNITUDE 1
#define P25519_MAX_SUBTRAHEND 1
#define P25519_SUB_GROWTH 0

typedef uint32_t p25519_limb;

typedef struct {
    p25519_limb limb[P25519_LIMBS];
#ifdef GOLD448_CHECK_BOUNDS
    unsigned magnitude;
#endif
} p25519_element;

#define p25519_within(a, magnitude) 1

GOLD448_INLINE void gold448_p25519_from_bytes(p25519_element *r, const uint8_t bytes[32])
{
    gold448_words_from_255_bits(r->limb, bytes);
}

#endif
