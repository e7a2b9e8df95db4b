/* Vectors of 64-bit lanes: four, unless a field's header has defined LANES. The compiler's vector
 * extension supplies + - & | ^ << >>, and finds the instructions for constant shuffles. */
#ifndef GOLD448_LANES_VECTOR_H
#define GOLD448_LANES_VECTOR_H

#include "../../core/common/words.h"

#ifndef KERNEL_IS_EMULATED
#include <immintrin.h>
#endif

#pragma GCC diagnostic ignored "-Wpsabi" /* no vector crosses a call by value */

#ifndef LANES
#define LANES 4
#endif

typedef uint64_t vec __attribute__((vector_size(8 * LANES)));
typedef int32_t dwords __attribute__((vector_size(8 * LANES))); /* the low and the high halves */

#define SLOTS 8 /* of a row: see fev.h */

#define EACH(i, count) GOLD448_UNROLL for (int i = 0; i < (count); i++)

/* MemorySanitizer loses track of a value in assembly. */
#if defined(KERNEL_IS_EMULATED) || defined(GOLD448_MSAN)
#define NO_VECTOR_ASSEMBLY 1
#endif

/* As HIDE_VALUE. */
#ifdef NO_VECTOR_ASSEMBLY
#define HIDE_VECTOR(variable) ((variable) = (volatile __typeof__(variable)[]){variable}[0])
#else
#define HIDE_VECTOR(variable) __asm__("" : "+v"(variable))
#endif

GOLD448_INLINE vec broadcast(uint64_t value)
{
    return (vec){0} + value;
}

/* mask ? a : b in each bit, for any type of vector. */
#define CHOOSE(a, b, mask) ((b) ^ ((mask) & ((a) ^ (b))))

/* `count` bits from bit `start` on, of the numbers whose bits 64*i and up are in words[i]. */
GOLD448_INLINE vec bits_of(const vec *words, unsigned start, unsigned count)
{
    vec bits = words[start / 64] >> start % 64;
    if (start % 64 + count > 64)
        bits |= words[start / 64 + 1] << (64 - start % 64);
    return bits & (((uint64_t)1 << count) - 1);
}

#if LANES == 4

#define MASK(first, second, third, fourth) (-(vec){first, second, third, fourth})

/* Each half lane i is half lane from[i] % 8 of a. `from` may be secret, as this moves data only
 * between registers, in fixed time. */
GOLD448_INLINE vec permute(vec a, dwords from)
{
#ifdef KERNEL_IS_EMULATED
    dwords r = {0};
    KEEP_ROLLED
    for (int i = 0; i < 8; i++)
        r |= ((from & 7) == i) & ((dwords)a)[i];
    return (vec)r;
#else
    HIDE_VECTOR(from); /* or a constant one becomes two shuffles */
    return (vec)_mm256_permutevar8x32_epi32((__m256i)a, (__m256i)from);
#endif
}

#endif

#endif
