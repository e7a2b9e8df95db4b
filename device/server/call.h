/* Calling a table's entries, and the extras that only our firmware gives the server. */
#ifndef GOLD448_CALL_H
#define GOLD448_CALL_H

#include "algorithms.h"

#define NO_ERROR gold448_ERROR_UNSPECIFIED
#define SERVER_RANDOM_SIZE 64

typedef struct server_setup server_setup;

/* The surroundings of one request, which the server wipes afterwards. */
typedef struct {
    const server_setup *setup;
    gold448_server_call arguments;
    uint8_t *secret; /* room for the request's key */
    uint8_t drawn[SERVER_RANDOM_SIZE];
} server_call;

typedef struct {
    uint32_t slots;
    bool has_button;
    /* Copies a slot's key to call->secret, and hardens the call if the slot requires that.
     * `only_public` means that the key will neither sign nor agree. */
    gold448_Error (*read_key)(server_call *, const server_algorithm *, uint32_t slot,
                              bool only_public);
    /* Sets the body of the reply to a request about the store. Any other is UNSUPPORTED. */
    gold448_Error (*answer)(server_call *, const gold448_Request *, gold448_Reply *);
    /* Ends what a PIN or a press of the button has allowed. */
    void (*forget)(void);
} server_store;

/* All that the server was given. The members after `table` may be NULL. */
struct server_setup {
    const gold448_server_port *port;
    const gold448_server_table *table;

    const server_store *store;
    /* Secret random bytes, into which `extra` is mixed. With this the device offers the hardened
     * mode, so every entry that takes a secret must heed call->random, or answer UNSUPPORTED. */
    gold448_Error (*draw_random)(uint8_t out[SERVER_RANDOM_SIZE], server_span extra);
    /* Sets the body of the reply, and with `count` the routine's cycles. */
    gold448_Error (*diagnose)(const gold448_Diagnose *, bool count, gold448_Reply *);
    /* With a hardware core for X448: where the entries leave its cycles, for the server to take. */
    uint32_t *core_cycles;
};

/* gold448_server_start, with the extras. */
bool gold448_server_set_up(const server_setup *setup);

/* Puts the call into the hardened mode, unless it is there. After an error, use no key. */
gold448_Error gold448_server_call_harden(server_call *call);

gold448_Error gold448_server_call_entry(server_call *call, gold448_server_entry *entry);

/* Calls an entry of a verification. `verdict` is set only if it refuses the signature. */
gold448_Error gold448_server_call_verifier(server_call *call, gold448_server_entry *entry,
                                           gold448_Verdict *verdict);

gold448_Error gold448_server_call_public_key(server_call *call, const server_algorithm *algorithm,
                                             uint8_t *public_key, const uint8_t *secret);

#endif
