#include "pin.h"

#include "records.h"

/* A key that cannot be read cannot be rewritten, and must not stay behind as it is. */
static gold448_Error read_all(const server_setup *setup, store_record records[STORE_SLOTS],
                              lock_state *lock)
{
    gold448_Error error = lock_admit(lock);
    for (uint32_t slot = 0; slot < STORE_SLOTS && error == NO_ERROR; slot++)
        error = record_read(setup, &records[slot], slot, lock);
    return error;
}

static gold448_Error write_all(const server_setup *setup, store_record records[STORE_SLOTS],
                               store_pin *pin, bool hardened)
{
    gold448_Error error = NO_ERROR;
    for (uint32_t slot = 0; slot < STORE_SLOTS && error == NO_ERROR; slot++)
        if (records[slot].type != STORE_EMPTY)
            error = record_prepare(setup, &records[slot], pin ? LOCK_OPEN : LOCK_NONE, hardened);
    return error == NO_ERROR ? store_write_all(records, pin) : error;
}

/* Each PIN gets a key of its own, so an old PIN and an old copy of the flash open no later one. */
gold448_Error pin_set(const server_setup *setup, const gold448_SetPin *request, bool hardened)
{
    store_record records[STORE_SLOTS];
    store_pin pin;
    lock_state lock;
    gold448_Error error = read_all(setup, records, &lock);
    if (error == NO_ERROR)
        error = lock_renew(&pin, request, setup);
    if (error == NO_ERROR)
        error = write_all(setup, records, &pin, hardened);
    if (error != NO_ERROR)
        lock_close();
    return error;
}

gold448_Error pin_remove(const server_setup *setup)
{
    store_record records[STORE_SLOTS];
    lock_state lock;
    const gold448_Error error = read_all(setup, records, &lock);
    lock_close();
    if (error != NO_ERROR)
        return error;
    return lock == LOCK_NONE ? gold448_ERROR_STATE : write_all(setup, records, NULL, false);
}
