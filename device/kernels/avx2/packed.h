/* What AVX2's two fields share. A lane of a row packs two signed limbs of 32 bits, so that a sum or
 * a shuffle does two at once. lanes/fev.h has the contracts.
 *
 * AVX2 has no arithmetic shift of 64 bits. So the columns of a product start at a bias: a multiple
 * of p that keeps them positive, plus half a limb. Taking that half off again after the carries
 * centres the limbs on zero, so that a difference needs no correction. */
#ifndef GOLD448_AVX2_PACKED_H
#define GOLD448_AVX2_PACKED_H

#include "../lanes/vector.h"

typedef dwords row;

#define FEV_NEGATED 1
#define FEV_MAX_NEGATED 15

/* `product` multiplies the low limbs of each lane, and ignores the high ones. `high_limbs` moves
 * those to the low places. */
#ifdef NO_VECTOR_ASSEMBLY

GOLD448_INLINE vec product(vec a, vec b)
{
    typedef int64_t signed_vec __attribute__((vector_size(sizeof(vec))));
    return (vec)(((signed_vec)(a << 32) >> 32) * ((signed_vec)(b << 32) >> 32));
}

GOLD448_INLINE vec high_limbs(const row *a)
{
    return (vec)*a >> 32;
}

GOLD448_INLINE row times_signs(row a, row signs)
{
    return a * signs;
}

#define IN_ORDER(value) ((void)0)

#else

/* Left to itself, a compiler computes many products ahead and spills them. Volatile statements stay
 * in order. */
GOLD448_INLINE vec product(vec a, vec b)
{
    vec r;
    __asm__ volatile("vpmuldq %2, %1, %0" : "=x"(r) : "x"(a), "x"(b));
    return r;
}

/* From memory this is only a load, which leaves the arithmetic units to the products. */
GOLD448_INLINE vec high_limbs(const row *a)
{
    vec r;
    __asm__ volatile("vmovshdup %1, %0" : "=x"(r) : "m"(*a));
    return r;
}

GOLD448_INLINE row times_signs(row a, row signs)
{
    return (row)_mm256_sign_epi32((__m256i)a, (__m256i)signs);
}

#define IN_ORDER(value) __asm__ volatile("" : "+x"(value))

#endif

/* Clang aligns a frame only for a vector whose address is taken. Otherwise its spills may straddle
 * cache lines, which costs a tenth of the speed. */
#define ALIGN_SPILLS COMPILER_FENCE((vec[1]){{0}})

/* sum + sign*a*b, where the sign is a constant 1 or -1. */
GOLD448_INLINE vec accumulate(vec sum, int sign, vec a, vec b)
{
    sum = sign > 0 ? sum + product(a, b) : sum - product(a, b);
    IN_ORDER(sum);
    return sum;
}

/* Takes the low 32 bits of each lane. */
GOLD448_INLINE row pack(vec first, vec second)
{
    const row a = (row)first, b = (row)second;
    return (row){a[0], b[0], a[2], b[2], a[4], b[4], a[6], b[6]};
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

/* As row_mix, for columns. */
#define MIX(a, b, ...) ((vec)row_mix((row)(a), (row)(b), __VA_ARGS__))

GOLD448_INLINE int is_within(int64_t limb, int64_t most)
{
    return -most <= limb && limb <= most;
}

#endif
