/* Symbols for the field operations that are inline, and for calls whose arguments overlap.
 * Each prime's file includes this after its field.h, with AGREE as its curve's function. */
void FE_NAME(test_add)(fe *r, const fe *a, const fe *b)
{
    fe_add(r, a, b);
}

void FE_NAME(test_sub)(fe *r, const fe *a, const fe *b)
{
    fe_sub(r, a, b);
}

void FE_NAME(test_from_bytes)(fe *r, const uint8_t *bytes)
{
    FE_NAME(from_bytes)(r, bytes);
    fe_gives(r, 1);
}

/* a = (a*b)^2 + b - b, every step in place. */
void FE_NAME(test_in_place)(fe *a, fe *b)
{
    fe_mul(a, a, b);
    fe_sqr(a, a);
    fe_mul_word(b, b, 1);
    fe_add(a, a, b);
    fe_sub(a, a, b);
}

/* The result goes to `inputs + offset`, over the secret and the peer's key that follows it. */
int FE_NAME(test_agree_in_place)(uint8_t *inputs, unsigned offset)
{
    return AGREE(inputs + offset, inputs, inputs + 4 * FE_WORDS);
}
