#include "records.h"

#define KNOWN_FLAGS                                                                                \
    (STORE_GENERATED | STORE_HARDENED | STORE_SEALED | (BOARD_HAS_BUTTON ? STORE_TOUCH : 0))

const server_algorithm *record_algorithm(const server_setup *setup, uint32_t type)
{
    for (const server_algorithm *row = gold448_server_algorithms; row->type; row++)
        if (row->type == type && table_offers(setup->table, row))
            return row;
    return NULL;
}

gold448_Error record_read(const server_setup *setup, store_record *record, uint32_t slot,
                          lock_state *state)
{
    gold448_Error error = lock_read(state);
    if (error == NO_ERROR)
        error = store_read(record, slot);
    if (error != NO_ERROR || record->type == STORE_EMPTY)
        return error;
    /* An unknown flag may be a restriction. */
    if (!record_algorithm(setup, record->type) || record->flags & ~KNOWN_FLAGS)
        return gold448_ERROR_SLOT_NEWER;
    /* A plain record beside a PIN was not written by someone who knew that PIN. */
    const bool sealed = record->flags & STORE_SEALED;
    if (sealed != (*state != LOCK_NONE) || (*state == LOCK_OPEN && !lock_unseal(record)))
        return gold448_ERROR_STORE_DAMAGED;
    return NO_ERROR;
}

gold448_Error record_harden(server_call *call, const store_record *record)
{
    return record->flags & STORE_HARDENED ? gold448_server_call_harden(call) : NO_ERROR;
}

gold448_Error record_derive_public(server_call *call, const store_record *record,
                                   uint8_t *public_key)
{
    const server_algorithm *algorithm = record_algorithm(call->setup, record->type);
    if (!algorithm->hardens)
        call->arguments.random = NULL; /* so that such a key does not spoil a hardened listing */
    const gold448_Error error = record_harden(call, record);
    if (error != NO_ERROR)
        return error;
    return gold448_server_call_public_key(call, algorithm, public_key, record->secret);
}

gold448_Error record_prepare(const server_setup *setup, store_record *record, lock_state state,
                             bool hardened)
{
    record->flags &= (uint8_t)~STORE_SEALED;
    gold448_wipe(record->public_key, sizeof record->public_key);
    gold448_wipe(record->tag, sizeof record->tag);
    if (state == LOCK_NONE)
        return NO_ERROR;

    /* A call of its own, since no two derivations may share their randomness. */
    server_call own = {.setup = setup};
    gold448_Error error = hardened ? gold448_server_call_harden(&own) : NO_ERROR;
    if (error == NO_ERROR)
        error = record_derive_public(&own, record, record->public_key);
    if (error == NO_ERROR)
        lock_seal(record);
    return error;
}
