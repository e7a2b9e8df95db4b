/* X448 (RFC 7748, sections 5 and 6.2). */
#include "x448.h"

#include "../common/wipe.h"
#include "../edwards/edwards.h"

int gold448_x448_result(uint8_t shared[56], const fe *u)
{
    gold448_fe_to_bytes(shared, u);
    return error_if(gold448_fe_mask_if_zero(u), GOLD448_ERR_ZERO_SECRET);
}

GOLD448_NOINLINE static int agree(uint8_t shared[56], const uint8_t secret[56],
                                  const uint8_t peer[56])
{
    scalar k;
    fe x, z;
    gold448_scalar_clamp(&k, secret);
    gold448_fe_from_bytes(&x, peer);
    gold448_ladder(&x, &z, &x, &k);
    gold448_fe_invert(&z, &z);
    fe_mul(&x, &x, &z);
    return gold448_x448_result(shared, &x);
}

int gold448_x448(uint8_t shared[56], const uint8_t secret[56], const uint8_t peer[56])
{
    const int status = agree(shared, secret, peer);
    gold448_wipe_ladder_stack();
    return status;
}

GOLD448_NOINLINE static void derive_public(uint8_t public_key[56], const uint8_t secret[56])
{
    scalar k;
    gold448_scalar_clamp(&k, secret);
    gold448_montgomery_mul_base(public_key, &k);
}

void gold448_x448_public(uint8_t public_key[56], const uint8_t secret[56])
{
    derive_public(public_key, secret);
    gold448_wipe_signing_stack();
}
