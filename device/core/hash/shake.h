/* SHAKE256 (FIPS 202), for outputs of one block at most. */
#ifndef GOLD448_SHAKE_H
#define GOLD448_SHAKE_H

#include "../gold448.h"

#define SHAKE_RATE 136
#define SHAKE_SUFFIX 0x1f /* with the first padding bit */

void gold448_shake_init(gold448_hash *hash);
void gold448_shake_absorb(gold448_hash *hash, const uint8_t *data, size_t size);

/* Needs size <= SHAKE_RATE. The state is spent afterwards, and is not wiped. */
void gold448_shake_finish(gold448_hash *hash, uint8_t *out, size_t size);

#endif
