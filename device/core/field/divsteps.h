/* Constant-time inversion by divsteps (Bernstein and Yang, "Fast constant-time gcd computation and
 * modular inversion"). A divstep takes (delta, f, g), with f odd, to
 *
 *     (1 - delta, g, (g - f) / 2)              if delta > 0 and g is odd: a swap
 *     (1 + delta, f, (g + (g mod 2)*f) / 2)    otherwise
 *
 * It keeps gcd(f, g), and never increases the larger of |f| and |g|. From (1/2, p, a), with a < p,
 * floor((3787*n + 2166) / 1644) steps reach g = 0 if p has n bits (P. Wuille's bound): 1,033 for
 * 448, and 588 for 255. Further ones change neither f nor g. Then |f| is the gcd: 1, or p if a = 0.
 *
 * The next BITS steps depend only on the low BITS bits of f and g. So each batch of that many runs
 * on one limb, and gives a matrix that is then applied to the whole numbers. Between batches:
 *
 *     zeta   is -(delta + 1/2), an integer that is negative exactly when delta > 0
 *     f, g   lie in [-p, p], and f is odd
 *     d, e   lie in (-2p, p), with d*a = f and e*a = g (mod p)
 *
 * At the end f = +-1, so the inverse is f*d. For a = 0, d stays 0. Checked builds assert the
 * ranges, that every division is exact, and that g reaches 0.
 *
 * A prime's invert.c includes this after its field.h, and gives it:
 *
 *     NEGATED_INVERSE     -1 / p (mod 2^64)
 *     OVERFLOW_WORDS(n)   the words of n * 2^(32*FE_WORDS) (mod p), for n < 4
 *     modulus(i)          which is only declared here
 *     BATCH_IN_CACHE      1 to cut the code of a batch on nine 32-bit limbs to about 1 KB, else 0
 */
#ifndef GOLD448_DIVSTEPS_H
#define GOLD448_DIVSTEPS_H

#if KERNEL_WORD_BITS == 64
typedef int64_t limb;
typedef uint64_t unsigned_limb;
__extension__ typedef __int128 wide;
#define BITS 62
#define PACKED_STEPS 16
#define FIELD 20
#define PRODUCT(a, b) ((wide)(a) * (b))
#else
typedef int32_t limb;
typedef uint32_t unsigned_limb;
typedef int64_t wide;
#define BITS 30
#define PACKED_STEPS (BATCH_IN_CACHE ? 5 : 8)
#define FIELD 10
#define PRODUCT signed_wide_product
#endif

/* In a cache, the packed steps are a loop, and both transformations call one function. */
#if BATCH_IN_CACHE
#define EACH_PACKING KEEP_ROLLED
#define TRANSFORM GOLD448_NOINLINE static
#define CALLS_TRANSFORM GOLD448_INLINE
#else
#define EACH_PACKING GOLD448_UNROLL
#define TRANSFORM GOLD448_INLINE
#define CALLS_TRANSFORM GOLD448_NOINLINE static
#endif

#define STEPS ((3787 * (uint32_t)FE_BITS + 2166) / 1644)
#define LIMBS (FE_BITS / BITS + 1)
#define LOW_BITS (((limb)1 << BITS) - 1)

/* The sum of at[i] * 2^(BITS*i). `transform` leaves all but the top limb in [0, 2^BITS), so the top
 * limb has the number's sign. */
typedef struct {
    limb at[LIMBS];
} number;

/* A batch takes (f, g) to (ff*f + fg*g, gf*f + gg*g) / 2^BITS. Each step at most doubles a row's
 * sum of absolute values, so |ff| + |fg| and |gf| + |gg| are at most 2^BITS. */
typedef struct {
    limb ff, fg, gf, gg;
} transition;

/* All ones if the value is negative, else zero. */
GOLD448_INLINE limb mask_if_negative(limb value)
{
    limb mask = value >> (BITS + 1);
    HIDE_VALUE(mask);
    return mask;
}

/* Limb i of p. The limbs are signed, so that most are zero. */
GOLD448_INLINE limb modulus(unsigned i);

#ifdef GOLD448_CHECK_BOUNDS
/* The sign of x - (k*p + offset): -1, 0 or 1. */
static int compare(const number *x, int k, int offset)
{
    wide carry = -offset;
    limb low_bits = 0;
    for (unsigned i = 0; i < LIMBS; i++) {
        carry += x->at[i] - (wide)k * modulus(i);
        low_bits |= (limb)carry & LOW_BITS;
        carry >>= BITS;
    }
    return carry < 0 ? -1 : carry > 0 || low_bits != 0;
}

static int row_is_bounded(wide a, wide b)
{
    return (a < 0 ? -a : a) + (b < 0 ? -b : b) <= (wide)1 << BITS;
}
#endif

/* One step on f, g and zeta. Being linear, it also serves for the packed rows below. */
GOLD448_INLINE void divstep(limb *zeta, limb *f, limb *g)
{
#if KERNEL_WORD_BITS == 64
    /* change = 0 for an even g, and otherwise -f in a swap, or f. */
    limb positive = mask_if_negative(*zeta), odd = -(*g & 1);
    HIDE_VALUE(odd);
    const limb swap = positive & odd, change = ((*f ^ positive) - positive) & odd;
    *f ^= (*f ^ *g) & swap;
    *g = (*g + change) >> 1;
    *zeta = (*zeta ^ swap) - 1; /* -zeta - 2 after a swap, else zeta - 1 */
#else
    /* g += sign*f, where sign is 0 for an even g, -1 in a swap, and otherwise 1. A swap then adds
     * the new g to f, which gives the old g. Multiplying takes half the instructions of masking. */
    limb odd = *g & 1;
    HIDE_VALUE(odd);
    limb swap = odd & (limb)((unsigned_limb)*zeta >> (BITS + 1));
    HIDE_VALUE(swap);
    limb sign = odd - 2 * swap;
    HIDE_VALUE(sign);
    *g += sign * *f;
    *f += swap * *g;
    *g >>= 1;
    *zeta = (*zeta ^ -swap) - 1; /* -zeta - 2 after a swap, else zeta - 1 */
    HIDE_VALUE(*g);              /* or the shift is repeated for each use */
    HIDE_VALUE(*zeta);           /* or its sign becomes a comparison */
#endif
}

/* Up to PACKED_STEPS steps, with each row of the matrix packed into one word beside its number:
 *
 *     f_row = f + ff*2^FIELD + fg*2^(2*FIELD)        g_row = g + gf*2^FIELD + gg*2^(2*FIELD)
 *
 * Here f and g are only the low PACKED_STEPS bits. The matrix starts as 2^steps times the identity,
 * so halving it with g is exact. The new g_row is half a sum of the old rows, so no field passes
 * 2^PACKED_STEPS in absolute value. */
GOLD448_INLINE transition packed_divsteps(limb *zeta, unsigned_limb f, unsigned_limb g,
                                          unsigned steps)
{
    const unsigned_limb low = ((unsigned_limb)1 << PACKED_STEPS) - 1;
    limb f_row = (limb)(f & low) + ((limb)1 << (FIELD + steps));
    limb g_row = (limb)(g & low) + ((limb)1 << (2 * FIELD + steps));
    GOLD448_UNROLL
    for (unsigned step = 0; step < steps; step++)
        divstep(zeta, &f_row, &g_row);
    /* Adding half its range to each of the two low fields makes it borrow from no other. */
    const limb half = (limb)1 << (FIELD - 1), field = 2 * half - 1;
    f_row += half + (half << FIELD);
    g_row += half + (half << FIELD);
    return (transition){(f_row >> FIELD & field) - half, f_row >> 2 * FIELD,
                        (g_row >> FIELD & field) - half, g_row >> 2 * FIELD};
}

/* Sets t to the matrix of a batch, from the low limbs of f and g, and returns the new zeta.
 * `all` is the product of the matrices so far. */
GOLD448_NOINLINE static limb divsteps(transition *t, limb zeta, unsigned_limb f, unsigned_limb g)
{
    transition all = {1, 0, 0, 1};
    EACH_PACKING
    for (unsigned done = 0; done < BITS; done += PACKED_STEPS) {
        /* Where the packings divide a batch, this makes `steps` a constant even in a loop. */
        const unsigned left = BITS % PACKED_STEPS ? BITS - done : PACKED_STEPS;
        const unsigned steps = left < PACKED_STEPS ? left : PACKED_STEPS;
        const transition s = packed_divsteps(&zeta, f, g, steps);
        const unsigned_limb next_f = ((unsigned_limb)s.ff * f + (unsigned_limb)s.fg * g) >> steps;
        g = ((unsigned_limb)s.gf * f + (unsigned_limb)s.gg * g) >> steps;
        f = next_f;
        all = (transition){s.ff * all.ff + s.fg * all.gf, s.ff * all.fg + s.fg * all.gg,
                           s.gf * all.ff + s.gg * all.gf, s.gf * all.fg + s.gg * all.gg};
    }
    *t = all;
    return zeta;
}

#ifndef KERNEL_HAS_MULTIPLY_ADD
GOLD448_INLINE wide signed_multiply_add(wide sum, limb a, limb b)
{
    return sum + PRODUCT(a, b);
}
#endif

/* x = (ff*x + fg*y + x_multiple*p) / 2^BITS, and y = (gf*x + gg*y + y_multiple*p) / 2^BITS, both
 * from the old values. The multiples must be 0 unless `modular`. The divisions must be exact. */
TRANSFORM void transform(number *x, number *y, const transition *t, int modular, limb x_multiple,
                         limb y_multiple)
{
    const limb ff = t->ff, fg = t->fg, gf = t->gf, gg = t->gg;
    wide new_x = 0, new_y = 0;
    GOLD448_UNROLL
    for (unsigned i = 0; i < LIMBS; i++) {
        const limb old_x = x->at[i], old_y = y->at[i];
        new_x = signed_multiply_add(signed_multiply_add(new_x, ff, old_x), fg, old_y);
        new_y = signed_multiply_add(signed_multiply_add(new_y, gf, old_x), gg, old_y);
        if ((modular || BATCH_IN_CACHE) && modulus(i) != 0) {
            new_x = signed_multiply_add(new_x, x_multiple, modulus(i));
            new_y = signed_multiply_add(new_y, y_multiple, modulus(i));
        }
        GOLD448_ASSERT(i > 0 || ((new_x | new_y) & LOW_BITS) == 0);
        if (i > 0) {
            x->at[i - 1] = (limb)new_x & LOW_BITS;
            y->at[i - 1] = (limb)new_y & LOW_BITS;
        }
        new_x >>= BITS;
        new_y >>= BITS;
    }
    x->at[LIMBS - 1] = (limb)new_x;
    y->at[LIMBS - 1] = (limb)new_y;
}

/* The steps were chosen to make these divisions exact, so no multiple of p is needed. */
CALLS_TRANSFORM void transform_exactly(number *f, number *g, const transition *t)
{
    GOLD448_ASSERT(row_is_bounded(t->ff, t->fg) && row_is_bounded(t->gf, t->gg));
    transform(f, g, t, 0, 0, 0);
    GOLD448_ASSERT(compare(f, -1, 0) >= 0 && compare(f, 1, 0) <= 0 && (f->at[0] & 1));
    GOLD448_ASSERT(compare(g, -1, 0) >= 0 && compare(g, 1, 0) <= 0);
}

/* Returns m such that u*d + v*e + m*p = 0 (mod 2^BITS), so that the division by 2^BITS that follows
 * is exact, and such that the quotient lies in (-2p, p), as d and e do.
 *
 * Adding p to a negative d or e brings it into (-p, p), and adds u or v to m: that is `lift`. As
 * |u| + |v| <= 2^BITS, the sum then lies in (-2^BITS * p, 2^BITS * p). Modulo 2^BITS, m must be
 * -(u*d + v*e) / p, which is `low`. The largest such m that is at most `lift` takes less than
 * 2^BITS * p off the sum. */
GOLD448_INLINE limb multiple_of_p(const number *d, const number *e, limb u, limb v)
{
    limb lift = (u & mask_if_negative(d->at[LIMBS - 1])) + (v & mask_if_negative(e->at[LIMBS - 1]));
    unsigned_limb low =
        (unsigned_limb)u * (unsigned_limb)d->at[0] + (unsigned_limb)v * (unsigned_limb)e->at[0];
    low *= (unsigned_limb)NEGATED_INVERSE;
    return lift - (limb)(((unsigned_limb)lift - low) & LOW_BITS);
}

CALLS_TRANSFORM void transform_mod_p(number *d, number *e, const transition *t)
{
    transform(d, e, t, 1, multiple_of_p(d, e, t->ff, t->fg), multiple_of_p(d, e, t->gf, t->gg));
    GOLD448_ASSERT(compare(d, -2, 0) > 0 && compare(d, 1, 0) < 0);
    GOLD448_ASSERT(compare(e, -2, 0) > 0 && compare(e, 1, 0) < 0);
}

/* r = a, below p. `pending` has the `held` bits that are read and not yet written. */
static void number_from_fe(number *r, const fe *a)
{
    uint32_t words[FE_WORDS];
    wide pending = 0;
    unsigned held = 0, next = 0;
    fe_to_words(words, a);
    for (unsigned i = 0; i < LIMBS; i++) {
        for (; held < BITS && next < FE_WORDS; held += 32)
            pending += (wide)words[next++] << held;
        r->at[i] = (limb)pending & LOW_BITS;
        pending >>= BITS;
        held -= BITS;
    }
}

/* r = 2p + d, or 2p - d if `negate` is all ones. For d in (-2p, p), either lies in (0, 4p). */
static void number_to_fe(fe *r, const number *d, limb negate)
{
    uint32_t words[FE_WORDS];
    wide pending = 0;
    unsigned held = 0, next = 0;
    for (unsigned i = 0; i < FE_WORDS; i++) {
        for (; held < 32; held += BITS, next++) {
            limb digit = (d->at[next] ^ negate) - negate + 2 * modulus(next);
            pending += (wide)digit * ((wide)1 << held);
        }
        words[i] = (uint32_t)pending;
        pending >>= 32;
        held -= 32;
    }
    fe_from_words(r, words);

    /* What is left, 3 at most, is the multiple of 2^(32*FE_WORDS). */
    GOLD448_ASSERT(pending >= 0 && pending < 4);
    const uint32_t excess[FE_WORDS] = OVERFLOW_WORDS((uint32_t)pending);
    fe folded;
    fe_from_words(&folded, excess);
    fe_add(r, r, &folded);
}

/* Leaves f = +-1 and d*a = f (mod p), unless a = 0. Returns zeta, by which a test counts steps. */
GOLD448_INLINE limb all_divsteps(number *f, number *d, const fe *a)
{
    number g, e = {{1}};
    transition t;
    limb zeta = -1;
    *d = (number){{0}};
    for (unsigned i = 0; i < LIMBS; i++)
        f->at[i] = modulus(i);
    number_from_fe(&g, a);
#ifdef GOLD448_CHECK_BOUNDS
    const int a_is_zero = compare(&g, 0, 0) == 0;
#endif
    for (unsigned done = 0; done < STEPS; done += BITS) {
        zeta = divsteps(&t, zeta, (unsigned_limb)f->at[0], (unsigned_limb)g.at[0]);
        transform_exactly(f, &g, &t);
        transform_mod_p(d, &e, &t);
    }
    GOLD448_ASSERT(compare(&g, 0, 0) == 0);
    GOLD448_ASSERT(compare(f, 0, 1) == 0 || compare(f, 0, -1) == 0 ||
                   (compare(f, 1, 0) == 0 && a_is_zero));
    return zeta;
}

void FE_NAME(invert)(fe *r, const fe *a)
{
    number f, d;
    all_divsteps(&f, &d, a);
    number_to_fe(r, &d, mask_if_negative(f.at[LIMBS - 1]));
}

#endif
