/* Authenticated encryption that needs no random numbers: Rogaway and Shrimpton's SIV, with KMAC256
 * as both of its functions.
 *
 *     tag        = KMAC256(key, clear || secret, 256, "gold448 tag")
 *     ciphertext = secret xor KMAC256(key, tag, 8 * secret_size, "gold448 pad")
 *
 * `message` is the clear bytes, the secret and the tag, in that order, and is changed in place. One
 * key must always meet the same two sizes. Only those and the verdict steer a branch. */
#ifndef GOLD448_SEAL_H
#define GOLD448_SEAL_H

#include <stdbool.h>

#include "gold448.h"
#include "kmac.h"

#define SEAL_KEY_SIZE KMAC_KEY_SIZE
#define SEAL_TAG_SIZE 32
#define SEAL_LARGEST_SECRET 60

void seal(void *message, size_t clear_size, size_t secret_size, const uint8_t key[SEAL_KEY_SIZE]);

/* False for another key or a changed message. The secret is then zeros. */
GOLD448_MUST_CHECK
bool unseal(void *message, size_t clear_size, size_t secret_size, const uint8_t key[SEAL_KEY_SIZE]);

#endif
