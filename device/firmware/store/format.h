/* What lies where in a sector. docs/internals/store-format.md describes both formats, which later
 * releases must go on reading. */
#ifndef GOLD448_FORMAT_H
#define GOLD448_FORMAT_H

#include "seal.h"
#include "sectors.h"

#define STORE_MAGIC 0x38343447u /* "G448" */
#define STORE_VERSION 2u
#define STORE_SLOTS 8u

/* Every version keeps this header, so that older firmware can recognise a newer store. */
typedef struct {
    uint32_t magic, version, generation, checksum;
} store_header;

/* `key` seals the slots, and is itself sealed under the stretched PIN. */
typedef struct {
    uint8_t salt[16];
    uint8_t key[SEAL_KEY_SIZE];
    uint8_t tag[SEAL_TAG_SIZE];
    uint32_t checksum;
} store_pin;

/* Only a sealed record has `public_key` and `tag`. That public key is for listing a locked store:
 * signing derives its own, since a wrong one would leak the secret. */
typedef struct {
    uint8_t slot;
    uint8_t type; /* a gold448_KeyType */
    uint8_t flags;
    uint8_t label_size;
    uint8_t label[32];
    uint8_t public_key[60];
    uint8_t secret[60];
    uint8_t tag[SEAL_TAG_SIZE];
    uint32_t checksum;
} store_record;

#define STORE_EMPTY 0xffu /* as a record's type */

#define STORE_GENERATED 1u
#define STORE_HARDENED 2u /* the key is used in the hardened mode only */
#define STORE_TOUCH 4u    /* each use takes a press of the button */
#define STORE_SEALED 8u   /* the secret is encrypted, and the record authenticated */

/* The lower half of a sector. The log of tries fills the rest of it. */
#define PIN_AT WORDS(store_header)
#define RECORD_AT(slot) (PIN_AT + WORDS(store_pin) + (slot) * WORDS(store_record))
#define TRIES_AT RECORD_AT(STORE_SLOTS)

/* Format 1 has no mirror: a header, one of these for each slot, and a word that confirms them. */
typedef struct {
    uint8_t slot, type, flags, label_size;
    uint8_t label[32];
    uint8_t secret[60];
    uint32_t checksum;
} format1_record;

#define FORMAT1_RECORD_AT(slot) (WORDS(store_header) + (slot) * WORDS(format1_record))
#define FORMAT1_CONFIRMATION_AT FORMAT1_RECORD_AT(STORE_SLOTS)

_Static_assert(sizeof(store_pin) == 84 && sizeof(store_record) == 192 &&
                   sizeof(format1_record) == 100,
               "these layouts are part of the formats");

#endif
