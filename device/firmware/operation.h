/* What each request computes, and the state that a signature or verification keeps between them. */
#ifndef GOLD448_OPERATION_H
#define GOLD448_OPERATION_H

#include "gold448.h"
#include "gold448.pb.h"

typedef enum {
    PHASE_NONE,        /* accepts no continuation */
    PHASE_KEY_LOADED,  /* accepts sign */
    PHASE_FIRST_PASS,  /* accepts chunk, rewind */
    PHASE_SECOND_PASS, /* accepts chunk, finish */
    PHASE_VERIFYING    /* accepts chunk, finish */
} operation_phase;

/* All zeros is no operation. */
typedef struct {
    operation_phase phase;
    bool hardened; /* the key was loaded so, and the rest of the signature follows suit */
    uint32_t id;
    uint64_t offset;
    gold448_ed448_key key;
    union {
        gold448_ed448_signer signer;
        gold448_ed448_verifier verifier;
    } stream;
} operation;

/* Carries out a request that uses a key, and sets the body and the cycles of `reply`, which starts
 * as zeros. Whatever does not leave an operation open, every error included, wipes `op`. */
void operation_dispatch(operation *op, const gold448_Request *request, gold448_Reply *reply);

#endif
