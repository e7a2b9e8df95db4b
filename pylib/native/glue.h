/* What the extension adds to the library: the CPU check, and calls shaped for cffi, which passes
 * arguments far faster than it fills in structs. */
#ifndef GOLD448_GLUE_H
#define GOLD448_GLUE_H

#include "prepared.h"

/* ECX of CPUID leaf 1, EBX of leaf 7 and the low half of XCR0, with 0 for any that is missing. */
void gold448_cpu_features(uint32_t registers[3]);

/* Expands a seed, and gives its public key too. */
void gold448_glue_key_init(gold448_ed448_key *key, uint8_t public_key[57], const uint8_t seed[57]);
/* A destructor for cffi, which passes it only the pointer. */
void gold448_glue_key_wipe(gold448_ed448_key *key);

GOLD448_MUST_CHECK
int gold448_glue_verify(const gold448_prepared_key *key, const uint8_t sig[114], const uint8_t *msg,
                        size_t msg_len, const uint8_t *ctx, size_t ctx_len, int prehashed);

/* The same, with a key that it initialises on the way, whatever the status. */
GOLD448_MUST_CHECK
int gold448_glue_first_verify(gold448_prepared_key *key, const uint8_t public_key[57],
                              const uint8_t sig[114], const uint8_t *msg, size_t msg_len,
                              const uint8_t *ctx, size_t ctx_len, int prehashed);

/* `sigs` holds `count` signatures, end to end. */
void gold448_glue_verify_many(int *statuses, gold448_prepared_key **keys, const uint8_t *sigs,
                              char **msgs, const size_t *msg_lens, size_t count, const uint8_t *ctx,
                              size_t ctx_len, int prehashed);

#endif
