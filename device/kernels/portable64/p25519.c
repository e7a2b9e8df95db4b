/* The portable 64-bit kernel modulo 2^255 - 19. p25519_products.h has the multiplications. */
#include "../../core/p25519/field.h"

#ifdef GOLD448_P25519_PORTABLE64

#include "p25519_products.h"

void gold448_p25519_mul(fe *r, const fe *a, const fe *b)
{
    p25519_mul(r, a, b);
}

void gold448_p25519_sqr(fe *r, const fe *a)
{
    p25519_sqr(r, a);
}

void gold448_p25519_mul_word(fe *r, const fe *a, uint32_t word)
{
    p25519_mul_word(r, a, word);
}

void gold448_p25519_set(fe *r, uint32_t word)
{
    *r = (fe){.limb = {word}};
    fe_gives(r, 1);
}

void gold448_p25519_from_words(fe *r, const uint32_t words[FE_WORDS])
{
    GOLD448_UNROLL
    for (unsigned i = 0; i < FE_LIMBS; i++) {
        const unsigned first = 51 * i / 32, shift = 51 * i % 32;
        uint64_t limb = (words[first] | (uint64_t)words[first + 1] << 32) >> shift;
        if (shift > 13)
            limb |= (uint64_t)words[first + 2] << (64 - shift);
        r->limb[i] = limb & P25519_MASK;
    }
    r->limb[0] += 19 & mask_from_bit(words[7] >> 31);
}

void gold448_p25519_from_bytes(fe *r, const uint8_t bytes[32])
{
    uint32_t words[FE_WORDS];
    gold448_words_from_255_bits(words, bytes);
    gold448_p25519_from_words(r, words);
}

/* r = a + 19*multiple in limbs below 2^51. Returns the carry out of bit 255. */
static uint64_t carry_through(uint64_t r[FE_LIMBS], const fe *a, uint64_t multiple)
{
    uint64_t carry = 19 * multiple;
    GOLD448_UNROLL
    for (unsigned i = 0; i < FE_LIMBS; i++) {
        carry += a->limb[i];
        r[i] = carry & P25519_MASK;
        carry >>= 51;
    }
    return carry;
}

/* With q = floor(a / p), a - q*p = (a + 19*q) mod 2^255. For t = floor(a / 2^255), q is t or t + 1,
 * and it is t + 1 exactly if a + 19*(t + 1) reaches 2^255 * (t + 1). */
uint32_t gold448_p25519_to_bytes(uint8_t bytes[32], const fe *a)
{
    uint64_t limbs[FE_LIMBS];
    uint32_t any = 0;
    fe_magnitude(a, FE_MAX_MAGNITUDE);
    const uint64_t t = carry_through(limbs, a, 0), q = carry_through(limbs, a, t + 1);
    carry_through(limbs, a, q);
    GOLD448_UNROLL
    for (unsigned i = 0; i < FE_WORDS; i++) {
        const unsigned first = 32 * i / 51, shift = 32 * i % 51;
        uint64_t bits = limbs[first] >> shift;
        if (shift > 19 && first + 1 < FE_LIMBS)
            bits |= limbs[first + 1] << (51 - shift);
        any |= (uint32_t)bits;
        store_word(bytes + 4 * i, (uint32_t)bits);
    }
    return mask_if_zero(any);
}

#endif
