/* One of two sectors holds the store: a header, then a record for each slot. A change writes a
 * whole new copy to the other sector, with the header's checksum last, and then erases the old
 * copy. So a valid header always has complete records behind it.
 *
 * A word that a power cut left half programmed may read right today and wrong tomorrow. So the old
 * copy stays current until one more word, the confirmation, shows that the header was finished.
 */
#include "store.h"

#include "board.h"
#include "crc32.h"

#define MAGIC 0x38343447u /* "G448" */
#define VERSION 1u
#define ERASED 0xffffffffu
#define WORDS(object) (sizeof(object) / 4)

/* Every version keeps this header, so that older firmware can recognise a newer store. */
typedef struct {
    uint32_t magic, version, generation, checksum;
} header;

#define RECORD_AT(slot) (WORDS(header) + (slot) * WORDS(store_record))
#define CONFIRMATION_AT RECORD_AT(STORE_SLOTS)
#define CHECKSUM_OF(object) gold448_server_crc32(object, sizeof *(object) - 4)

_Static_assert(sizeof(store_record) == 100, "the record's layout is part of the format");

typedef struct {
    gold448_Error error;
    bool exists; /* otherwise nothing was ever stored, and every slot is empty */
    unsigned sector;
    uint32_t generation;
} location;

static uint32_t word_of(const void *object, size_t index)
{
    uint32_t word;
    __builtin_memcpy(&word, (const uint8_t *)object + 4 * index, 4);
    return word;
}

static void read_words(void *object, size_t count, unsigned sector, size_t at)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t word = board_sector(sector)[at + i];
        __builtin_memcpy((uint8_t *)object + 4 * i, &word, 4);
    }
}

static bool write_words(const void *object, size_t count, unsigned sector, size_t at)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t word = word_of(object, i);
        if (!board_sector_program(sector, at + i, word) || board_sector(sector)[at + i] != word)
            return false;
    }
    return true;
}

static bool is_erased(unsigned sector, size_t from)
{
    const volatile uint32_t *words = board_sector(sector);
    uint32_t all = ERASED;
    for (size_t i = from, end = board_sector_words(); i < end; i++)
        all &= words[i];
    return all == ERASED;
}

static bool erase(unsigned sector)
{
    return board_sector_erase(sector) && is_erased(sector, 0);
}

static header make_header(uint32_t generation)
{
    header h = {MAGIC, VERSION, generation, 0};
    h.checksum = CHECKSUM_OF(&h);
    return h;
}

static bool is_valid(const header *h)
{
    return h->magic == MAGIC && h->checksum == CHECKSUM_OF(h);
}

static void seal(store_record *record, uint32_t slot)
{
    record->slot = (uint8_t)slot;
    record->checksum = CHECKSUM_OF(record);
}

/* An empty record has a checksum too, so that a lost record cannot pass for an empty slot. */
static void make_empty(store_record *record, uint32_t slot)
{
    __builtin_memset(record, STORE_EMPTY, sizeof *record);
    seal(record, slot);
}

/* Could sector 0 hold this object, partly written? Programming only ever clears bits. */
static bool may_be_partly(const void *object, size_t count, size_t at)
{
    for (size_t i = 0; i < count; i++)
        if (word_of(object, i) & ~board_sector(0)[at + i])
            return false;
    return true;
}

/* The first write begins with an empty store in sector 0. Its bytes are known in advance, which is
 * how a cut at that point is told from someone else's data. */
static bool is_unused(void)
{
    const header first = make_header(0);
    bool unused = may_be_partly(&first, WORDS(header), 0);
    for (uint32_t slot = 0; slot < STORE_SLOTS; slot++) {
        store_record empty;
        make_empty(&empty, slot);
        unused &= may_be_partly(&empty, WORDS(empty), RECORD_AT(slot));
    }
    return unused && is_erased(0, RECORD_AT(STORE_SLOTS)) && is_erased(1, 0);
}

/* Corrects one flipped bit, which would otherwise put every key out of reach. Two valid headers
 * differ in at least five bits, since the checksum is CRC-32, so no other header is as near. */
static bool read_header(header *h, unsigned sector)
{
    read_words(h, WORDS(*h), sector, 0);
    const uint32_t wrong_magic = h->magic ^ MAGIC;
    if (wrong_magic & (wrong_magic - 1))
        return false; /* Two or more bits are wrong, as in an erased sector. */
    for (unsigned bit = 0; !is_valid(h); bit++) {
        if (bit == 8 * sizeof *h)
            return false;
        read_words(h, WORDS(*h), sector, 0);
        ((uint8_t *)h)[bit / 8] ^= (uint8_t)(1u << bit % 8);
    }
    return true;
}

/* Of two copies with valid headers, the newer one once its confirmation was begun. */
static location current_copy(location a, location b)
{
    const location newer = a.generation > b.generation ? a : b;
    const location older = a.generation > b.generation ? b : a;
    return board_sector(newer.sector)[CONFIRMATION_AT] != ERASED ? newer : older;
}

static location locate(void)
{
    location found = {.error = NO_ERROR};
    for (unsigned sector = 0; sector < 2; sector++) {
        header h;
        if (!read_header(&h, sector))
            continue;
        if (h.version != VERSION)
            return (location){.error = gold448_ERROR_STORE_NEWER};
        const location here = {NO_ERROR, true, sector, h.generation};
        found = found.exists ? current_copy(found, here) : here;
    }
    if (!found.exists && !is_unused())
        found.error = gold448_ERROR_STORE_FOREIGN;
    return found;
}

static gold448_Error read_record(store_record *record, const location *store, uint32_t slot)
{
    if (!store->exists) {
        make_empty(record, slot);
        return NO_ERROR;
    }
    read_words(record, WORDS(*record), store->sector, RECORD_AT(slot));
    const bool intact = record->checksum == CHECKSUM_OF(record) && record->slot == slot &&
                        (record->type == STORE_EMPTY || record->label_size <= sizeof record->label);
    return intact ? NO_ERROR : gold448_ERROR_STORE_DAMAGED;
}

static location locate_intact(void)
{
    location store = locate();
    store_record record;
    for (uint32_t slot = 0; slot < STORE_SLOTS && store.error == NO_ERROR; slot++)
        store.error = read_record(&record, &store, slot);
    gold448_wipe(&record, sizeof record);
    return store;
}

/* Writes the next generation, with `changed` in its slot, and makes `store` point to it. The erase
 * is unconditional, because one that was interrupted may read as complete. */
static bool write_copy(location *store, const store_record *changed)
{
    const unsigned target = store->exists ? !store->sector : 0;
    const header h = make_header(store->exists ? store->generation + 1 : 0);
    store_record record;
    bool written = erase(target);
    for (uint32_t slot = 0; slot < STORE_SLOTS && written; slot++) {
        const store_record *next = changed && changed->slot == slot ? changed : &record;
        written = read_record(&record, store, slot) == NO_ERROR &&
                  write_words(next, WORDS(record), target, RECORD_AT(slot));
    }
    gold448_wipe(&record, sizeof record);
    *store = (location){NO_ERROR, true, target, h.generation};
    return written && write_words(&h, WORDS(h), target, 0);
}

gold448_StoreState store_state(void)
{
    switch (locate_intact().error) {
    case NO_ERROR:
        return gold448_STORE_STATE_READY;
    case gold448_ERROR_STORE_DAMAGED:
        return gold448_STORE_STATE_DAMAGED;
    case gold448_ERROR_STORE_NEWER:
        return gold448_STORE_STATE_NEWER;
    default:
        return gold448_STORE_STATE_FOREIGN;
    }
}

void store_tidy(void)
{
    const location store = locate_intact();
    if (store.error == NO_ERROR && store.exists && !is_erased(!store.sector, 0))
        erase(!store.sector);
}

gold448_Error store_read(store_record *record, uint32_t slot)
{
    const location store = locate();
    if (store.error != NO_ERROR)
        return store.error;
    return slot < STORE_SLOTS ? read_record(record, &store, slot) : gold448_ERROR_NO_SUCH_SLOT;
}

gold448_Error store_write(store_record *record, uint32_t slot)
{
    location store = locate_intact();
    store_record empty;
    if (store.error != NO_ERROR)
        return store.error;
    if (slot >= STORE_SLOTS)
        return gold448_ERROR_NO_SUCH_SLOT;
    if (record)
        seal(record, slot);
    else
        make_empty(record = &empty, slot);
    const uint32_t confirmation = 0;
    const bool done = (store.exists || write_copy(&store, NULL)) && write_copy(&store, record) &&
                      write_words(&confirmation, 1, store.sector, CONFIRMATION_AT) &&
                      erase(!store.sector);
    return done ? NO_ERROR : gold448_ERROR_FLASH;
}

gold448_Error store_erase(void)
{
    const location store = locate();
    /* The current copy goes last, so that a cut cannot bring an older one back. */
    return erase(!store.sector) && erase(store.sector) ? NO_ERROR : gold448_ERROR_FLASH;
}
