#include "algorithms.h"

#include "ed448.h"
#include "x25519.h"
#include "x448.h"

static const server_algorithm algorithms[] = {
    {
        .type = gold448_KEY_TYPE_X448,
        .capability = gold448_CAPABILITY_X448,
        .storable = true,
        .key_size = GOLD448_X448_SIZE,
        .output_size = GOLD448_X448_SIZE,
        .public_request = gold448_Request_x448_public_tag,
        .exchange_request = gold448_Request_exchange_tag,
        .public_key = x448_public_key,
        .exchange = x448_exchange,
    },
    {
        .type = gold448_KEY_TYPE_ED448,
        .capability = gold448_CAPABILITY_ED448_SIGN,
        .storable = true,
        .key_size = GOLD448_ED448_KEY_SIZE,
        .output_size = GOLD448_ED448_SIGNATURE_SIZE,
        .public_request = gold448_Request_ed448_public_tag,
        .public_key = ed448_public_key,
        .signer = &ed448_signer,
        .verifier = &ed448_verifier,
    },
    {
        .type = gold448_KEY_TYPE_X25519,
        .capability = gold448_CAPABILITY_X25519,
        .key_size = GOLD448_X25519_SIZE,
        .output_size = GOLD448_X25519_SIZE,
        .public_request = gold448_Request_x25519_public_tag,
        .exchange_request = gold448_Request_x25519_exchange_tag,
        .public_key = x25519_public_key,
        .exchange = x25519_exchange,
    },
};

server_table algorithms_table(void)
{
    static ed448_state state;
    return (server_table){
        .algorithms = algorithms,
        .algorithm_count = sizeof algorithms / sizeof algorithms[0],
        .state = &state,
        .state_size = sizeof state,
    };
}
