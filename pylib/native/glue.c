#include "glue.h"

enum { CLAIMS_AT_ONCE = 64 };

int gold448_glue_verify(const gold448_prepared_key *key, const uint8_t sig[114], const uint8_t *msg,
                        size_t msg_len, const uint8_t *ctx, size_t ctx_len, int prehashed)
{
    const gold448_claim claim = {.key = key,
                                 .sig = sig,
                                 .msg = msg,
                                 .msg_len = msg_len,
                                 .ctx = ctx,
                                 .ctx_len = ctx_len,
                                 .prehashed = prehashed};
    return gold448_prepared_verify(&claim);
}

void gold448_glue_verify_many(int *statuses, gold448_prepared_key **keys, const uint8_t *sigs,
                              char **msgs, const size_t *msg_lens, size_t count, const uint8_t *ctx,
                              size_t ctx_len, int prehashed)
{
    gold448_claim claims[CLAIMS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        const size_t slot = i % CLAIMS_AT_ONCE;
        claims[slot] = (gold448_claim){.key = keys[i],
                                       .sig = sigs + GOLD448_ED448_SIGNATURE_SIZE * i,
                                       .msg = (const uint8_t *)msgs[i],
                                       .msg_len = msg_lens[i],
                                       .ctx = ctx,
                                       .ctx_len = ctx_len,
                                       .prehashed = prehashed};
        if (slot + 1 == CLAIMS_AT_ONCE || i + 1 == count)
            gold448_verify_many(statuses + i - slot, claims, slot + 1);
    }
}
