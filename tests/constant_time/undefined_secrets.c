/* Runs each function that takes a secret, with the secret marked undefined. Valgrind then reports
 * any branch or address that depends on it. */
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

#include "gold448.h"

#define EXPECT(condition) expect(condition, #condition)

static void expect(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "not true: %s\n", what);
        exit(1);
    }
}

/* A status is public once it has been returned. */
static int is_ok(int status)
{
    (void)VALGRIND_MAKE_MEM_DEFINED(&status, sizeof status);
    return status == GOLD448_OK;
}

/* If the mark did not reach the output, Valgrind's silence would mean nothing. */
static int is_marked(const uint8_t *output)
{
    uint8_t undefined_bits = 0;
    return VALGRIND_GET_VBITS(output, &undefined_bits, 1) == 1 && undefined_bits != 0;
}

int main(void)
{
    static const uint8_t message[300] = {1}, context[7] = {2}, peer[56] = {5};
    uint8_t secret[57], out[6][114] = {{0}};
    gold448_ed448_key key;
    gold448_ed448_signer signer;
    for (size_t i = 0; i < sizeof secret; i++)
        secret[i] = (uint8_t)(37 * i + 11);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);

    EXPECT(is_ok(gold448_x448(out[0], secret, peer)));
    gold448_x448_public(out[1], secret);

    gold448_ed448_key_init(&key, secret);
    gold448_ed448_public(out[2], &key);
    EXPECT(is_ok(gold448_ed448_sign(out[3], &key, message, 64, context, sizeof context)));
    EXPECT(is_ok(gold448_ed448ph_sign(out[4], &key, message, context, sizeof context)));

    EXPECT(is_ok(gold448_ed448_sign_init(&signer, &key, context, sizeof context)));
    EXPECT(is_ok(gold448_ed448_sign_update(&signer, message, sizeof message)));
    EXPECT(is_ok(gold448_ed448_sign_rewind(&signer)));
    EXPECT(is_ok(gold448_ed448_sign_update(&signer, message, sizeof message)));
    EXPECT(is_ok(gold448_ed448_sign_final(&signer, out[5])));

    for (size_t i = 0; i < sizeof out / sizeof out[0]; i++)
        EXPECT(is_marked(out[i]));
    return 0;
}
