#include "prepared.h"

int test_first_verify(const uint8_t public_key[57], const uint8_t sig[114], const uint8_t *msg,
                      size_t msg_len)
{
    gold448_prepared_key key;
    const gold448_claim claim = {.key = &key, .sig = sig, .msg = msg, .msg_len = msg_len};
    return gold448_prepared_first_verify(&key, public_key, &claim);
}
