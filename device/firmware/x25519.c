#include "x25519.h"

gold448_Error x25519_public_key(const server_call *call, uint8_t *public_key, const uint8_t *secret)
{
    if (IS_HARDENED(call))
        return gold448_ERROR_UNSUPPORTED;
    gold448_x25519_public(public_key, secret);
    return NO_ERROR;
}

gold448_Error x25519_exchange(const server_call *call, uint8_t *shared, const uint8_t *secret,
                              const uint8_t *peer)
{
    if (IS_HARDENED(call))
        return gold448_ERROR_UNSUPPORTED;
    return error_of(gold448_x25519(shared, secret, peer));
}
