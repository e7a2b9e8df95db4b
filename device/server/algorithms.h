/* What the wire knows about each algorithm, so that a table need not. */
#ifndef GOLD448_ALGORITHMS_H
#define GOLD448_ALGORITHMS_H

#include "gold448.pb.h"
#include "gold448_server.h"

typedef struct {
    gold448_KeyType type;
    gold448_Capability capability; /* offered with `public_key` and `use` */
    bool hardens;                  /* it has a hardened mode */
    pb_size_t key_size;            /* of either half */
    pb_size_t output_size;         /* of a shared secret or a signature */
    pb_size_t public_request;      /* the tag of the Request's body, a Key, for `public_key` */
    pb_size_t exchange_request;    /* the tag of its body, an Exchange, for `use`; 0 if it signs */
    size_t public_key, use;        /* where these two entries lie in a table */
} server_algorithm;

/* Ends with a row that has no type. */
extern const server_algorithm gold448_server_algorithms[];

static inline gold448_server_entry *entry_at(const gold448_server_table *table, size_t offset)
{
    return *(gold448_server_entry *const *)(const void *)((const char *)table + offset);
}

static inline bool table_offers(const gold448_server_table *table, const server_algorithm *row)
{
    return entry_at(table, row->public_key) && entry_at(table, row->use);
}

static inline bool streams_signing(const gold448_server_signatures *ed448)
{
    return ed448->sign_begin && ed448->sign_update && ed448->sign_rewind && ed448->sign_finish;
}

static inline bool streams_verifying(const gold448_server_signatures *ed448)
{
    return ed448->verify_begin && ed448->verify_update && ed448->verify_finish;
}

#endif
