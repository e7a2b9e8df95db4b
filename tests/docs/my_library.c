/* Ours stands in for the reader's library. */
#include "my_library.h"
#include "gold448.h"

void my_x448_base(uint8_t *public_key, const uint8_t *secret)
{
    gold448_x448_public(public_key, secret);
}

bool my_x448(uint8_t *shared, const uint8_t *secret, const uint8_t *peer)
{
    return gold448_x448(shared, secret, peer) == GOLD448_OK;
}

bool my_verify(const uint8_t *signature, const uint8_t *key, const uint8_t *message, size_t size)
{
    return gold448_ed448_verify(signature, key, message, size, NULL, 0) == GOLD448_OK;
}
