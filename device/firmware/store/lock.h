/* The PIN's lock on the store: trying the PIN, and the key that this releases for a session. */
#ifndef GOLD448_LOCK_H
#define GOLD448_LOCK_H

#include "store.h"

typedef enum { LOCK_NONE, LOCK_CLOSED, LOCK_OPEN } lock_state;

GOLD448_MUST_CHECK
gold448_Error lock_read(lock_state *state);

/* The same before a change, which a closed lock refuses. */
GOLD448_MUST_CHECK
gold448_Error lock_admit(lock_state *state);

gold448_Error lock_describe(gold448_PinState *reply);
gold448_Error lock_try(const gold448_Unlock *request);
void lock_close(void);

/* Makes the record of a new PIN, and opens the lock with its new key. Close the lock again unless
 * that record is then written. */
GOLD448_MUST_CHECK
gold448_Error lock_renew(store_pin *pin, const gold448_SetPin *request, const server_setup *setup);

/* These need an open lock. Unsealing fails if the record is not the one that was sealed. */
void lock_seal(store_record *record);
GOLD448_MUST_CHECK
bool lock_unseal(store_record *record);

#endif
