/* Branch-free primitives, and little-endian conversion between bytes and 32-bit words.
 *
 * The library assumes two's complement, an arithmetic right shift, and a multiplier whose time
 * does not depend on its operands (true of the Cortex-M4 and M33; not of the M3). */
#ifndef GOLD448_WORDS_H
#define GOLD448_WORDS_H

#include <stddef.h>
#include <stdint.h>

#include "compiler.h"

#define WORDS_448 14
#define WORDS_255 8

/* HIDE_VALUE stops the optimiser from turning a mask back into a branch.
 * COMPILER_FENCE makes it complete its writes to `memory`, and read them back from there. */
#if defined(__GNUC__) && defined(GOLD448_MSAN)
/* The sanitizer loses track of a value in assembly. It also ignores borrows, and so would take only
 * bit 0 of a mask for secret. */
#include <sanitizer/msan_interface.h>
#define HIDE_VALUE(variable)                                                                       \
    (__msan_test_shadow(&(variable), sizeof(variable)) < 0                                         \
         ? (void)0                                                                                 \
         : __msan_poison(&(variable), sizeof(variable)))
#define COMPILER_FENCE(memory) ((void)(memory))
#elif defined(__GNUC__) && defined(__AVR__) /* clang has no "r" operand wider than 16 bits here */
#define HIDE_VALUE(variable) ((variable) = (volatile __typeof__(variable)){variable})
#define COMPILER_FENCE(memory) __asm__ volatile("" : : "r"(memory) : "memory")
#elif defined(__GNUC__)
#define HIDE_VALUE(variable) __asm__("" : "+r"(variable))
#define COMPILER_FENCE(memory) __asm__ volatile("" : : "r"(memory) : "memory")
#else
#define HIDE_VALUE(variable) ((void)0)
#define COMPILER_FENCE(memory) ((void)0)
#endif

/* On these little-endian processors a word takes several registers, and a compiler shifts it by
 * calling its runtime. So the primitives work on halves and bytes. */
#if defined(__GNUC__) && (defined(__AVR__) || defined(__MSP430__))
#define NARROW_WORDS
#define HIDE_HALF(variable) __asm__("" : "+r"(variable))
#endif

/* All ones if bit 0 is set, else zero. */
GOLD448_INLINE uint32_t mask_from_bit(uint32_t bit)
{
#ifdef NARROW_WORDS
    uint16_t half = (uint16_t)bit & 1;
    HIDE_HALF(half); /* or the negation of a single bit becomes a test of it */
    half = 0 - half;
    HIDE_HALF(half);
    return (uint32_t)(int32_t)(int16_t)half;
#else
    uint32_t mask = 0 - (bit & 1);
    HIDE_VALUE(mask);
    return mask;
#endif
}

/* All ones if the value is zero: only then is the top bit clear in it and set in value - 1.
 * Clang knows that idiom, and where there is no conditional move it would compare and branch; so it
 * must not see what `less` is. */
GOLD448_INLINE uint32_t mask_if_zero(uint32_t value)
{
#ifdef NARROW_WORDS
    const uint16_t half = (uint16_t)value | (uint16_t)(value >> 16);
    uint16_t less = half - 1;
    HIDE_HALF(less);
    return mask_from_bit((uint16_t)(~half & less) >> 15);
#else
    uint32_t less = value - 1;
    HIDE_VALUE(less);
    return mask_from_bit((~value & less) >> 31);
#endif
}

/* a * b. Every product of secrets that needs 64 bits goes through one of these two. */
#if defined(__thumb__) && !defined(__thumb2__)

/* The Cortex-M0 has no long multiplication, and libgcc's branches on a carry. No sum here
 * overflows, since (2^16 - 1)^2 + 2 * (2^16 - 1) < 2^32. */
GOLD448_INLINE uint64_t wide_product(uint32_t a, uint32_t b)
{
    const uint32_t a0 = a & 0xffff, a1 = a >> 16, b0 = b & 0xffff, b1 = b >> 16;
    uint32_t low = a0 * b0;
    HIDE_VALUE(low); /* or a compiler may recognise the whole, and call its runtime */
    const uint32_t cross = a0 * b1 + (low >> 16), middle = a1 * b0 + (cross & 0xffff);
    return (uint64_t)(a1 * b1 + (cross >> 16) + (middle >> 16)) << 32 | a * b;
}

/* Read as unsigned, a negative factor is 2^32 too large, which adds 2^32 times the other. */
GOLD448_INLINE int64_t signed_wide_product(int32_t a, int32_t b)
{
    const uint32_t x = (uint32_t)a, y = (uint32_t)b;
    const uint32_t excess = (mask_from_bit(x >> 31) & y) + (mask_from_bit(y >> 31) & x);
    return (int64_t)(wide_product(x, y) - ((uint64_t)excess << 32));
}

#else

GOLD448_INLINE uint64_t wide_product(uint32_t a, uint32_t b)
{
    return (uint64_t)a * b;
}

GOLD448_INLINE int64_t signed_wide_product(int32_t a, int32_t b)
{
    return (int64_t)a * b;
}

#endif

/* Only with KERNEL_HAS_WORD_ROWS. sum += a * factor, where sum and a have `size` words on entry,
 * and sum one more afterwards. */
void gold448_words_mul_add(uint32_t *sum, const uint32_t *a, uint32_t factor, unsigned size);

/* `error` if the mask is set, else GOLD448_OK. */
GOLD448_INLINE int error_if(uint32_t mask, int error)
{
    return -(int)(mask & (uint32_t)-error);
}

GOLD448_INLINE uint32_t bit_at(const uint32_t *words, unsigned position)
{
#ifdef NARROW_WORDS
    return ((const uint8_t *)words)[position / 8] >> (position % 8) & 1;
#else
    return words[position / 32] >> (position % 32) & 1;
#endif
}

GOLD448_INLINE uint32_t load_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

GOLD448_INLINE void store_word(uint8_t *bytes, uint32_t word)
{
    bytes[0] = (uint8_t)word;
    bytes[1] = (uint8_t)(word >> 8);
    bytes[2] = (uint8_t)(word >> 16);
    bytes[3] = (uint8_t)(word >> 24);
}

/* The low 255 bits: X25519 ignores the top bit of both a scalar and a coordinate. */
void gold448_words_from_255_bits(uint32_t words[WORDS_255], const uint8_t bytes[32]);

void gold448_words_from_bytes(uint32_t words[WORDS_448], const uint8_t bytes[56]);
void gold448_words_to_bytes(uint8_t bytes[56], const uint32_t words[WORDS_448]);
void gold448_copy(uint8_t *to, const uint8_t *from, size_t size);

/* All ones if the arrays are equal, else zero. */
uint32_t gold448_mask_if_equal(const uint8_t *a, const uint8_t *b, size_t size);

#endif
