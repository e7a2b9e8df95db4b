/* `fev`: a vector of field elements, one to a lane. This is the contract that each vector kernel
 * meets for each prime, with the operations that need not know what a limb is.
 *
 * The kernel's header for the prime includes this file, after it has defined:
 *
 *   row, FEV_LIMBS       an fev is FEV_LIMBS vectors of this type, and a sum is theirs. A row has
 *                        eight slots, so with four lanes each element has two limbs in it
 *   FEV_NAME(routine)    the external name of a routine
 *   FEV_MAX_FACTOR       the largest magnitude of a factor
 *   FEV_INPUT            the magnitude that fev_from_words gives
 *   FEV_NEGATED          that of -a, for an a of magnitude 1
 *   FEV_MAX_NEGATED      the largest that can be negated; it grows by FEV_NEGATED - 1
 *   pack(first, second)                     a row with these vectors' lanes in each lane's slots
 *   limb_within(limb, i, slot, magnitude)   whether that limb of row i keeps to the magnitude
 *   row_negate_where(limbs, i, mask)        row i of mask ? -a : a
 *   row_permute(limbs, from)                as `permute`, by slots; only with four lanes
 *
 * A field of four lanes for 2^448 - 2^224 - 1 also has fev_to_factor, which makes a valid factor of
 * any sum in the formulas. One that serves only a ladder needs no sqr.
 *
 * Bounds: products have magnitude 1, and magnitudes add in sums. Under -DGOLD448_CHECK_BOUNDS one
 * more row takes each lane's magnitude through every sum, shuffle and selection. So that build
 * checks the worst case, as well as the limbs at hand.
 * Overlap: any arguments may be the same object. */
#ifndef GOLD448_LANES_FEV_H
#define GOLD448_LANES_FEV_H

#ifdef GOLD448_CHECK_BOUNDS
#define FEV_ROWS (FEV_LIMBS + 1)
#else
#define FEV_ROWS FEV_LIMBS
#endif

#define FEV_WORDS ((FE_BITS + 63) / 64)

#define EACH_ROW(i) GOLD448_UNROLL for (unsigned i = 0; i < FEV_ROWS; i++)
#define EACH_LIMB(i) GOLD448_UNROLL for (unsigned i = 0; i < FEV_LIMBS; i++)

typedef struct {
    row limb[FEV_ROWS];
} fev;

#define SLOTS_IN_LANE (SLOTS / LANES)

/* fev_needs asserts that no lane's magnitude is above `most`, and returns them. fev_gives records a
 * result's. Both do nothing in an unchecked build. */
#ifdef GOLD448_CHECK_BOUNDS
GOLD448_NOINLINE __attribute__((unused)) static void fev_check(const fev *a, const vec *most)
{
    for (unsigned slot = 0; slot < SLOTS; slot++) {
        const uint64_t magnitude = (uint64_t)a->limb[FEV_LIMBS][slot];
        GOLD448_ASSERT(magnitude <= (*most)[slot / SLOTS_IN_LANE]);
        for (unsigned i = 0; i < FEV_LIMBS; i++)
            GOLD448_ASSERT(limb_within(a->limb[i][slot], i, slot, magnitude));
    }
}

GOLD448_INLINE vec fev_needs(const fev *a, vec most)
{
    vec magnitudes = {0};
    fev_check(a, &most);
    EACH (lane, LANES)
        magnitudes[lane] = (uint64_t)a->limb[FEV_LIMBS][lane * SLOTS_IN_LANE];
    return magnitudes;
}

GOLD448_INLINE void fev_gives(fev *r, vec magnitudes)
{
    r->limb[FEV_LIMBS] = pack(magnitudes, magnitudes);
    fev_check(r, &magnitudes);
}
#else
GOLD448_INLINE vec fev_needs(const fev *a, vec most)
{
    (void)a;
    return most;
}

GOLD448_INLINE void fev_gives(fev *r, vec magnitudes)
{
    (void)r, (void)magnitudes;
}
#endif

/* ---- The kernel's side. The wrappers below have the contracts. ---- */

void FEV_NAME(mul)(fev *r, const fev *a, const fev *b);
void FEV_NAME(sqr)(fev *r, const fev *a);
void FEV_NAME(mul_small)(fev *r, const fev *a, const vec *factors);
GOLD448_INLINE fev limbs_from_words(const vec words[FEV_WORDS]);

/* One lane of magnitude 1, as an element of magnitude 1. */
void FEV_NAME(lane)(fe *r, const fev *a, unsigned lane);

/* ---- Products, of magnitude 1. ---- */

GOLD448_INLINE void fev_mul(fev *r, const fev *a, const fev *b)
{
    fev_needs(a, broadcast(FEV_MAX_FACTOR)), fev_needs(b, broadcast(FEV_MAX_FACTOR));
    FEV_NAME(mul)(r, a, b);
    fev_gives(r, broadcast(1));
}

GOLD448_INLINE void fev_sqr(fev *r, const fev *a)
{
    fev_needs(a, broadcast(FEV_MAX_FACTOR));
    FEV_NAME(sqr)(r, a);
    fev_gives(r, broadcast(1));
}

/* Each lane's factor is below 2^17. */
GOLD448_INLINE void fev_mul_small(fev *r, const fev *a, vec factors)
{
    fev_needs(a, broadcast(FEV_MAX_FACTOR));
    for (unsigned lane = 0; lane < LANES; lane++)
        GOLD448_ASSERT(factors[lane] >> 17 == 0);
    FEV_NAME(mul_small)(r, a, &factors);
    fev_gives(r, broadcast(1));
}

/* ---- Into the lanes. ---- */

/* Numbers below 2^17, of magnitude 1. */
GOLD448_INLINE fev fev_small(vec values)
{
    fev r = {{pack(values, broadcast(0))}};
    fev_gives(&r, broadcast(1));
    return r;
}

/* Numbers below 2^FE_BITS, where words[i] holds bits 64*i and up of each. */
GOLD448_INLINE fev fev_from_words(const vec words[FEV_WORDS])
{
    fev r = limbs_from_words(words);
    fev_gives(&r, broadcast(FEV_INPUT));
    return r;
}

/* Puts a number into one lane of such words. x86-64 is little-endian. */
GOLD448_INLINE void words_set_lane(vec words[FEV_WORDS], unsigned lane, const void *number)
{
    GOLD448_UNROLL
    for (unsigned i = 0; i < FEV_WORDS; i++) {
        uint64_t word;
        __builtin_memcpy(&word, (const uint8_t *)number + 8 * i, 8);
        words[i][lane] = word;
    }
}

static inline fev fev_from_elements(const fe *const elements[LANES])
{
    vec words[FEV_WORDS] = {{0}};
    for (unsigned lane = 0; lane < LANES; lane++) {
        uint32_t number[FE_WORDS];
        fe_to_words(number, elements[lane]);
        words_set_lane(words, lane, number);
    }
    return fev_from_words(words);
}

/* ---- Linear operations. A mask may be secret, once it has been through HIDE_VECTOR. ---- */

GOLD448_INLINE fev fev_add(fev a, fev b)
{
    EACH_ROW (i)
        a.limb[i] += b.limb[i];
    return a;
}

/* mask ? -a : a in each lane. */
GOLD448_INLINE fev fev_negate_where(fev a, vec mask)
{
    const vec magnitudes = fev_needs(&a, CHOOSE(broadcast(FEV_MAX_NEGATED), broadcast(-1), mask));
    EACH_LIMB (i)
        a.limb[i] = row_negate_where(a.limb[i], i, pack(mask, mask));
    fev_gives(&a, magnitudes + (mask & (FEV_NEGATED - 1)));
    return a;
}

GOLD448_INLINE fev fev_sub(fev a, fev b)
{
    return fev_add(a, fev_negate_where(b, broadcast(-1)));
}

/* mask ? a : b in each lane. */
GOLD448_INLINE fev fev_select(fev a, fev b, vec mask)
{
    EACH_ROW (i)
        a.limb[i] = CHOOSE(a.limb[i], b.limb[i], pack(mask, mask));
    return a;
}

#if LANES == 4

/* Four lanes out of the eight of a and b. The numbers are constants. */
GOLD448_INLINE row row_mix(row a, row b, int first, int second, int third, int fourth)
{
#define LANE(i) ((i) < 4 ? a : b)[(i) % 4 * 2], ((i) < 4 ? a : b)[(i) % 4 * 2 + 1]
    return (row){LANE(first), LANE(second), LANE(third), LANE(fourth)};
#undef LANE
}

GOLD448_INLINE fev fev_mix(fev a, fev b, int first, int second, int third, int fourth)
{
    EACH_ROW (i)
        a.limb[i] = row_mix(a.limb[i], b.limb[i], first, second, third, fourth);
    return a;
}

GOLD448_INLINE fev fev_shuffle(fev a, int first, int second, int third, int fourth)
{
    return fev_mix(a, a, first, second, third, fourth);
}

/* Lane i becomes lane from[i], which may be secret. */
GOLD448_INLINE fev fev_permute(fev a, vec from)
{
    const row slots = pack(2 * from, 2 * from + 1);
    EACH_ROW (i)
        a.limb[i] = row_permute(a.limb[i], slots);
    return a;
}

/* (a b c d) becomes (a + b, a - b, c + d, c - d). */
GOLD448_INLINE fev fev_sums_and_differences(fev a)
{
    return fev_add(fev_shuffle(a, 1, 0, 3, 2), fev_negate_where(a, MASK(0, 1, 0, 1)));
}

#endif

#endif
