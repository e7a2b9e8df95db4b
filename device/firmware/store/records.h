/* A slot's record as a key: what its type and flags mean, and how the PIN covers it. */
#ifndef GOLD448_RECORDS_H
#define GOLD448_RECORDS_H

#include "lock.h"

/* NULL if this firmware has no such algorithm. */
const server_algorithm *record_algorithm(const server_setup *setup, uint32_t type);

/* Reads a slot that is empty, or whose key this firmware can use. Its secret is decrypted, unless
 * `state` becomes LOCK_CLOSED. */
GOLD448_MUST_CHECK
gold448_Error record_read(const server_setup *setup, store_record *record, uint32_t slot,
                          lock_state *state);

/* Puts the call into the hardened mode if the record requires that. */
GOLD448_MUST_CHECK
gold448_Error record_harden(server_call *call, const store_record *record);

/* Derives the public key of a decrypted record, in the hardened mode if the record requires that,
 * or if the call is in it and the algorithm has one. */
GOLD448_MUST_CHECK
gold448_Error record_derive_public(server_call *call, const store_record *record,
                                   uint8_t *public_key);

/* Makes a decrypted record ready to be written under this lock, which is not closed. Sealing
 * derives its public key, which `hardened` asks to be done in that mode. */
GOLD448_MUST_CHECK
gold448_Error record_prepare(const server_setup *setup, store_record *record, lock_state state,
                             bool hardened);

#endif
