/* The table of operations: a library, as the server sees it.
 *
 * An entry that is NULL is a capability that is not offered, and a request that gets UNSUPPORTED.
 * The server checks every length, and the order of an operation's steps, before it calls one. After
 * an error it sends nothing that the entry wrote. */
#ifndef GOLD448_TABLE_H
#define GOLD448_TABLE_H

#include "gold448.pb.h"

/* Entries return one of the protocol's errors, or this. */
#define NO_ERROR gold448_ERROR_UNSPECIFIED

#define SERVER_RANDOM_SIZE 64

typedef struct server_table server_table;

/* The surroundings of one request, which the server wipes afterwards. */
typedef struct {
    const server_table *table;
    /* NULL in the plain mode. In the hardened mode, fresh bytes for one computation. */
    const uint8_t *random;
    uint8_t drawn[SERVER_RANDOM_SIZE];
    uint8_t secret[pb_membersize(gold448_Key_secret_t, bytes)];
} server_call;

/* Puts the call into the hardened mode, unless it is there. After an error, use no key. */
gold448_Error server_harden(server_call *call);

/* Signs with the key that `public_key` left in the table's state. */
typedef struct {
    gold448_Error (*message)(const server_call *, uint8_t *signature, const server_span *message,
                             const server_span *context);
    gold448_Error (*digest)(const server_call *, uint8_t *signature, const uint8_t *digest,
                            const server_span *context);
    /* A stream, with all four or none: begin, update..., rewind, update..., finish.
     * Unless both passes saw the same message, `finish` must give MESSAGE_CHANGED. */
    gold448_Error (*begin)(const server_call *, const server_span *context);
    gold448_Error (*update)(const server_call *, const server_span *chunk);
    gold448_Error (*rewind)(const server_call *);
    gold448_Error (*finish)(const server_call *, uint8_t *signature);
} server_signer;

typedef struct {
    bool strict; /* as CAPABILITY_STRICT_VERIFY defines it */
    gold448_Verdict (*message)(const uint8_t *signature, const uint8_t *public_key,
                               const server_span *message, const server_span *context);
    gold448_Verdict (*digest)(const uint8_t *signature, const uint8_t *public_key,
                              const uint8_t *digest, const server_span *context);
    /* A stream, with all three or none: begin, update..., finish. */
    gold448_Error (*begin)(const server_call *, const uint8_t *signature, const uint8_t *public_key,
                           const server_span *context);
    gold448_Error (*update)(const server_call *, const server_span *chunk);
    gold448_Verdict (*finish)(const server_call *);
} server_verifier;

/* One algorithm. A signer and a verifier each have at least `message`. */
typedef struct {
    gold448_KeyType type;
    gold448_Capability capability; /* offered with `public_key` and either `exchange` or `signer` */
    bool storable;                 /* a slot may hold its key */
    pb_size_t key_size;            /* of either half */
    pb_size_t output_size;         /* of a shared secret or a signature */
    pb_size_t public_request;      /* the tag of the Request's body, a Key, for `public_key` */
    pb_size_t exchange_request;    /* the tag of the Request's body, an Exchange, for `exchange` */

    gold448_Error (*public_key)(const server_call *, uint8_t *public_key, const uint8_t *secret);
    gold448_Error (*exchange)(const server_call *, uint8_t *shared, const uint8_t *secret,
                              const uint8_t *peer);
    const server_signer *signer;
    const server_verifier *verifier;
} server_algorithm;

typedef struct {
    uint32_t slots;
    /* Copies a slot's key to call->secret, and hardens the call if the slot requires that. */
    gold448_Error (*read_key)(server_call *, const server_algorithm *, uint32_t slot);
    /* Sets the body of the reply to a request about the store. Any other is UNSUPPORTED. */
    gold448_Error (*answer)(server_call *, const gold448_Request *, gold448_Reply *);
} server_store;

struct server_table {
    const server_algorithm *algorithms;
    size_t algorithm_count;

    /* Memory for what the entries keep between an operation's steps. The server wipes it before and
     * after each operation. */
    void *state;
    size_t state_size;

    const server_store *store;
    /* Secret random bytes, into which `extra` is mixed. With this entry the device offers the
     * hardened mode, so every algorithm must heed call->random, or answer UNSUPPORTED to it. */
    gold448_Error (*draw_random)(uint8_t out[SERVER_RANDOM_SIZE], server_span extra);
    /* Sets the body of the reply, and with `count` the routine's cycles. */
    gold448_Error (*diagnose)(const gold448_Diagnose *, bool count, gold448_Reply *);
};

#endif
