/* For the Python extension, and not public: keys that are decoded once, and batches.
 * Every item gets exactly the status and the result that gold448.h's functions give. */
#ifndef GOLD448_PREPARED_H
#define GOLD448_PREPARED_H

#include "../core/gold448.h"

typedef struct {
    uint64_t point[36];
    uint8_t encoded[57];
    int outcome; /* a `decoding` */
} gold448_prepared_key;

void gold448_prepared_key_init(gold448_prepared_key *key, const uint8_t public_key[57]);

/* A signature to check. If `prehashed` is set, `msg` is the 64-byte digest. */
typedef struct {
    const gold448_prepared_key *key;
    const uint8_t *sig, *msg, *ctx;
    size_t msg_len, ctx_len;
    int prehashed;
} gold448_claim;

GOLD448_MUST_CHECK
int gold448_prepared_verify(const gold448_claim *claim);

/* Initialises `key`, which must be the claim's, and verifies: the two points are decoded at once.
 */
GOLD448_MUST_CHECK
int gold448_prepared_first_verify(gold448_prepared_key *key, const uint8_t public_key[57],
                                  const gold448_claim *claim);

void gold448_verify_many(int *statuses, const gold448_claim *claims, size_t count);

/* Each array holds `count` values of 56 bytes. */
void gold448_x448_many(int *statuses, uint8_t *shared, const uint8_t *secrets, const uint8_t *peers,
                       size_t count);

/* The KERNEL_NAME of this build. */
const char *gold448_kernel_name(void);

#endif
