/* KMAC256 (NIST SP 800-185). */
#ifndef GOLD448_KMAC_H
#define GOLD448_KMAC_H

#include <stddef.h>
#include <stdint.h>

#define KMAC_KEY_SIZE 32

/* out = KMAC256(key, data, 8 * out_size, customization).
 *
 * Needs:  out_size <= 136; customization_size <= 120.
 * Timing: depends only on the sizes. The permutation's stack is not wiped. */
void kmac256(uint8_t *out, size_t out_size, const uint8_t key[KMAC_KEY_SIZE], const uint8_t *data,
             size_t size, const char *customization, size_t customization_size);

#endif
