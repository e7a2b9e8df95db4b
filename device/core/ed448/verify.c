/* Ed448 verification (RFC 8032, section 5.2.7). Everything here is public and takes variable time.
 */
#include "../hash/shake.h"
#include "equation.h"

int gold448_ed448_check_public(const uint8_t public_key[57])
{
    point a;
    return key_status(gold448_edwards_decode_vartime(&a, public_key));
}

/* [S] B = R + [k] A is the cofactored equation on the twisted curve. With k = n / d it becomes
 * [d*S] B - [d] R - [n] A = 0, which takes half as many doublings. */
int gold448_equation_set_factors(equation *e, const uint8_t sig[114], const scalar *k)
{
    const scalar zero = {{0}};
    scalar *s = &e->of_base, *n = &e->terms[TERM_A].factor, *d = &e->terms[TERM_R].factor;
    gold448_words_from_bytes(s->word, sig + 57);
    if (sig[113] != 0 || !gold448_scalar_less_vartime(s, &gold448_order))
        return GOLD448_ERR_S_RANGE;
    e->terms[TERM_A].negative = !gold448_scalar_to_fraction_vartime(n, d, k);
    e->terms[TERM_R].negative = 1;
    gold448_scalar_mul_add(s, s, d, &zero);
    return GOLD448_OK;
}

/* Does all that is left once A is set. */
static int check_equation(equation *e, const uint8_t sig[114], const scalar *k)
{
    int status = r_status(gold448_edwards_decode_vartime(&e->terms[TERM_R].base, sig));
    if (status == GOLD448_OK)
        status = gold448_equation_set_factors(e, sig, k);
    if (status != GOLD448_OK)
        return status;
    return gold448_equation_holds_vartime(e) ? GOLD448_OK : GOLD448_ERR_MISMATCH;
}

GOLD448_NOINLINE static int check(const uint8_t sig[114], const uint8_t public_key[57],
                                  const scalar *k)
{
    equation e;
    const int status =
        key_status(gold448_edwards_decode_vartime(&e.terms[TERM_A].base, public_key));
    return status == GOLD448_OK ? check_equation(&e, sig, k) : status;
}

/* The hashing is kept out of line, so that its stack is free again for `check`. */
GOLD448_NOINLINE static void finish_challenge(scalar *k, gold448_hash *hash)
{
    uint8_t digest[ED448_HASH_SIZE];
    gold448_shake_finish(hash, digest, sizeof digest);
    gold448_scalar_from_hash(k, digest);
}

GOLD448_NOINLINE void gold448_ed448_challenge(scalar *k, const uint8_t sig[114],
                                              const uint8_t public_key[57], const domain *dom,
                                              const uint8_t *msg, size_t msg_len)
{
    gold448_hash hash;
    gold448_ed448_hash_start(&hash, dom, sig, public_key);
    gold448_shake_absorb(&hash, msg, msg_len);
    finish_challenge(k, &hash);
}

static int verify(const uint8_t sig[114], const uint8_t public_key[57], const domain *dom,
                  const uint8_t *msg, size_t msg_len)
{
    scalar k;
    if (dom->context_size > GOLD448_ED448_CONTEXT_MAX)
        return GOLD448_ERR_CONTEXT_LENGTH;
    gold448_ed448_challenge(&k, sig, public_key, dom, msg, msg_len);
    return check(sig, public_key, &k);
}

int gold448_ed448_verify(const uint8_t sig[114], const uint8_t public_key[57], const uint8_t *msg,
                         size_t msg_len, const uint8_t *ctx, size_t ctx_len)
{
    return verify(sig, public_key, &(domain){0, ctx, ctx_len}, msg, msg_len);
}

int gold448_ed448ph_verify(const uint8_t sig[114], const uint8_t public_key[57],
                           const uint8_t digest[64], const uint8_t *ctx, size_t ctx_len)
{
    return verify(sig, public_key, &(domain){1, ctx, ctx_len}, digest, GOLD448_ED448_DIGEST_SIZE);
}

int gold448_ed448_verify_init(gold448_ed448_verifier *verifier, const uint8_t sig[114],
                              const uint8_t public_key[57], const uint8_t *ctx, size_t ctx_len)
{
    verifier->open = ctx_len <= GOLD448_ED448_CONTEXT_MAX;
    if (!verifier->open)
        return GOLD448_ERR_CONTEXT_LENGTH;
    gold448_copy(verifier->sig, sig, sizeof verifier->sig);
    gold448_copy(verifier->public_key, public_key, sizeof verifier->public_key);
    gold448_ed448_hash_start(&verifier->challenge_hash, &(domain){0, ctx, ctx_len}, verifier->sig,
                             verifier->public_key);
    return GOLD448_OK;
}

int gold448_ed448_verify_update(gold448_ed448_verifier *verifier, const uint8_t *data, size_t size)
{
    if (!verifier->open)
        return GOLD448_ERR_STATE;
    gold448_shake_absorb(&verifier->challenge_hash, data, size);
    return GOLD448_OK;
}

int gold448_ed448_verify_final(gold448_ed448_verifier *verifier)
{
    scalar k;
    if (!verifier->open)
        return GOLD448_ERR_STATE;
    verifier->open = 0;
    finish_challenge(&k, &verifier->challenge_hash);
    return check(verifier->sig, verifier->public_key, &k);
}
