/* The routines on the element of words.h. They rest on 2^255 = 19 and 2^256 = 38 (mod p). */
#include "field.h"

#ifndef KERNEL_HAS_P25519_ELEMENT

#define TOP (FE_WORDS - 1)

/* r = r + excess * 2^256 (mod p). Bit 255 is folded too, so that this sum cannot carry. */
static void fold(fe *r, uint32_t excess)
{
    uint64_t carry = wide_product(38, excess) + (19 & mask_from_bit(r->limb[TOP] >> 31));
    r->limb[TOP] &= 0x7fffffff;
    for (unsigned i = 0; i < FE_WORDS; i++) {
        carry += r->limb[i];
        r->limb[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

#ifndef KERNEL_HAS_P25519_MUL
/* sum += a * word. Returns the word that is carried out. */
GOLD448_INLINE uint32_t add_row(uint32_t sum[FE_WORDS], const uint32_t a[FE_WORDS], uint32_t word)
{
    uint32_t carry = 0;
    for (unsigned i = 0; i < FE_WORDS; i++) {
        const uint64_t column = wide_product(a[i], word) + sum[i] + carry;
        sum[i] = (uint32_t)column;
        carry = (uint32_t)(column >> 32);
    }
    return carry;
}

void gold448_p25519_mul(fe *r, const fe *a, const fe *b)
{
    uint32_t x[2 * FE_WORDS] = {0};
    for (unsigned i = 0; i < FE_WORDS; i++)
        x[FE_WORDS + i] = add_row(x + i, a->limb, b->limb[i]);
    const uint32_t excess = add_row(x, x + FE_WORDS, 38);
    gold448_p25519_from_words(r, x);
    fold(r, excess);
}
#endif

#ifndef KERNEL_HAS_P25519_SQR
void gold448_p25519_sqr(fe *r, const fe *a)
{
    gold448_p25519_mul(r, a, a);
}
#endif

void gold448_p25519_mul_word(fe *r, const fe *a, uint32_t word)
{
    uint32_t carry = 0;
    for (unsigned i = 0; i < FE_WORDS; i++) {
        const uint64_t column = wide_product(a->limb[i], word) + carry;
        r->limb[i] = (uint32_t)column;
        carry = (uint32_t)(column >> 32);
    }
    fold(r, carry);
}

void gold448_p25519_add(fe *r, const fe *a, const fe *b)
{
    uint64_t carry = 0;
    for (unsigned i = 0; i < FE_WORDS; i++) {
        carry += (uint64_t)a->limb[i] + b->limb[i];
        r->limb[i] = (uint32_t)carry;
        carry >>= 32;
    }
    fold(r, (uint32_t)carry);
}

/* r = a + 4p - b, which cannot be negative. 4p = 2 * 2^256 - 76. */
void gold448_p25519_sub(fe *r, const fe *a, const fe *b)
{
    int64_t carry = -76;
    for (unsigned i = 0; i < FE_WORDS; i++) {
        carry += (int64_t)a->limb[i] - b->limb[i];
        r->limb[i] = (uint32_t)carry;
        carry >>= 32;
    }
    fold(r, (uint32_t)(carry + 2));
}

void gold448_p25519_set(fe *r, uint32_t word)
{
    *r = (fe){.limb = {word}};
    fe_gives(r, 1);
}

void gold448_p25519_from_words(fe *r, const uint32_t words[FE_WORDS])
{
    for (unsigned i = 0; i < FE_WORDS; i++)
        r->limb[i] = words[i];
}

/* With q = floor(a / p), which is 2 at most, a - q*p = (a + 19*q) mod 2^255. Each pass adds
 * 19*multiple to a, and splits the sum at bit 255. The first starts from the larger of the two
 * values that a's top bit leaves for q, and the part above the split is q. The second
 * overwrites the first's bytes. */
uint32_t gold448_p25519_to_bytes(uint8_t bytes[32], const fe *a)
{
    uint32_t multiple = (a->limb[TOP] >> 31) + 1, word, lower_words;
    KEEP_ROLLED
    for (unsigned passes = 2; passes > 0; passes--) {
        HIDE_VALUE(passes);
        HIDE_VALUE(multiple); /* or a product with one of two values may become a branch */
        uint32_t carry = 19 * multiple;
        word = lower_words = 0;
        for (unsigned i = 0; i < FE_WORDS; i++) {
            const uint64_t column = (uint64_t)a->limb[i] + carry;
            lower_words |= word;
            word = (uint32_t)column;
            carry = (uint32_t)(column >> 32);
            store_word(bytes + 4 * i, word);
        }
        multiple = 2 * carry + (word >> 31);
    }
    bytes[31] &= 0x7f;
    return mask_if_zero(lower_words | word << 1);
}

#endif
