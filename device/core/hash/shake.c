#include "shake.h"

#include "keccak.h"

void gold448_shake_init(gold448_hash *hash)
{
    gold448_wipe(hash, sizeof *hash);
}

#ifdef KERNEL_ABSORBS_BYTES

GOLD448_NOINLINE void gold448_shake_absorb(gold448_hash *hash, const uint8_t *data, size_t size)
{
    for (; size > 0; size--) {
        ((uint8_t *)hash->lanes)[hash->used] ^= *data++;
        if (++hash->used == SHAKE_RATE) {
            gold448_keccak_f1600(hash->lanes);
            hash->used = 0;
        }
    }
}

void gold448_shake_finish(gold448_hash *hash, uint8_t *out, size_t size)
{
    uint8_t *state = (uint8_t *)hash->lanes;
    state[hash->used] ^= SHAKE_SUFFIX;
    state[SHAKE_RATE - 1] ^= 0x80;
    gold448_keccak_f1600(hash->lanes);
    gold448_copy(out, state, size);
}

#else

#ifdef KERNEL_ABSORBS_BLOCKS
static void absorb_block(gold448_hash *hash, const uint8_t *block)
{
    GOLD448_UNROLL
    for (unsigned i = 0; i < SHAKE_RATE / 8; i++, block += 8) {
        uint64_t lane = load_word(block) | (uint64_t)load_word(block + 4) << 32;
        HIDE_VALUE(lane); /* vector loads would stall on the permutation's last stores */
        hash->lanes[i] ^= gold448_lane_to_kernel(lane);
    }
    gold448_keccak_f1600(hash->lanes);
}
#endif

GOLD448_NOINLINE void gold448_shake_absorb(gold448_hash *hash, const uint8_t *data, size_t size)
{
    size_t used = hash->used;
    while (size > 0) {
#ifdef KERNEL_ABSORBS_BLOCKS
        if (used == 0 && size >= SHAKE_RATE) {
            absorb_block(hash, data);
            data += SHAKE_RATE;
            size -= SHAKE_RATE;
            continue;
        }
#endif
        const size_t offset = used % 8, taken = size < 8 - offset ? size : 8 - offset;
        uint64_t lane = 0;
        if (taken == 8) {
            lane = load_word(data) | (uint64_t)load_word(data + 4) << 32;
        } else {
            for (size_t i = taken + offset; i-- > 0;)
                lane = lane << 8 | (i < offset ? 0 : data[i - offset]);
        }
        hash->lanes[used / 8] ^= gold448_lane_to_kernel(lane);
        data += taken;
        size -= taken;
        used += taken;
        if (used == SHAKE_RATE) {
            gold448_keccak_f1600(hash->lanes);
            used = 0;
        }
    }
    hash->used = used;
}

void gold448_shake_finish(gold448_hash *hash, uint8_t *out, size_t size)
{
    uint64_t lane = SHAKE_SUFFIX;
    for (size_t i = hash->used % 8; i > 0; i--)
        lane <<= 8;
    hash->lanes[hash->used / 8] ^= gold448_lane_to_kernel(lane);
    hash->lanes[SHAKE_RATE / 8 - 1] ^= gold448_lane_to_kernel((uint64_t)1 << 63);
    gold448_keccak_f1600(hash->lanes);
    for (size_t i = 0; i < size; i++) {
        lane = i % 8 == 0 ? gold448_lane_from_kernel(hash->lanes[i / 8]) : lane >> 8;
        out[i] = (uint8_t)lane;
    }
}

#endif

void gold448_prehash_init(gold448_hash *hash)
{
    gold448_shake_init(hash);
}

void gold448_prehash_update(gold448_hash *hash, const uint8_t *data, size_t size)
{
    gold448_shake_absorb(hash, data, size);
}

void gold448_prehash_final(gold448_hash *hash, uint8_t digest[64])
{
    gold448_shake_finish(hash, digest, GOLD448_ED448_DIGEST_SIZE);
    gold448_wipe(hash, sizeof *hash);
}
