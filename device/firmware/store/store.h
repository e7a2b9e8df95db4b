/* Keys and a PIN in flash. A power cut at any moment leaves everything old, or everything new.
 * Secrets that these functions leave on the stack go with board_scrub, after each request. */
#ifndef GOLD448_STORE_H
#define GOLD448_STORE_H

#include "call.h"
#include "format.h"
#include "gold448.h"

gold448_StoreState store_state(void);

/* Finishes or undoes a change that a power cut interrupted, so that no deleted key lingers. Also
 * restores whatever has lost one of its two copies. */
void store_tidy(void);

/* An empty slot gives a record of type STORE_EMPTY. */
GOLD448_MUST_CHECK
gold448_Error store_read(store_record *record, uint32_t slot);

/* Sets the record's checksum. NULL empties the slot. When this succeeds, the old contents are gone
 * from flash. */
GOLD448_MUST_CHECK
gold448_Error store_write(store_record *record, uint32_t slot);

/* Replaces every record and the PIN at once, and sets their checksums. NULL is no PIN. */
GOLD448_MUST_CHECK
gold448_Error store_write_all(store_record records[STORE_SLOTS], store_pin *pin);

GOLD448_MUST_CHECK
gold448_Error store_erase(void);

/* `pin` is meaningless unless the store `has_pin`. */
GOLD448_MUST_CHECK
gold448_Error store_read_pin(store_pin *pin, bool *has_pin);

/* The rest is only for a store with a PIN. */

typedef struct {
    unsigned left;
    uint32_t attempt; /* changes with each try, and does not repeat until an erase */
} store_tries;

store_tries store_read_tries(void);

/* The first counts a try as wrong. The second follows if it was right, and restores them all. */
GOLD448_MUST_CHECK
gold448_Error store_count_try(void);
GOLD448_MUST_CHECK
gold448_Error store_pass_try(void);

#endif
