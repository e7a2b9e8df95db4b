#include "mode.h"

gold448_Error mode_harden(mode *how)
{
    if (how->hardened)
        return NO_ERROR;
    const gold448_Error error = entropy_draw(how->random, NULL, 0);
    how->hardened = error == NO_ERROR;
    return error;
}

int mode_x448(const mode *how, uint8_t *shared, const uint8_t *secret, const uint8_t *peer)
{
    if (how->hardened)
        return gold448_x448_hardened(shared, secret, peer, how->random);
    return gold448_x448(shared, secret, peer);
}

void mode_x448_public(const mode *how, uint8_t *public_key, const uint8_t *secret)
{
    if (how->hardened)
        gold448_x448_public_hardened(public_key, secret, how->random);
    else
        gold448_x448_public(public_key, secret);
}

int mode_key_init(const mode *how, gold448_ed448_key *key, const uint8_t *seed)
{
    if (how->hardened)
        return gold448_ed448_key_init_hardened(key, seed, how->random);
    gold448_ed448_key_init(key, seed);
    return GOLD448_OK;
}

int mode_sign(const mode *how, uint8_t *sig, const gold448_ed448_key *key, const uint8_t *msg,
              size_t msg_len, const uint8_t *ctx, size_t ctx_len)
{
    if (how->hardened)
        return gold448_ed448_sign_hardened(sig, key, msg, msg_len, ctx, ctx_len, how->random);
    return gold448_ed448_sign(sig, key, msg, msg_len, ctx, ctx_len);
}

int mode_sign_digest(const mode *how, uint8_t *sig, const gold448_ed448_key *key,
                     const uint8_t *digest, const uint8_t *ctx, size_t ctx_len)
{
    if (how->hardened)
        return gold448_ed448ph_sign_hardened(sig, key, digest, ctx, ctx_len, how->random);
    return gold448_ed448ph_sign(sig, key, digest, ctx, ctx_len);
}

int mode_sign_rewind(const mode *how, gold448_ed448_signer *signer)
{
    if (how->hardened)
        return gold448_ed448_sign_rewind_hardened(signer, how->random);
    return gold448_ed448_sign_rewind(signer);
}

int mode_sign_final(const mode *how, gold448_ed448_signer *signer, uint8_t *sig)
{
    if (how->hardened)
        return gold448_ed448_sign_final_hardened(signer, sig, how->random);
    return gold448_ed448_sign_final(signer, sig);
}
