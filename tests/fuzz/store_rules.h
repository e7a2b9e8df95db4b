/* docs/protocol.md's rules for the PIN and the button, as a model that follows the conversation.
 * It learns only from requests and replies, and the firmware must agree with it after each. */
#include "store/lock.h"

#define TRIES 8u

static struct {
    bool has_pin, unlocked, needs_touch[STORE_SLOTS];
    uint8_t key[SEAL_KEY_SIZE];
    unsigned tries_left, idle_ticks;
    enum { TOUCH_UNASKED, TOUCH_ASKED, TOUCH_UP_ONCE, TOUCH_UP_TWICE, TOUCH_PRESSED } touch;
    uint32_t touch_slot;
} rules;

static gold448_PinState pin_state(void)
{
    gold448_PinState state = {0};
    REQUIRE(lock_describe(&state) == NO_ERROR);
    return state;
}

static void rules_start(void)
{
    memset(&rules, 0, sizeof rules);
}

static void rules_end_session(void)
{
    rules.unlocked = false;
    rules.touch = TOUCH_UNASKED;
}

static void rules_tick(bool down)
{
    if (++rules.idle_ticks == IDLE_TICKS)
        rules_end_session();
    if (rules.touch == TOUCH_ASKED && !down)
        rules.touch = TOUCH_UP_ONCE;
    else if (rules.touch == TOUCH_UP_ONCE)
        rules.touch = down ? TOUCH_ASKED : TOUCH_UP_TWICE;
    else if (rules.touch == TOUCH_UP_TWICE && down)
        rules.touch = TOUCH_PRESSED;
}

static bool is_admitted(void)
{
    return !rules.has_pin || rules.unlocked;
}

static void judge_use(const gold448_Key *key, bool only_public, gold448_Error error)
{
    if (key->which_source != gold448_Key_slot_tag)
        return;
    const uint32_t slot = key->source.slot;
    if (error == gold448_ERROR_TOUCH_NEEDED) {
        REQUIRE(is_admitted() && !only_public && rules.needs_touch[slot]);
        if (rules.touch == TOUCH_UNASKED || rules.touch_slot != slot)
            rules.touch = TOUCH_ASKED;
        rules.touch_slot = slot;
    } else if (error == NO_ERROR || error == gold448_ERROR_ZERO_SECRET) {
        REQUIRE(is_admitted());
        if (rules.needs_touch[slot] && !only_public) {
            REQUIRE(rules.touch == TOUCH_PRESSED && rules.touch_slot == slot);
            rules.touch = TOUCH_UNASKED;
        }
    }
}

static void judge_try(const gold448_Unlock *request, gold448_Error error)
{
    rules.unlocked = error == NO_ERROR;
    if (error == gold448_ERROR_PIN_BLOCKED)
        REQUIRE(rules.has_pin && rules.tries_left == 0);
    if (error != NO_ERROR && error != gold448_ERROR_PIN_WRONG)
        return;
    REQUIRE(rules.has_pin && rules.tries_left > 0 && request->key.size == sizeof rules.key);
    REQUIRE(rules.unlocked == !memcmp(request->key.bytes, rules.key, sizeof rules.key));
    rules.tries_left = rules.unlocked ? TRIES : rules.tries_left - 1;
}

static void follow(const gold448_Request *request, gold448_Error error)
{
    const bool done = error == NO_ERROR;
    switch (request->which_body) {
    case gold448_Request_set_baud_tag:
        if (!done)
            rules_end_session();
        break;
    case gold448_Request_hello_tag:
    case gold448_Request_diagnose_tag:
    case gold448_Request_set_clock_hz_tag:
        rules_end_session();
        break;
    case gold448_Request_ed448_public_tag:
        judge_use(&request->body.ed448_public, true, error);
        break;
    case gold448_Request_x448_public_tag:
        judge_use(&request->body.x448_public, true, error);
        break;
    case gold448_Request_x25519_public_tag:
        judge_use(&request->body.x25519_public, true, error);
        break;
    case gold448_Request_load_signer_tag:
        judge_use(&request->body.load_signer, false, error);
        break;
    case gold448_Request_exchange_tag:
        judge_use(&request->body.exchange.key, false, error);
        break;
    case gold448_Request_x25519_exchange_tag:
        judge_use(&request->body.x25519_exchange.key, false, error);
        break;
    case gold448_Request_store_key_tag:
        REQUIRE(!done || is_admitted());
        if (done)
            rules.needs_touch[request->body.store_key.slot] = request->body.store_key.require_touch;
        break;
    case gold448_Request_delete_slot_tag:
        if (done)
            REQUIRE(is_admitted());
        break;
    case gold448_Request_erase_store_tag:
        rules_start();
        break;
    case gold448_Request_unlock_tag:
        judge_try(&request->body.unlock, error);
        break;
    case gold448_Request_set_pin_tag:
        if (done) {
            REQUIRE(is_admitted());
            memcpy(rules.key, request->body.set_pin.key.bytes, sizeof rules.key);
            rules.has_pin = true;
            rules.tries_left = TRIES;
        }
        rules.unlocked = done;
        break;
    case gold448_Request_remove_pin_tag:
        REQUIRE(done == rules.unlocked);
        rules.has_pin &= !done;
        rules.unlocked = false;
        break;
    default:
        break;
    }
}

/* A `retry` is answered from the stored reply, and must change nothing. */
static void rules_judge(const gold448_Request *request, const gold448_Reply *reply, bool retry)
{
    const bool refused = reply->which_body == gold448_Reply_error_tag;
    const gold448_Error error = refused ? reply->body.error : NO_ERROR;
    rules.idle_ticks = 0;
    if (!retry)
        follow(request, error);

    /* The mock's flash is sound, so no conversation may spoil the store. */
    REQUIRE(error != gold448_ERROR_STORE_DAMAGED && error != gold448_ERROR_STORE_FOREIGN &&
            error != gold448_ERROR_STORE_NEWER && error != gold448_ERROR_SLOT_NEWER &&
            error != gold448_ERROR_FLASH && error != gold448_ERROR_FAULT);
    if (rules.has_pin) {
        const gold448_PinState state = pin_state();
        REQUIRE(state.salt.size > 0 && state.tries_left == rules.tries_left);
        REQUIRE(state.unlocked == rules.unlocked);
    } else {
        REQUIRE(error != gold448_ERROR_PIN_NEEDED);
    }
}
