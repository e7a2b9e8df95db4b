/* One of two sectors holds the store. A new key and a try at the PIN are added to it in place.
 * Whatever takes something away is a compaction: it writes the next generation to the other sector,
 * with the header last, and then erases the old one. So a valid header always has complete records
 * behind it. A compaction also stands in for an addition that finds no room, or a worn word. A
 * store in format 1 is migrated by its first one. */
#include "store.h"

#include "common/words.h"
#include "locate.h"
#include "tries.h"

/* All that a compaction carries over. */
typedef struct {
    store_pin pin;
    store_record records[STORE_SLOTS];
    unsigned failures;
} contents;

#define MAKE_ABSENT(cell) __builtin_memset(cell, 0xff, sizeof *(cell))
#define IS_ABSENT(cell) cell_is_absent(cell, WORDS(*(cell)))
#define IS_INTACT(cell) cell_is_intact(cell, WORDS(*(cell)))
#define SET_CHECKSUM(cell) cell_set_checksum(cell, WORDS(*(cell)))

/* ---- Reading ---- */

static bool read_pin(store_pin *pin, const location *store)
{
    MAKE_ABSENT(pin);
    if (store->version == STORE_VERSION)
        cell_read(pin, WORDS(*pin), store->sector, PIN_AT);
    return IS_ABSENT(pin) || IS_INTACT(pin);
}

/* Format 1 has a record for an empty slot too. A damaged one is converted, and stays damaged. */
static void read_format1(store_record *record, unsigned sector, uint32_t slot)
{
    format1_record old;
    sector_read(&old, WORDS(old), sector, FORMAT1_RECORD_AT(slot));
    const bool intact = IS_INTACT(&old) && old.slot == slot;
    if (intact && old.type == STORE_EMPTY)
        return;
    *record = (store_record){old.slot, old.type, old.flags, old.label_size, .checksum = 0};
    gold448_copy(record->label, old.label, sizeof old.label);
    gold448_copy(record->secret, old.secret, sizeof old.secret);
    SET_CHECKSUM(record);
    if (!intact)
        record->checksum = ~record->checksum;
}

static bool read_record(store_record *record, const location *store, uint32_t slot)
{
    MAKE_ABSENT(record);
    if (store->version == STORE_VERSION)
        cell_read(record, WORDS(*record), store->sector, RECORD_AT(slot));
    else if (store->version == 1)
        read_format1(record, store->sector, slot);
    return IS_ABSENT(record) ||
           (IS_INTACT(record) && record->slot == slot && record->type != STORE_EMPTY &&
            record->label_size <= sizeof record->label);
}

/* False if anything is damaged. That is then read as it is. */
static bool read_all(contents *all, const location *store)
{
    bool intact = read_pin(&all->pin, store);
    for (uint32_t slot = 0; slot < STORE_SLOTS; slot++)
        intact &= read_record(&all->records[slot], store, slot);
    all->failures = IS_ABSENT(&all->pin) ? 0 : tries_read(store->sector).failures;
    return intact;
}

gold448_StoreState store_state(void)
{
    contents all;
    const location store = locate();
    if (store.error == gold448_ERROR_STORE_NEWER)
        return gold448_STORE_STATE_NEWER;
    if (store.error != NO_ERROR)
        return gold448_STORE_STATE_FOREIGN;
    return read_all(&all, &store) ? gold448_STORE_STATE_READY : gold448_STORE_STATE_DAMAGED;
}

gold448_Error store_read(store_record *record, uint32_t slot)
{
    const location store = locate();
    if (store.error != NO_ERROR)
        return store.error;
    if (slot >= STORE_SLOTS)
        return gold448_ERROR_NO_SUCH_SLOT;
    return read_record(record, &store, slot) ? NO_ERROR : gold448_ERROR_STORE_DAMAGED;
}

gold448_Error store_read_pin(store_pin *pin, bool *has_pin)
{
    const location store = locate();
    const bool intact = read_pin(pin, &store);
    *has_pin = !IS_ABSENT(pin);
    return intact ? store.error : gold448_ERROR_STORE_DAMAGED;
}

/* ---- Writing ---- */

static gold448_Error error_unless(bool written)
{
    return written ? NO_ERROR : gold448_ERROR_FLASH;
}

static bool write_cell(const void *cell, size_t count, unsigned sector, size_t at)
{
    return cell_is_absent(cell, count) || sector_write_twice(cell, count, sector, at);
}

/* Writes the next generation, and if that succeeds makes `store` point to it. The erase is
 * unconditional, because one that was interrupted may read as complete. */
static bool write_generation(location *store, const contents *all)
{
    const unsigned target = store->version ? !store->sector : 0;
    store_header header = {STORE_MAGIC, STORE_VERSION, store->generation + 1, 0};
    SET_CHECKSUM(&header);
    bool written = sector_erase(target) && write_cell(&all->pin, WORDS(all->pin), target, PIN_AT);
    for (uint32_t slot = 0; slot < STORE_SLOTS && written; slot++)
        written = write_cell(&all->records[slot], WORDS(store_record), target, RECORD_AT(slot));
    try_log log = {.end = TRIES_AT};
    for (unsigned i = 0; i < all->failures && written; i++)
        written = tries_append(&log, target, MARK_TRY);
    if (!written || !sector_write_twice(&header, WORDS(header), target, 0))
        return false;
    *store = (location){NO_ERROR, STORE_VERSION, target, header.generation};
    return true;
}

static void make_empty(contents *all)
{
    MAKE_ABSENT(all);
    all->failures = 0;
}

/* Writes a generation that is a bare header, which locate knows even if it is cut short. */
static bool write_empty(location *store)
{
    contents nothing;
    make_empty(&nothing);
    return write_generation(store, &nothing);
}

static bool create(location *store)
{
    return store->version || write_empty(store);
}

/* The sector that lost is erased even after a failure, since either may hold plain keys that the
 * other has sealed. A failure in the header's mirror may leave the new one current. */
static bool compact(location *store, const contents *all)
{
    const bool written = write_generation(store, all);
    *store = locate();
    return store->version && sector_erase(!store->sector) && written;
}

static bool has_room_for_record(const location *store, uint32_t slot)
{
    const size_t at = RECORD_AT(slot), count = WORDS(store_record);
    return store->version == STORE_VERSION && sector_is_erased(store->sector, at, count) &&
           sector_is_erased(store->sector, sector_half() + at, count);
}

gold448_Error store_write(store_record *record, uint32_t slot)
{
    contents all;
    location store = locate();
    if (store.error != NO_ERROR)
        return store.error;
    if (slot >= STORE_SLOTS)
        return gold448_ERROR_NO_SUCH_SLOT;
    /* A damaged store in format 1 is kept as it is, until the user gives up a damaged key. */
    if (!read_all(&all, &store) && store.version == 1 &&
        read_record(&all.records[slot], &store, slot))
        return gold448_ERROR_STORE_DAMAGED;
    if (!create(&store))
        return gold448_ERROR_FLASH;
    MAKE_ABSENT(&all.records[slot]);
    if (record) {
        SET_CHECKSUM(record);
        if (has_room_for_record(&store, slot) &&
            write_cell(record, WORDS(*record), store.sector, RECORD_AT(slot)))
            return NO_ERROR;
        gold448_copy((uint8_t *)&all.records[slot], (const uint8_t *)record, sizeof *record);
    }
    return error_unless(compact(&store, &all));
}

gold448_Error store_write_all(store_record records[STORE_SLOTS], store_pin *pin)
{
    contents all;
    location store = locate();
    if (store.error != NO_ERROR)
        return store.error;
    make_empty(&all);
    if (pin) {
        SET_CHECKSUM(pin);
        all.pin = *pin;
    }
    for (uint32_t slot = 0; slot < STORE_SLOTS; slot++) {
        if (records[slot].type != STORE_EMPTY) {
            SET_CHECKSUM(&records[slot]);
            gold448_copy((uint8_t *)&all.records[slot], (const uint8_t *)&records[slot],
                         sizeof *records);
        }
    }
    return error_unless(create(&store) && compact(&store, &all));
}

gold448_Error store_erase(void)
{
    location store = locate();
    /* Erasing needs no PIN. Cut short, it might clear the tries and spare the keys, so an empty
     * store takes over first. Worn flash that cannot hold one must still be erased. */
    if (store.version)
        (void)write_empty(&store);
    /* The current copy goes last, so that a cut cannot bring an older one back. */
    return error_unless(sector_erase(!store.sector) && sector_erase(store.sector));
}

void store_tidy(void)
{
    contents all;
    location store = locate();
    const bool intact = read_all(&all, &store);
    if (!store.version || (store.version == 1 && !intact))
        return;
    /* Both copies of a damaged cell are left, since together they may still give its key. */
    if (store.version == STORE_VERSION && intact && !sector_is_mirrored(store.sector, TRIES_AT))
        (void)compact(&store, &all);
    else if (!sector_is_erased(!store.sector, 0, board_sector_words()))
        (void)sector_erase(!store.sector);
}

/* ---- Tries at the PIN ---- */

store_tries store_read_tries(void)
{
    const location store = locate();
    const try_log log = tries_read(store.sector);
    return (store_tries){MOST_FAILURES - log.failures,
                         (uint32_t)(store.generation * sector_half() + log.end)};
}

static gold448_Error append(uint32_t mark)
{
    location store = locate();
    try_log log = tries_read(store.sector);
    /* A try leaves room for its pass, so that no long compaction comes between them. */
    const size_t room = mark == MARK_TRY ? 2 : 1;
    if (log.end + room <= sector_half() && tries_append(&log, store.sector, mark))
        return NO_ERROR;
    contents all;
    (void)read_all(&all, &store);
    all.failures = mark == MARK_TRY ? log.failures + 1 : 0;
    return error_unless(compact(&store, &all));
}

gold448_Error store_count_try(void)
{
    return append(MARK_TRY);
}

gold448_Error store_pass_try(void)
{
    return append(MARK_PASS);
}
