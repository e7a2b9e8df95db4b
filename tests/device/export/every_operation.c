/* A user's code: it sees only the exported header, and is both C and C++. */
#include "gold448.h"

#ifdef __cplusplus
extern "C" int every_operation(uint8_t *out, const uint8_t *secret);
#endif

/* Writes an X448 public key, its product with `secret` again, and a signature of both;
 * then the first two for X25519. */
int every_operation(uint8_t *out, const uint8_t *secret)
{
    gold448_ed448_key key;
    uint8_t public_key[GOLD448_ED448_KEY_SIZE];
    gold448_x448_public(out, secret);
    int status = gold448_x448(out + 56, secret, out);
    gold448_x25519_public(out + 226, secret);
    status |= gold448_x25519(out + 226 + GOLD448_X25519_SIZE, secret, out + 226);
    gold448_ed448_key_init(&key, secret);
    gold448_ed448_public(public_key, &key);
    status |= gold448_ed448_sign(out + 112, &key, out, 112, NULL, 0);
    status |= gold448_ed448_verify(out + 112, public_key, out, 112, NULL, 0);
    return status | !gold448_ed448_verify(out + 112, public_key, out, 111, NULL, 0);
}
