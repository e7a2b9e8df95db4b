/* Ed448 verification (RFC 8032, section 5.2.7). Everything here is public and takes variable time.
 */
#include "ed448.h"
#include "edwards.h"
#include "shake.h"

static int decode(point *r, const uint8_t encoded[57], int not_a_point, int small_order)
{
    const decoding outcome = gold448_edwards_decode_vartime(r, encoded);
    return outcome == DECODED ? GOLD448_OK : outcome == SMALL_ORDER ? small_order : not_a_point;
}

static int decode_key(point *r, const uint8_t public_key[57])
{
    return decode(r, public_key, GOLD448_ERR_KEY_ENCODING, GOLD448_ERR_KEY_SMALL_ORDER);
}

int gold448_ed448_check_public(const uint8_t public_key[57])
{
    point a;
    return decode_key(&a, public_key);
}

/* Checks [S] B = R + [k] A on the twisted curve, where that is the cofactored equation. With
 * k = n / d it becomes [d S] B - [d] R - [n] A = 0, which takes half as many doublings. */
GOLD448_NOINLINE static int check(const uint8_t sig[114], const uint8_t public_key[57],
                                  const scalar *k)
{
    static const scalar zero = {{0}};
    point a, r;
    scalar s, n, d;
    int status = decode_key(&a, public_key);
    if (status == GOLD448_OK)
        status = decode(&r, sig, GOLD448_ERR_R_ENCODING, GOLD448_ERR_R_SMALL_ORDER);
    if (status != GOLD448_OK)
        return status;
    gold448_words_from_bytes(s.word, sig + 57);
    if (sig[113] != 0 || !gold448_scalar_less_vartime(&s, &gold448_order))
        return GOLD448_ERR_S_RANGE;

    const int negative = gold448_scalar_to_fraction_vartime(&n, &d, k);
    gold448_scalar_mul_add(&s, &s, &d, &zero);
    const term terms[2] = {{&r, &d, 1}, {&a, &n, !negative}};
    return gold448_point_sum_is_identity_vartime(&s, terms) ? GOLD448_OK : GOLD448_ERR_MISMATCH;
}

/* The hashing is kept out of line, so that its stack is free again for `check`. */
GOLD448_NOINLINE static void finish_challenge(scalar *k, gold448_hash *hash)
{
    uint8_t digest[ED448_HASH_SIZE];
    gold448_shake_finish(hash, digest, sizeof digest);
    gold448_scalar_from_hash(k, digest);
}

GOLD448_NOINLINE static void challenge(scalar *k, const uint8_t sig[114],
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
    challenge(&k, sig, public_key, dom, msg, msg_len);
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
