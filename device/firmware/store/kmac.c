#include "kmac.h"

#include "hash/keccak.h"
#include "hash/shake.h"

#define CSHAKE_SUFFIX 0x04 /* with the first padding bit */

static void absorb_byte(gold448_hash *hash, uint8_t byte)
{
    gold448_shake_absorb(hash, &byte, 1);
}

/* Absorbs a number below 2^16 in as few bytes as hold it, high byte first. */
static void absorb_number(gold448_hash *hash, size_t number)
{
    if (number > 0xff)
        absorb_byte(hash, (uint8_t)(number >> 8));
    absorb_byte(hash, (uint8_t)number);
}

static void left_encode(gold448_hash *hash, size_t number)
{
    absorb_byte(hash, number > 0xff ? 2 : 1);
    absorb_number(hash, number);
}

static void right_encode(gold448_hash *hash, size_t number)
{
    absorb_number(hash, number);
    absorb_byte(hash, number > 0xff ? 2 : 1);
}

static void encode_string(gold448_hash *hash, const void *string, size_t size)
{
    left_encode(hash, 8 * size);
    gold448_shake_absorb(hash, string, size);
}

/* Ends a bytepad that is shorter than a block. Its zeros would change no lane. */
static void end_block(gold448_hash *hash)
{
    gold448_keccak_f1600(hash->lanes);
    hash->used = 0;
}

void kmac256(uint8_t *out, size_t out_size, const uint8_t key[KMAC_KEY_SIZE], const uint8_t *data,
             size_t size, const char *customization, size_t customization_size)
{
    gold448_hash hash;
    gold448_shake_init(&hash);
    left_encode(&hash, SHAKE_RATE);
    encode_string(&hash, "KMAC", 4);
    encode_string(&hash, customization, customization_size);
    end_block(&hash);

    left_encode(&hash, SHAKE_RATE);
    encode_string(&hash, key, KMAC_KEY_SIZE);
    end_block(&hash);

    gold448_shake_absorb(&hash, data, size);
    right_encode(&hash, 8 * out_size);

    /* cSHAKE ends as SHAKE does, but with another suffix. */
    const uint64_t exchange = (uint64_t)(SHAKE_SUFFIX ^ CSHAKE_SUFFIX) << 8 * (hash.used % 8);
    hash.lanes[hash.used / 8] ^= gold448_lane_to_kernel(exchange);
    gold448_shake_finish(&hash, out, out_size);
    gold448_wipe(&hash, sizeof hash);
}
