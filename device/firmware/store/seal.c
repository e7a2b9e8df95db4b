#include "seal.h"

#include "common/words.h"

#define CUSTOMIZATION(text) text, sizeof text - 1

static void make_tag(uint8_t *tag, const uint8_t *message, size_t size, const uint8_t *key)
{
    kmac256(tag, SEAL_TAG_SIZE, key, message, size, CUSTOMIZATION("gold448 tag"));
}

/* Encrypts or decrypts a secret, which its tag follows. */
static void apply_pad(uint8_t *secret, size_t size, const uint8_t *key)
{
    uint8_t pad[SEAL_LARGEST_SECRET];
    kmac256(pad, size, key, secret + size, SEAL_TAG_SIZE, CUSTOMIZATION("gold448 pad"));
    for (size_t i = 0; i < size; i++)
        secret[i] ^= pad[i];
}

void seal(void *message, size_t clear_size, size_t secret_size, const uint8_t key[SEAL_KEY_SIZE])
{
    uint8_t *secret = (uint8_t *)message + clear_size;
    make_tag(secret + secret_size, message, clear_size + secret_size, key);
    apply_pad(secret, secret_size, key);
}

bool unseal(void *message, size_t clear_size, size_t secret_size, const uint8_t key[SEAL_KEY_SIZE])
{
    uint8_t *secret = (uint8_t *)message + clear_size, tag[SEAL_TAG_SIZE];
    apply_pad(secret, secret_size, key);
    make_tag(tag, message, clear_size + secret_size, key);
    if (gold448_mask_if_equal(tag, secret + secret_size, sizeof tag))
        return true;
    gold448_wipe(secret, secret_size);
    return false;
}
