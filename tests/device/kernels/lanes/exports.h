/* The operations of the fev that was included before, on unaligned rows, in the build that checks
 * bounds. EXPORT is the function's name, and HAS_ALL is 0 for a field that serves only a ladder. */
#define SIZE (FEV_LIMBS * sizeof(row))

enum { MUL, UNCHECKED_MUL, MUL_SMALL, FROM_WORDS, NEGATE, SQR, SCALE, TO_FACTOR };

static fev load(const void *rows, unsigned magnitude)
{
    fev r;
    __builtin_memcpy(&r, rows, SIZE);
    fev_gives(&r, broadcast(magnitude));
    return r;
}

static fev apply(size_t operation, const uint8_t *x, const uint8_t *y)
{
    fev a, b, r;
    if (operation == UNCHECKED_MUL) {
        __builtin_memcpy(&a, x, SIZE);
        __builtin_memcpy(&b, y, SIZE);
        FEV_NAME(mul)(&r, &a, &b);
        fev_gives(&r, broadcast(1));
        return r;
    }
    if (operation == FROM_WORDS) {
        vec words[FEV_WORDS] = {{0}};
        for (unsigned lane = 0; lane < LANES; lane++)
            words_set_lane(words, lane, x + 8 * FEV_WORDS * lane);
        return fev_from_words(words);
    }
    if (operation == NEGATE)
        return fev_negate_where(load(x, 1), broadcast(-1));
#if HAS_ALL && LANES == 4
    if (operation == TO_FACTOR)
        return fev_to_factor(load(x, 15));
#endif
    a = load(x, FEV_MAX_FACTOR);
    if (operation == MUL_SMALL) {
        fev_mul_small(&a, &a, broadcast((1 << 17) - 1));
#if HAS_ALL
    } else if (operation == SQR) {
        fev_sqr(&a, &a);
#endif
#if LANES == 4
    } else if (operation == SCALE) {
        scaling by_u;
        b = fev_shuffle(load(y, 1), 3, 3, 3, 3);
        scaling_init(&by_u, &b);
        a = scale(&a, &by_u);
#endif
    } else {
        b = load(y, FEV_MAX_FACTOR);
        fev_mul(&a, &a, &b);
    }
    return a;
}

/* `canonical` gets each lane of the result, through a product by 1. */
void EXPORT(void *rows, uint8_t *canonical, const void *x, const void *y, size_t operation)
{
    fev r = apply(operation, x, y);
    __builtin_memcpy(rows, &r, SIZE);
    fev_mul_small(&r, &r, broadcast(1));
    for (unsigned lane = 0; lane < LANES; lane++) {
        uint32_t words[FE_WORDS];
        fe element;
        FEV_NAME(lane)(&element, &r, lane);
        fe_to_words(words, &element);
        __builtin_memcpy(canonical + sizeof words * lane, words, sizeof words);
    }
}
