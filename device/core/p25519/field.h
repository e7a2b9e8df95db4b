/* Arithmetic modulo p = 2^255 - 19. */
#ifndef GOLD448_P25519_FIELD_H
#define GOLD448_P25519_FIELD_H

#include "../common/words.h"
#include "../config.h"

#ifndef KERNEL_HAS_P25519_ELEMENT
#include "words.h"
#endif

/* The kernel's header gave the contract's names to the other prime's element. */
#undef FE_LIMBS
#undef FE_RADIX_BITS
#undef FE_UNIT_BITS
#undef FE_MAX_MAGNITUDE
#undef FE_MAX_SUBTRAHEND
#undef FE_SUB_GROWTH
#undef fe_within
#define FE_LIMBS P25519_LIMBS
#define FE_RADIX_BITS P25519_RADIX_BITS
#define FE_UNIT_BITS P25519_UNIT_BITS
#define FE_MAX_MAGNITUDE P25519_MAX_MAGNITUDE
#define FE_MAX_SUBTRAHEND P25519_MAX_SUBTRAHEND
#define FE_SUB_GROWTH P25519_SUB_GROWTH
#define fe_within p25519_within
#define fe_limb p25519_limb
#define fe p25519_element

#define FE_BITS 255
#define FE_WORDS WORDS_255
#define FE_NAME(routine) gold448_p25519_##routine

/* For this prime the element's code converts to and from bytes, which must not overlap it. */
void gold448_p25519_from_bytes(fe *r, const uint8_t bytes[32]);

/* Encodes the canonical value. Returns all ones if that is zero, else zero. */
uint32_t gold448_p25519_to_bytes(uint8_t bytes[32], const fe *a);

GOLD448_INLINE void gold448_p25519_to_words(uint32_t words[FE_WORDS], const fe *a)
{
    uint8_t bytes[32];
    gold448_p25519_to_bytes(bytes, a);
    gold448_words_from_255_bits(words, bytes);
}

#include "../field/contract.h"

/* r = the low 255 bits, of magnitude 1. */
GOLD448_INLINE void fe_from_bytes(fe *r, const uint8_t bytes[32])
{
    gold448_p25519_from_bytes(r, bytes);
    fe_gives(r, 1);
}

#endif
