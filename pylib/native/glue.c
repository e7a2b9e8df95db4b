#include "glue.h"

enum { CLAIMS_AT_ONCE = 64 };

void gold448_glue_key_init(gold448_ed448_key *key, uint8_t public_key[57], const uint8_t seed[57])
{
    gold448_ed448_key_init(key, seed);
    gold448_ed448_public(public_key, key);
}

void gold448_glue_key_wipe(gold448_ed448_key *key)
{
    gold448_wipe(key, sizeof *key);
}

static gold448_claim claim_of(const gold448_prepared_key *key, const uint8_t sig[114],
                              const uint8_t *msg, size_t msg_len, const uint8_t *ctx,
                              size_t ctx_len, int prehashed)
{
    return (gold448_claim){.key = key,
                           .sig = sig,
                           .msg = msg,
                           .msg_len = msg_len,
                           .ctx = ctx,
                           .ctx_len = ctx_len,
                           .prehashed = prehashed};
}

int gold448_glue_verify(const gold448_prepared_key *key, const uint8_t sig[114], const uint8_t *msg,
                        size_t msg_len, const uint8_t *ctx, size_t ctx_len, int prehashed)
{
    const gold448_claim claim = claim_of(key, sig, msg, msg_len, ctx, ctx_len, prehashed);
    return gold448_prepared_verify(&claim);
}

int gold448_glue_first_verify(gold448_prepared_key *key, const uint8_t public_key[57],
                              const uint8_t sig[114], const uint8_t *msg, size_t msg_len,
                              const uint8_t *ctx, size_t ctx_len, int prehashed)
{
    const gold448_claim claim = claim_of(key, sig, msg, msg_len, ctx, ctx_len, prehashed);
    return gold448_prepared_first_verify(key, public_key, &claim);
}

void gold448_glue_verify_many(int *statuses, gold448_prepared_key **keys, const uint8_t *sigs,
                              char **msgs, const size_t *msg_lens, size_t count, const uint8_t *ctx,
                              size_t ctx_len, int prehashed)
{
    gold448_claim claims[CLAIMS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        const size_t slot = i % CLAIMS_AT_ONCE;
        claims[slot] = claim_of(keys[i], sigs + GOLD448_ED448_SIGNATURE_SIZE * i,
                                (const uint8_t *)msgs[i], msg_lens[i], ctx, ctx_len, prehashed);
        if (slot + 1 == CLAIMS_AT_ONCE || i + 1 == count)
            gold448_verify_many(statuses + i - slot, claims, slot + 1);
    }
}
