/* The entries of X25519's row, as table.h describes them. They refuse the hardened mode. */
#ifndef GOLD448_FIRMWARE_X25519_H
#define GOLD448_FIRMWARE_X25519_H

#include "algorithms.h"

gold448_Error x25519_public_key(const server_call *call, uint8_t *public_key,
                                const uint8_t *secret);
gold448_Error x25519_exchange(const server_call *call, uint8_t *shared, const uint8_t *secret,
                              const uint8_t *peer);

#endif
