#include "lock.h"

#include "common/words.h"
#include "frame.h"

_Static_assert(gold448_SetPin_size + 16 <= FRAME_SHORT, "secrets must travel in short frames");

/* What `seal` is given of each. */
#define PIN_PARTS(pin) pin, offsetof(store_pin, key), sizeof(pin)->key
#define RECORD_PARTS(record) record, offsetof(store_record, secret), sizeof(record)->secret

static struct {
    bool open;
    uint8_t key[SEAL_KEY_SIZE];
    uint8_t tag[SEAL_TAG_SIZE]; /* of the PIN that holds this key */
} session;

void lock_close(void)
{
    gold448_wipe(&session, sizeof session);
}

static void open_with(const uint8_t key[SEAL_KEY_SIZE], const store_pin *pin)
{
    gold448_copy(session.key, key, sizeof session.key);
    gold448_copy(session.tag, pin->tag, sizeof session.tag);
    session.open = true;
}

/* A record that was sealed with another PIN's key would be lost. */
static bool is_open(const store_pin *pin)
{
    return session.open && gold448_mask_if_equal(session.tag, pin->tag, sizeof session.tag);
}

gold448_Error lock_read(lock_state *state)
{
    store_pin pin;
    bool has_pin;
    const gold448_Error error = store_read_pin(&pin, &has_pin);
    *state = !has_pin ? LOCK_NONE : is_open(&pin) ? LOCK_OPEN : LOCK_CLOSED;
    return error;
}

gold448_Error lock_admit(lock_state *state)
{
    const gold448_Error error = lock_read(state);
    return error == NO_ERROR && *state == LOCK_CLOSED ? gold448_ERROR_PIN_NEEDED : error;
}

gold448_Error lock_describe(gold448_PinState *reply)
{
    store_pin pin;
    bool has_pin;
    const gold448_Error error = store_read_pin(&pin, &has_pin);
    if (error != NO_ERROR || !has_pin)
        return error;
    const store_tries tries = store_read_tries();
    reply->salt.size = sizeof pin.salt;
    gold448_copy(reply->salt.bytes, pin.salt, sizeof pin.salt);
    reply->tries_left = tries.left;
    reply->attempt = tries.attempt;
    reply->unlocked = is_open(&pin);
    return NO_ERROR;
}

gold448_Error lock_try(const gold448_Unlock *request)
{
    store_pin pin;
    bool has_pin;
    lock_close();
    if (request->key.size != SEAL_KEY_SIZE)
        return gold448_ERROR_LENGTH;
    gold448_Error error = store_read_pin(&pin, &has_pin);
    if (error != NO_ERROR || !has_pin)
        return error != NO_ERROR ? error : gold448_ERROR_STATE;
    const store_tries tries = store_read_tries();
    if (tries.left == 0)
        return gold448_ERROR_PIN_BLOCKED;
    if (request->attempt != tries.attempt)
        return gold448_ERROR_STATE;

    /* Nothing is computed from a guess until it is counted, so a power cut gains nothing. */
    error = store_count_try();
    if (error != NO_ERROR)
        return error;
    if (!unseal(PIN_PARTS(&pin), request->key.bytes))
        return gold448_ERROR_PIN_WRONG;
    error = store_pass_try();
    if (error == NO_ERROR)
        open_with(pin.key, &pin);
    return error;
}

gold448_Error lock_renew(store_pin *pin, const gold448_SetPin *request, const server_setup *setup)
{
    uint8_t drawn[SERVER_RANDOM_SIZE];
    const uint8_t *fresh = request->entropy.bytes;
    if (request->salt.size != sizeof pin->salt || request->key.size != SEAL_KEY_SIZE ||
        request->entropy.size != sizeof pin->key)
        return gold448_ERROR_LENGTH;
    if (setup->draw_random) {
        const gold448_Error error =
            setup->draw_random(drawn, (server_span){fresh, sizeof pin->key});
        if (error != NO_ERROR)
            return error;
        fresh = drawn;
    }
    gold448_copy(pin->salt, request->salt.bytes, sizeof pin->salt);
    gold448_copy(pin->key, fresh, sizeof pin->key);
    seal(PIN_PARTS(pin), request->key.bytes);
    open_with(fresh, pin);
    return NO_ERROR;
}

void lock_seal(store_record *record)
{
    record->flags |= STORE_SEALED;
    seal(RECORD_PARTS(record), session.key);
}

bool lock_unseal(store_record *record)
{
    return unseal(RECORD_PARTS(record), session.key);
}
