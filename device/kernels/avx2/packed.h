/* What AVX2's two fields share. A lane of a row packs two signed limbs of 32 bits, so that a sum or
 * a shuffle does two at once. A product takes one factor from the low half of each lane, and
 * ignores the high half. */
#ifndef GOLD448_AVX2_PACKED_H
#define GOLD448_AVX2_PACKED_H

#include "../lanes/vector.h"

typedef dwords row;

#define FEV_NEGATED 1
#define FEV_MAX_NEGATED 15

#ifdef KERNEL_IS_EMULATED

GOLD448_INLINE vec product(vec a, const vec *b)
{
    typedef int64_t signed_vec __attribute__((vector_size(sizeof(vec))));
    return (vec)(((signed_vec)(a << 32) >> 32) * ((signed_vec)(*b << 32) >> 32));
}

GOLD448_INLINE row times_signs(row a, row signs)
{
    return a * signs;
}

#define IN_ORDER(value) ((void)0)

#else

/* Left to itself, a compiler computes many products ahead and spills them. So these statements stay
 * in order, and the second factor stays in memory. */
GOLD448_INLINE vec product(vec a, const vec *b)
{
    vec r;
    __asm__ volatile("vpmuldq %2, %1, %0" : "=x"(r) : "x"(a), "m"(*b));
    return r;
}

GOLD448_INLINE row times_signs(row a, row signs)
{
    return (row)_mm256_sign_epi32((__m256i)a, (__m256i)signs);
}

#define IN_ORDER(value) __asm__ volatile("" : "+x"(value))

#endif

/* sum + sign*a*b, where the sign is a constant 1 or -1. */
GOLD448_INLINE vec accumulate(vec sum, int sign, vec a, const vec *b)
{
    sum = sign > 0 ? sum + product(a, b) : sum - product(a, b);
    IN_ORDER(sum);
    return sum;
}

GOLD448_INLINE row row_negate_where(row limbs, unsigned i, row mask)
{
    (void)i;
    return times_signs(limbs, mask | 1);
}

GOLD448_INLINE row row_permute(row limbs, row from)
{
    return (row)permute((vec)limbs, from);
}

/* The high limbs, where a product takes them from. From memory this is only a load. */
GOLD448_INLINE vec high_limbs(row a)
{
    typedef float floats __attribute__((vector_size(sizeof(vec))));
    const floats f = (floats)a;
    vec r = (vec)(floats){f[1], f[1], f[3], f[3], f[5], f[5], f[7], f[7]};
    HIDE_VECTOR(r);
    return r;
}

/* The low (0) or the high (1) limb of one lane, in all of them. */
GOLD448_INLINE vec limb_everywhere(const row *a, int lane, int which)
{
    vec r = (vec)((row){0} + (*a)[2 * lane + which]);
    HIDE_VECTOR(r);
    return r;
}

/* Takes the low half of each lane. */
GOLD448_INLINE row pack(vec first, vec second)
{
    const row a = (row)first, b = (row)second;
    return (row){a[0], b[0], a[2], b[2], a[4], b[4], a[6], b[6]};
}

/* As row_mix, for columns. */
#define MIX(a, b, ...) ((vec)row_mix((row)(a), (row)(b), __VA_ARGS__))

GOLD448_INLINE int is_within(int64_t limb, int64_t most)
{
    return -most <= limb && limb <= most;
}

#endif
