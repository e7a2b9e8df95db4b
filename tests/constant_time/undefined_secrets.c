/* Runs each function that takes a secret, with the secret marked undefined. Valgrind or
 * MemorySanitizer then reports any branch or address that depends on it. */
#include <stdio.h>
#include <stdlib.h>

#include "prepared.h"

#ifdef GOLD448_MSAN
#include <sanitizer/msan_interface.h>
#define MARK_SECRET __msan_poison
#define MARK_PUBLIC __msan_unpoison

static int is_marked(const uint8_t *output)
{
    return __msan_test_shadow(output, 1) == 0;
}
#else
#include MEMCHECK_H /* a path, since Zig looks at none of the system's headers */
#define MARK_SECRET (void)VALGRIND_MAKE_MEM_UNDEFINED
#define MARK_PUBLIC (void)VALGRIND_MAKE_MEM_DEFINED

static int is_marked(const uint8_t *output)
{
    uint8_t undefined_bits = 0;
    return VALGRIND_GET_VBITS(output, &undefined_bits, 1) == 1 && undefined_bits != 0;
}
#endif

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
    MARK_PUBLIC(&status, sizeof status);
    return status == GOLD448_OK;
}

/* The randomness is as secret as the key that it hides. */
static void run_hardened(const uint8_t secret[57])
{
    static const uint8_t message[300] = {1}, context[7] = {2}, peer[56] = {5};
    uint8_t random[64], out[6][114] = {{0}};
    gold448_ed448_key key;
    gold448_ed448_signer signer;
    for (size_t i = 0; i < sizeof random; i++)
        random[i] = (uint8_t)(101 * i + 7);
    MARK_SECRET(random, sizeof random);

    EXPECT(is_ok(gold448_x448_hardened(out[0], secret, peer, random)));
    gold448_x448_public_hardened(out[1], secret, random);
    EXPECT(is_ok(gold448_ed448_key_init_hardened(&key, secret, random)));
    gold448_ed448_public(out[2], &key);
    EXPECT(is_ok(gold448_ed448_sign_hardened(out[3], &key, message, 64, context, 7, random)));
    EXPECT(is_ok(gold448_ed448ph_sign_hardened(out[4], &key, message, context, 7, random)));

    EXPECT(is_ok(gold448_ed448_sign_init(&signer, &key, context, sizeof context)));
    EXPECT(is_ok(gold448_ed448_sign_update(&signer, message, sizeof message)));
    EXPECT(is_ok(gold448_ed448_sign_rewind_hardened(&signer, random)));
    EXPECT(is_ok(gold448_ed448_sign_update(&signer, message, sizeof message)));
    EXPECT(is_ok(gold448_ed448_sign_final_hardened(&signer, out[5], random)));

    for (size_t i = 0; i < sizeof out / sizeof out[0]; i++)
        EXPECT(is_marked(out[i]));
}

int main(void)
{
    static const uint8_t message[300] = {1}, context[7] = {2}, peer[56] = {5};
    uint8_t secret[57], out[8][114] = {{0}};
    gold448_ed448_key key;
    gold448_ed448_signer signer;
    for (size_t i = 0; i < sizeof secret; i++)
        secret[i] = (uint8_t)(37 * i + 11);
    MARK_SECRET(secret, sizeof secret);

    EXPECT(is_ok(gold448_x448(out[0], secret, peer)));
    gold448_x448_public(out[1], secret);
    EXPECT(is_ok(gold448_x25519(out[6], secret, peer)));
    gold448_x25519_public(out[7], secret);

    gold448_ed448_key_init(&key, secret);
    gold448_ed448_public(out[2], &key);
    EXPECT(is_ok(gold448_ed448_sign(out[3], &key, message, 64, context, sizeof context)));
    EXPECT(is_ok(gold448_ed448ph_sign(out[4], &key, message, context, sizeof context)));

    EXPECT(is_ok(gold448_ed448_sign_init(&signer, &key, context, sizeof context)));
    EXPECT(is_ok(gold448_ed448_sign_update(&signer, message, sizeof message)));
    EXPECT(is_ok(gold448_ed448_sign_rewind(&signer)));
    EXPECT(is_ok(gold448_ed448_sign_update(&signer, message, sizeof message)));
    EXPECT(is_ok(gold448_ed448_sign_final(&signer, out[5])));

    run_hardened(secret);

    enum { MANY = 7 }; /* which leaves a lane idle */
    static const uint8_t peers[MANY][56] = {{5}, {6}, {7}, {8}, {9}, {10}, {11}};
    uint8_t secrets[MANY][56] = {{0}}, shared[MANY][56] = {{0}};
    int statuses[MANY];
    MARK_SECRET(secrets, sizeof secrets);
    gold448_x448_many(statuses, (uint8_t *)shared, (uint8_t *)secrets, (const uint8_t *)peers,
                      MANY);
    EXPECT(is_ok(statuses[MANY - 1]) && is_marked(shared[MANY - 1]));

    /* If the mark did not reach the outputs, the checker's silence would mean nothing. */
    for (size_t i = 0; i < sizeof out / sizeof out[0]; i++)
        EXPECT(is_marked(out[i]));
    return 0;
}
