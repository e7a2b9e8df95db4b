/* Keys in flash. A power cut at any moment leaves each slot with its old or its new contents.
 * docs/security.md describes the format, which later releases must go on reading. */
#ifndef GOLD448_STORE_H
#define GOLD448_STORE_H

#include "call.h"
#include "gold448.h"

#define STORE_SLOTS 8u
#define STORE_EMPTY 0xffu /* as a record's type */

/* There is no public key here: it is derived on each use, since a wrong one leaks the secret. */
typedef struct {
    uint8_t slot;
    uint8_t type; /* a gold448_KeyType */
    uint8_t flags;
    uint8_t label_size;
    uint8_t label[32];
    uint8_t secret[60];
    uint32_t checksum;
} store_record;

#define STORE_GENERATED 1u
#define STORE_HARDENED 2u /* the key is used in the hardened mode only */
#define STORE_FLAGS (STORE_GENERATED | STORE_HARDENED)

gold448_StoreState store_state(void);

/* Finishes a change that a power cut interrupted, so that no deleted key lingers. */
void store_tidy(void);

/* An empty slot gives a record of type STORE_EMPTY. Wipe the record after use. */
GOLD448_MUST_CHECK
gold448_Error store_read(store_record *record, uint32_t slot);

/* Sets the record's slot and checksum. NULL empties the slot. When this succeeds, the old contents
 * are gone from flash. */
GOLD448_MUST_CHECK
gold448_Error store_write(store_record *record, uint32_t slot);

GOLD448_MUST_CHECK
gold448_Error store_erase(void);

#endif
