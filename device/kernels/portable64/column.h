/* A 128-bit sum of products of limbs, modulo 2^128.
 *
 * Baseline x86-64 multiplies only into rdx:rax. Given plain C, compilers compute many products
 * ahead and spill them, so that half of a multiplication is moves. There, each step is a few
 * instructions that stay in order and take their factors from memory. MemorySanitizer cannot see
 * through those, so it gets the plain C, as does -DGOLD448_PLAIN_C. */
#ifndef GOLD448_PORTABLE64_COLUMN_H
#define GOLD448_PORTABLE64_COLUMN_H

#include "../../core/common/words.h"

#ifdef __has_feature
#if __has_feature(memory_sanitizer) && !defined(GOLD448_PLAIN_C)
#define GOLD448_PLAIN_C 1
#endif
#endif

#if defined(__x86_64__) && !defined(GOLD448_PLAIN_C)

typedef struct {
    uint64_t low, high;
} column;

GOLD448_INLINE column product(const uint64_t *x, const uint64_t *y)
{
    column c;
    __asm__ volatile("movq %2, %0; mulq %3" : "=&a"(c.low), "=d"(c.high) : "m"(*x), "m"(*y) : "cc");
    return c;
}

/* The same from registers, which is faster where an element has few enough limbs to stay there. */
GOLD448_INLINE column product_of(uint64_t x, uint64_t y)
{
    column c;
    __asm__ volatile("mulq %3" : "=a"(c.low), "=d"(c.high) : "0"(x), "r"(y) : "cc");
    return c;
}

GOLD448_INLINE void column_add(column *c, column other)
{
    __asm__ volatile("addq %2, %0; adcq %3, %1"
                     : "+&r"(c->low), "+r"(c->high)
                     : "r"(other.low), "r"(other.high)
                     : "cc");
}

GOLD448_INLINE void column_sub(column *c, column other)
{
    __asm__ volatile("subq %2, %0; sbbq %3, %1"
                     : "+&r"(c->low), "+r"(c->high)
                     : "r"(other.low), "r"(other.high)
                     : "cc");
}

GOLD448_INLINE column column_from(uint64_t limb)
{
    return (column){limb, 0};
}

GOLD448_INLINE uint64_t column_low(column c)
{
    return c.low;
}

/* c / 2^bits, for 0 < bits < 64 */
GOLD448_INLINE column column_carry(column c, unsigned bits)
{
    uint64_t middle = c.high << (64 - bits);
    HIDE_VALUE(middle); /* or it becomes shld, which is slow on AMD's processors */
    return (column){(c.low >> bits) + middle, c.high >> bits};
}

#else

__extension__ typedef unsigned __int128 column;

GOLD448_INLINE column product(const uint64_t *x, const uint64_t *y)
{
    return (column)*x * *y;
}

GOLD448_INLINE column product_of(uint64_t x, uint64_t y)
{
    return (column)x * y;
}

GOLD448_INLINE void column_add(column *c, column other)
{
    *c += other;
}

GOLD448_INLINE void column_sub(column *c, column other)
{
    *c -= other;
}

GOLD448_INLINE column column_from(uint64_t limb)
{
    return limb;
}

GOLD448_INLINE uint64_t column_low(column c)
{
    return (uint64_t)c;
}

GOLD448_INLINE column column_carry(column c, unsigned bits)
{
    return c >> bits;
}

#endif

/* Adds to a column, or starts it with its first term. */
GOLD448_INLINE void gather(column *c, int first, column term)
{
    if (first)
        *c = term;
    else
        column_add(c, term);
}

#endif
