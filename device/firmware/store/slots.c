#include "slots.h"

#include "button/touch.h"
#include "common/words.h"
#include "pin.h"
#include "records.h"

#define HOST_ENTROPY_SIZE 32

static gold448_Error read_key(server_call *call, const server_algorithm *algorithm, uint32_t slot,
                              bool only_public)
{
    store_record record;
    lock_state lock;
    const gold448_Error error = record_read(call->setup, &record, slot, &lock);
    if (error != NO_ERROR)
        return error;
    if (record.type != algorithm->type)
        return record.type == STORE_EMPTY ? gold448_ERROR_SLOT_EMPTY : gold448_ERROR_KEY_TYPE;
    if (lock == LOCK_CLOSED)
        return gold448_ERROR_PIN_NEEDED;
    if (BOARD_HAS_BUTTON && record.flags & STORE_TOUCH && !only_public && !touch_take(slot))
        return gold448_ERROR_TOUCH_NEEDED;
    gold448_copy(call->secret, record.secret, algorithm->key_size);
    return record_harden(call, &record);
}

/* Always from flash, so that after a write the host learns the key that was really stored. */
static gold448_Error describe(server_call *call, uint32_t number, gold448_Reply *reply)
{
    gold448_Slot *slot = &reply->body.slot;
    store_record record;
    lock_state lock;
    gold448_Error error = record_read(call->setup, &record, number, &lock);
    reply->which_body = gold448_Reply_slot_tag;
    if (error != NO_ERROR || record.type == STORE_EMPTY)
        return error;

    const server_algorithm *algorithm = record_algorithm(call->setup, record.type);
    slot->type = algorithm->type;
    slot->generated = (record.flags & STORE_GENERATED) != 0;
    slot->hardened = (record.flags & STORE_HARDENED) != 0;
    slot->require_touch = (record.flags & STORE_TOUCH) != 0;
    slot->label.size = record.label_size;
    gold448_copy(slot->label.bytes, record.label, record.label_size);
    slot->public_key.size = algorithm->key_size;
    if (lock == LOCK_CLOSED) {
        gold448_copy(slot->public_key.bytes, record.public_key, algorithm->key_size);
        return NO_ERROR;
    }
    error = record_derive_public(call, &record, slot->public_key.bytes);
    if (error == NO_ERROR && lock == LOCK_OPEN &&
        !gold448_mask_if_equal(slot->public_key.bytes, record.public_key, algorithm->key_size))
        return gold448_ERROR_FAULT; /* in this derivation, or in the one that was stored */
    return error;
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

/* Tells whether a slot holds anything. A damaged one does, so that it can be cleared. */
static gold448_Error look_into(uint32_t slot, bool *occupied)
{
    store_record record;
    const gold448_Error error = store_read(&record, slot);
    *occupied = error != NO_ERROR || record.type != STORE_EMPTY;
    return error == gold448_ERROR_STORE_DAMAGED ? NO_ERROR : error;
}

static gold448_Error store_key(server_call *call, const gold448_StoreKey *request,
                               gold448_Reply *reply)
{
    const server_algorithm *algorithm = record_algorithm(call->setup, request->type);
    const bool hardened = call->arguments.random != NULL;
    if (!algorithm || (hardened && !algorithm->hardens) ||
        (request->require_touch && !BOARD_HAS_BUTTON))
        return gold448_ERROR_UNSUPPORTED;
    if (request->label.size > pb_membersize(store_record, label))
        return gold448_ERROR_LENGTH;
    bool occupied;
    gold448_Error error = look_into(request->slot, &occupied);
    if (error != NO_ERROR)
        return error;
    if (occupied && !request->replace)
        return gold448_ERROR_SLOT_OCCUPIED;

    store_record record = {
        .slot = (uint8_t)request->slot,
        .type = (uint8_t)request->type,
        .flags = (hardened ? STORE_HARDENED : 0) | (request->require_touch ? STORE_TOUCH : 0),
        .label_size = (uint8_t)request->label.size,
    };
    gold448_copy(record.label, request->label.bytes, request->label.size);
    lock_state lock;
    error = lock_admit(&lock);
    if (error == NO_ERROR)
        error = fill_secret(call, &record, algorithm->key_size, request);
    if (error == NO_ERROR)
        error = record_prepare(call->setup, &record, lock, hardened);
    if (error == NO_ERROR)
        error = store_write(&record, request->slot);
    return error == NO_ERROR ? describe(call, request->slot, reply) : error;
}

static gold448_Error delete_key(uint32_t slot)
{
    bool occupied;
    lock_state lock;
    gold448_Error error = look_into(slot, &occupied);
    if (error == NO_ERROR)
        error = occupied ? lock_admit(&lock) : gold448_ERROR_SLOT_EMPTY;
    return error == NO_ERROR ? store_write(NULL, slot) : error;
}

static void forget(void)
{
    lock_close();
    if (BOARD_HAS_BUTTON)
        touch_forget();
}

static gold448_Error answer(server_call *call, const gold448_Request *request, gold448_Reply *reply)
{
    reply->which_body = gold448_Reply_done_tag;
    switch (request->which_body) {
    case gold448_Request_store_key_tag:
        return store_key(call, &request->body.store_key, reply);
    case gold448_Request_describe_slot_tag:
        return describe(call, request->body.describe_slot, reply);
    case gold448_Request_delete_slot_tag:
        return delete_key(request->body.delete_slot);
    case gold448_Request_describe_store_tag:
        reply->which_body = gold448_Reply_store_tag;
        reply->body.store = store_state();
        return NO_ERROR;
    case gold448_Request_erase_store_tag:
        forget();
        return store_erase();
    case gold448_Request_describe_pin_tag:
        reply->which_body = gold448_Reply_pin_tag;
        return lock_describe(&reply->body.pin);
    case gold448_Request_unlock_tag:
        return lock_try(&request->body.unlock);
    case gold448_Request_set_pin_tag:
        return pin_set(call->setup, &request->body.set_pin, request->hardened);
    case gold448_Request_remove_pin_tag:
        return pin_remove(call->setup);
    default:
        return gold448_ERROR_UNSUPPORTED;
    }
}

const server_store slots_store = {
    .slots = STORE_SLOTS,
    .has_button = BOARD_HAS_BUTTON,
    .read_key = read_key,
    .answer = answer,
    .forget = forget,
};
