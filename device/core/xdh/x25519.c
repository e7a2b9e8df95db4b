/* X25519 (RFC 7748, sections 5 and 6.1). */
#include "x25519.h"

#include "../common/wipe.h"
#include "../gold448.h"

GOLD448_NOINLINE static int agree(uint8_t shared[32], const uint8_t secret[32],
                                  const uint8_t peer[32])
{
    uint32_t k[WORDS_255];
    fe x, z;
    gold448_words_from_255_bits(k, secret);
    k[0] &= ~(uint32_t)7;
    k[7] |= (uint32_t)1 << 30;
    fe_from_bytes(&x, peer);
    gold448_x25519_ladder(&x, &z, &x, k);
    gold448_p25519_invert(&z, &z);
    fe_mul(&x, &x, &z);
    return error_if(gold448_p25519_to_bytes(shared, &x), GOLD448_ERR_ZERO_SECRET);
}

int gold448_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])
{
    const int status = agree(shared, secret, peer);
    gold448_wipe_x25519_stack();
    return status;
}

/* The result is never zero: no clamped scalar is a multiple of the base point's order. */
void gold448_x25519_public(uint8_t public_key[32], const uint8_t secret[32])
{
    static const uint8_t base[32] = {9};
    agree(public_key, secret, base);
    gold448_wipe_x25519_stack();
}
