/* The requests that use a key, and the order of the steps of a signature or a verification. */
#ifndef GOLD448_OPERATION_H
#define GOLD448_OPERATION_H

#include "call.h"

typedef enum {
    PHASE_NONE,        /* accepts no continuation */
    PHASE_KEY_LOADED,  /* accepts sign */
    PHASE_FIRST_PASS,  /* accepts chunk, rewind */
    PHASE_SECOND_PASS, /* accepts chunk, finish */
    PHASE_VERIFYING    /* accepts chunk, finish */
} operation_phase;

/* All zeros is no operation. Its hashes are in the table's state. */
typedef struct {
    operation_phase phase;
    bool hardened; /* the key was loaded in that mode, so every later step uses it */
    uint32_t id;
    uint64_t offset;
    gold448_Verdict refusal; /* of a stream's signature, held back until its end */
    uint8_t secret[pb_membersize(gold448_Key_secret_t, bytes)];
} operation;

/* Wipes `op` and the table's state. */
void gold448_server_operation_close(operation *op, const gold448_server_table *table);

/* Returns an error, or NO_ERROR after it has set the reply's body. With reply->has_cycles, it
 * counts them either way. Whatever does not leave an operation open, every error included, closes
 * `op`. */
gold448_Error gold448_server_operation_dispatch(operation *op, const server_setup *setup,
                                                const gold448_Request *request,
                                                gold448_Reply *reply);

#endif
