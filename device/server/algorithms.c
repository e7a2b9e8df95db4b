#include "algorithms.h"

#define ENTRY(member) offsetof(gold448_server_table, member)

const server_algorithm gold448_server_algorithms[] = {
    {
        .type = gold448_KEY_TYPE_X448,
        .capability = gold448_CAPABILITY_X448,
        .hardens = true,
        .key_size = 56,
        .output_size = 56,
        .public_request = gold448_Request_x448_public_tag,
        .exchange_request = gold448_Request_exchange_tag,
        .public_key = ENTRY(x448.public_key),
        .use = ENTRY(x448.exchange),
    },
    {
        .type = gold448_KEY_TYPE_ED448,
        .capability = gold448_CAPABILITY_ED448_SIGN,
        .hardens = true,
        .key_size = 57,
        .output_size = 114,
        .public_request = gold448_Request_ed448_public_tag,
        .public_key = ENTRY(ed448.public_key),
        .use = ENTRY(ed448.sign),
    },
    {
        .type = gold448_KEY_TYPE_X25519,
        .capability = gold448_CAPABILITY_X25519,
        .key_size = 32,
        .output_size = 32,
        .public_request = gold448_Request_x25519_public_tag,
        .exchange_request = gold448_Request_x25519_exchange_tag,
        .public_key = ENTRY(x25519.public_key),
        .use = ENTRY(x25519.exchange),
    },
    {.type = gold448_KEY_TYPE_UNSPECIFIED},
};
