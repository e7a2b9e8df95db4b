#include "slots.h"

#include "common/words.h"
#include "store.h"

#define HOST_ENTROPY_SIZE 32

/* NULL if this firmware stores no such key. */
static const server_algorithm *algorithm_of(const server_call *call, uint32_t type)
{
    for (const server_algorithm *row = gold448_server_algorithms; row->type; row++)
        if (row->type == type && row->storable && table_offers(call->setup->table, row))
            return row;
    return NULL;
}

/* Reads a record for use. An unknown flag may be a restriction, or mean an encrypted secret. */
static gold448_Error read_understood(const server_call *call, store_record *record, uint32_t slot)
{
    const gold448_Error error = store_read(record, slot);
    if (error != NO_ERROR || record->type == STORE_EMPTY)
        return error;
    const bool understood = algorithm_of(call, record->type) && !(record->flags & ~STORE_FLAGS);
    return understood ? NO_ERROR : gold448_ERROR_SLOT_NEWER;
}

static gold448_Error harden_if_required(server_call *call, const store_record *record)
{
    return record->flags & STORE_HARDENED ? gold448_server_call_harden(call) : NO_ERROR;
}

static gold448_Error read_key(server_call *call, const server_algorithm *algorithm, uint32_t slot)
{
    store_record record;
    const gold448_Error error = read_understood(call, &record, slot);
    if (error != NO_ERROR)
        return error;
    if (record.type != algorithm->type)
        return record.type == STORE_EMPTY ? gold448_ERROR_SLOT_EMPTY : gold448_ERROR_KEY_TYPE;
    gold448_copy(call->secret, record.secret, algorithm->key_size);
    return harden_if_required(call, &record);
}

/* Always from flash, so that after a write the host learns the key that was really stored. */
static gold448_Error describe(server_call *call, uint32_t number, gold448_Reply *reply)
{
    gold448_Slot *slot = &reply->body.slot;
    store_record record;
    gold448_Error error = read_understood(call, &record, number);
    reply->which_body = gold448_Reply_slot_tag;
    if (error != NO_ERROR || record.type == STORE_EMPTY)
        return error;
    error = harden_if_required(call, &record);
    if (error != NO_ERROR)
        return error;

    const server_algorithm *algorithm = algorithm_of(call, record.type);
    slot->type = algorithm->type;
    slot->generated = (record.flags & STORE_GENERATED) != 0;
    slot->hardened = (record.flags & STORE_HARDENED) != 0;
    slot->label.size = record.label_size;
    gold448_copy(slot->label.bytes, record.label, record.label_size);
    slot->public_key.size = algorithm->key_size;
    return gold448_server_call_public_key(call, algorithm, slot->public_key.bytes, record.secret);
}

/* Imports the request's key, or generates one. */
static gold448_Error fill_secret(const server_call *call, store_record *record, pb_size_t size,
                                 const gold448_StoreKey *request)
{
    uint8_t drawn[SERVER_RANDOM_SIZE];
    if (request->which_source == gold448_StoreKey_secret_tag) {
        gold448_copy(record->secret, request->source.secret.bytes, size);
        return request->source.secret.size == size ? NO_ERROR : gold448_ERROR_LENGTH;
    }
    if (request->which_source != gold448_StoreKey_entropy_tag)
        return gold448_ERROR_UNSUPPORTED;
    if (request->source.entropy.size != HOST_ENTROPY_SIZE)
        return gold448_ERROR_LENGTH;
    if (!call->setup->draw_random)
        return gold448_ERROR_UNSUPPORTED;
    const server_span entropy = {request->source.entropy.bytes, HOST_ENTROPY_SIZE};
    const gold448_Error error = call->setup->draw_random(drawn, entropy);
    if (error == NO_ERROR)
        gold448_copy(record->secret, drawn, size);
    record->flags |= STORE_GENERATED;
    return error;
}

static gold448_Error store_key(server_call *call, const gold448_StoreKey *request,
                               gold448_Reply *reply)
{
    store_record record;
    const server_algorithm *algorithm = algorithm_of(call, request->type);
    if (!algorithm)
        return gold448_ERROR_UNSUPPORTED;
    if (request->label.size > sizeof record.label)
        return gold448_ERROR_LENGTH;
    gold448_Error error = store_read(&record, request->slot);
    if (error != NO_ERROR)
        return error;
    if (record.type != STORE_EMPTY && !request->replace)
        return gold448_ERROR_SLOT_OCCUPIED;

    gold448_wipe(&record, sizeof record);
    record.type = (uint8_t)request->type;
    record.flags = call->arguments.random ? STORE_HARDENED : 0;
    record.label_size = (uint8_t)request->label.size;
    gold448_copy(record.label, request->label.bytes, request->label.size);
    error = fill_secret(call, &record, algorithm->key_size, request);
    if (error == NO_ERROR)
        error = store_write(&record, request->slot);
    return error == NO_ERROR ? describe(call, request->slot, reply) : error;
}

static gold448_Error delete_key(uint32_t slot)
{
    store_record record;
    const gold448_Error error = store_read(&record, slot);
    if (error != NO_ERROR)
        return error;
    return record.type == STORE_EMPTY ? gold448_ERROR_SLOT_EMPTY : store_write(NULL, slot);
}

static gold448_Error answer(server_call *call, const gold448_Request *request, gold448_Reply *reply)
{
    switch (request->which_body) {
    case gold448_Request_store_key_tag:
        return store_key(call, &request->body.store_key, reply);
    case gold448_Request_describe_slot_tag:
        return describe(call, request->body.describe_slot, reply);
    case gold448_Request_delete_slot_tag:
        reply->which_body = gold448_Reply_done_tag;
        return delete_key(request->body.delete_slot);
    case gold448_Request_describe_store_tag:
        reply->which_body = gold448_Reply_store_tag;
        reply->body.store = store_state();
        return NO_ERROR;
    case gold448_Request_erase_store_tag:
        reply->which_body = gold448_Reply_done_tag;
        return store_erase();
    default:
        return gold448_ERROR_UNSUPPORTED;
    }
}

const server_store slots_store = {.slots = STORE_SLOTS, .read_key = read_key, .answer = answer};
