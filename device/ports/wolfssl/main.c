/* The library's half of a port: wolfSSL's one-shot functions as a table. It adds no check of its
 * own, so that `conform` sees wolfSSL as an application would. */
#include <wolfssl/options.h> /* first: it sets the layout of the keys */

#include <wolfssl/version.h>
#include <wolfssl/wolfcrypt/curve25519.h>
#include <wolfssl/wolfcrypt/curve448.h>
#include <wolfssl/wolfcrypt/ed448.h>
#include <wolfssl/wolfcrypt/error-crypt.h>

#include "gold448_version.h"
#include "serve.h"

/* Here and not on the stack, so that the server wipes them. None owns other memory. */
static union {
    ed448_key ed448;
    curve448_key x448[2]; /* ours and the peer's */
    curve25519_key x25519[2];
} keys;

static gold448_server_status done_unless(int error)
{
    return error ? GOLD448_SERVER_FAILED : GOLD448_SERVER_OK;
}

static gold448_server_status x448_exchange(const gold448_server_call *call)
{
    curve448_key *ours = &keys.x448[0], *peer = &keys.x448[1];
    word32 size = 56;
    return done_unless(
        wc_curve448_init(ours) || wc_curve448_init(peer) ||
        wc_curve448_import_private_ex(call->secret, 56, ours, EC448_LITTLE_ENDIAN) ||
        wc_curve448_import_public_ex(call->public_key, 56, peer, EC448_LITTLE_ENDIAN) ||
        wc_curve448_shared_secret_ex(ours, peer, call->output, &size, EC448_LITTLE_ENDIAN));
}

static gold448_server_status x448_public_key(const gold448_server_call *call)
{
    curve448_key *ours = &keys.x448[0];
    word32 size = 56;
    return done_unless(
        wc_curve448_init(ours) ||
        wc_curve448_import_private_ex(call->secret, 56, ours, EC448_LITTLE_ENDIAN) ||
        wc_curve448_export_public_ex(ours, call->output, &size, EC448_LITTLE_ENDIAN));
}

static gold448_server_status x25519_exchange(const gold448_server_call *call)
{
    curve25519_key *ours = &keys.x25519[0], *peer = &keys.x25519[1];
    word32 size = 32;
    return done_unless(
        wc_curve25519_init(ours) || wc_curve25519_init(peer) ||
        wc_curve25519_import_private_ex(call->secret, 32, ours, EC25519_LITTLE_ENDIAN) ||
        wc_curve25519_import_public_ex(call->public_key, 32, peer, EC25519_LITTLE_ENDIAN) ||
        wc_curve25519_shared_secret_ex(ours, peer, call->output, &size, EC25519_LITTLE_ENDIAN));
}

static gold448_server_status x25519_public_key(const gold448_server_call *call)
{
    curve25519_key *ours = &keys.x25519[0];
    word32 size = 32;
    return done_unless(
        wc_curve25519_init(ours) ||
        wc_curve25519_import_private_ex(call->secret, 32, ours, EC25519_LITTLE_ENDIAN) ||
        wc_curve25519_export_public_ex(ours, call->output, &size, EC25519_LITTLE_ENDIAN));
}

/* Leaves both halves in keys.ed448, for the signature that may follow. */
static gold448_server_status ed448_public_key(const gold448_server_call *call)
{
    ed448_key *key = &keys.ed448;
    return done_unless(wc_ed448_init(key) || wc_ed448_import_private_only(call->secret, 57, key) ||
                       wc_ed448_make_public(key, call->output, 57) ||
                       wc_ed448_import_private_key(call->secret, 57, call->output, 57, key));
}

static gold448_server_status sign(const gold448_server_call *call)
{
    word32 size = 114;
    return done_unless(wc_ed448_sign_msg(call->message, (word32)call->message_size, call->output,
                                         &size, &keys.ed448, call->context, call->context_size));
}

static gold448_server_status sign_digest(const gold448_server_call *call)
{
    word32 size = 114;
    return done_unless(wc_ed448ph_sign_hash(call->message, 64, call->output, &size, &keys.ed448,
                                            call->context, call->context_size));
}

static gold448_server_status verify_as(byte type, const gold448_server_call *call)
{
    ed448_key *key = &keys.ed448;
    int valid = 0;
    const int error =
        wc_ed448_init(key) || wc_ed448_import_public(call->public_key, 57, key) ||
        wc_ed448_verify_msg_ex(call->signature, 114, call->message, (word32)call->message_size,
                               &valid, key, type, call->context, call->context_size);
    return !error && valid ? GOLD448_SERVER_OK : GOLD448_SERVER_INVALID;
}

static gold448_server_status verify(const gold448_server_call *call)
{
    return verify_as(Ed448, call);
}

static gold448_server_status verify_digest(const gold448_server_call *call)
{
    return verify_as(Ed448ph, call);
}

static const gold448_server_table table = {
    .x448 = {.public_key = x448_public_key, .exchange = x448_exchange},
    .x25519 = {.public_key = x25519_public_key, .exchange = x25519_exchange},
    .ed448 = {.public_key = ed448_public_key,
              .sign = sign,
              .sign_digest = sign_digest,
              .verify = verify,
              .verify_digest = verify_digest},
    .state = &keys,
    .state_size = sizeof keys,
};

int main(void)
{
    return serve_on_pty(&table,
                        "wolfSSL " LIBWOLFSSL_VERSION_STRING ", server " GOLD448_SOURCE_VERSION);
}
