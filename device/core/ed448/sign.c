/* Ed448 keys and signing (RFC 8032, sections 5.2.5 and 5.2.6). */
#include "sign.h"

#include "../common/wipe.h"
#include "../edwards/edwards.h"
#include "../hash/shake.h"

/* a * b (mod 2^32) */
GOLD448_INLINE uint32_t low_product(uint32_t a, uint32_t b)
{
#ifdef KERNEL_HAS_WORD_ROWS
    uint32_t product[2];
    product[0] = 0;
    gold448_words_mul_add(product, &a, b, 1);
    return product[0];
#else
    return a * b;
#endif
}

/* A round is one-to-one in the word for a given sum, and in the sum for a given word: the factor
 * is odd. So damage to a single word always changes the checksum. */
uint32_t gold448_ed448_key_checksum(const gold448_ed448_key *key)
{
    uint32_t sum = 1;
    for (const uint8_t *word = key->opaque; word < KEY_CHECKSUM(key); word += 4) {
        sum = low_product(sum ^ load_word(word), 0x9e3779b1);
        sum ^= sum >> 15;
    }
    return sum;
}

GOLD448_NOINLINE static void expand(gold448_ed448_key *key, const uint8_t seed[57])
{
    scalar secret;
    key_hash_seed(key, seed);
    gold448_scalar_clamp(&secret, KEY_SCALAR(key));
    gold448_edwards_mul_base(KEY_PUBLIC(key), &secret);
    key_seal(key);
}

void gold448_ed448_key_init(gold448_ed448_key *key, const uint8_t seed[57])
{
    expand(key, seed);
    gold448_wipe_signing_stack();
}

void gold448_ed448_public(uint8_t public_key[57], const gold448_ed448_key *key)
{
    gold448_copy(public_key, KEY_PUBLIC(key), GOLD448_ED448_KEY_SIZE);
}

/* R = [nonce] B */
GOLD448_NOINLINE static void commit(uint8_t r[57], const uint8_t nonce_digest[114])
{
    scalar nonce;
    gold448_scalar_from_hash(&nonce, nonce_digest);
    gold448_edwards_mul_base(r, &nonce);
}

/* sig = R || nonce + challenge * secret, or zeros unless the key is whole and the mask `same` says
 * that the message was. A damaged public half would change the challenge but not the nonce, and two
 * such signatures reveal the secret. The key is checked last, so damage during the work shows. */
GOLD448_NOINLINE static int respond(uint8_t sig[114], const gold448_ed448_key *key,
                                    const uint8_t r[57], const uint8_t nonce_digest[114],
                                    gold448_hash *challenge_hash, uint32_t same)
{
    uint8_t bytes[ED448_HASH_SIZE];
    scalar nonce, challenge, s;
    gold448_shake_finish(challenge_hash, bytes, sizeof bytes);
    gold448_scalar_from_hash(&challenge, bytes);
    gold448_scalar_from_hash(&nonce, nonce_digest);
    gold448_scalar_clamp(&s, KEY_SCALAR(key));
    gold448_scalar_mul_add(&s, &challenge, &s, &nonce);

    gold448_copy(bytes, r, 57);
    gold448_words_to_bytes(bytes + 57, s.word);
    bytes[113] = 0;
    const uint32_t whole = mask_if_zero(key_damage(key)), release = whole & same;
    for (unsigned i = 0; i < GOLD448_ED448_SIGNATURE_SIZE; i++)
        sig[i] = (uint8_t)(bytes[i] & release);
    return error_if(~whole, GOLD448_ERR_FAULT) +
           error_if(whole ^ release, GOLD448_ERR_MESSAGE_CHANGED);
}

GOLD448_NOINLINE static int sign_unwiped(uint8_t sig[114], const gold448_ed448_key *key,
                                         const domain *dom, const uint8_t *msg, size_t msg_len)
{
    gold448_hash hash;
    uint8_t nonce_digest[ED448_HASH_SIZE], r[57];
    gold448_ed448_hash_start(&hash, dom, KEY_PREFIX(key), NULL);
    gold448_shake_absorb(&hash, msg, msg_len);
    gold448_shake_finish(&hash, nonce_digest, sizeof nonce_digest);
    commit(r, nonce_digest);
    gold448_ed448_hash_start(&hash, dom, r, KEY_PUBLIC(key));
    gold448_shake_absorb(&hash, msg, msg_len);
    return respond(sig, key, r, nonce_digest, &hash, UINT32_MAX);
}

static int sign(uint8_t sig[114], const gold448_ed448_key *key, const domain *dom,
                const uint8_t *msg, size_t msg_len)
{
    if (dom->context_size > GOLD448_ED448_CONTEXT_MAX) {
        gold448_wipe(sig, GOLD448_ED448_SIGNATURE_SIZE);
        return GOLD448_ERR_CONTEXT_LENGTH;
    }
    const int status = sign_unwiped(sig, key, dom, msg, msg_len);
    gold448_wipe_signing_stack();
    return status;
}

int gold448_ed448_sign(uint8_t sig[114], const gold448_ed448_key *key, const uint8_t *msg,
                       size_t msg_len, const uint8_t *ctx, size_t ctx_len)
{
    return sign(sig, key, &(domain){0, ctx, ctx_len}, msg, msg_len);
}

int gold448_ed448ph_sign(uint8_t sig[114], const gold448_ed448_key *key, const uint8_t digest[64],
                         const uint8_t *ctx, size_t ctx_len)
{
    return sign(sig, key, &(domain){1, ctx, ctx_len}, digest, GOLD448_ED448_DIGEST_SIZE);
}

static unsigned challenge_hashes(const gold448_ed448_signer *signer)
{
    return signer->pass == HARDENED_PASS ? 2 : 1;
}

/* &signer->challenge_hash[i], which a narrow processor would compute by its runtime's product. */
GOLD448_INLINE gold448_hash *challenge_hash_at(gold448_ed448_signer *signer, unsigned i)
{
#ifdef NARROW_WORDS
    gold448_hash *second = &signer->challenge_hash[1];
    HIDE_HALF(second);
    return i == 0 ? signer->challenge_hash : second;
#else
    return &signer->challenge_hash[i];
#endif
}

int gold448_ed448_sign_init(gold448_ed448_signer *signer, const gold448_ed448_key *key,
                            const uint8_t *ctx, size_t ctx_len)
{
    /* The first pass hashes the caller's context and the second our copy, so a bad copy shows. */
    const domain dom = {0, ctx, ctx_len};
    signer->ctx_len = (uint8_t)ctx_len;
    COMPILER_FENCE(&dom);
    if (ctx_len > GOLD448_ED448_CONTEXT_MAX)
        return abandon(signer, GOLD448_ERR_CONTEXT_LENGTH);
    gold448_copy(signer->ctx, ctx, ctx_len);
    /* Not an assignment: a C library's memcpy may use registers that this build cannot clear. */
    gold448_copy(signer->key.opaque, key->opaque, sizeof key->opaque);
    gold448_ed448_hash_start(&signer->nonce_hash, &dom, KEY_PREFIX(&signer->key), NULL);
    signer->pass = FIRST_PASS;
    gold448_wipe_signing_stack();
    return GOLD448_OK;
}

/* Not inlined: the hardened pass starts two hashes, and if both took their arguments from the same
 * registers, one fault would change both alike and go unseen. */
GOLD448_NOINLINE static void start_challenge(gold448_ed448_signer *signer, gold448_hash *hash)
{
    const domain dom = {0, signer->ctx, signer->ctx_len};
    gold448_ed448_hash_start(hash, &dom, signer->r, KEY_PUBLIC(&signer->key));
}

void gold448_ed448_start_second_pass(gold448_ed448_signer *signer, uint8_t pass)
{
    const domain dom = {0, signer->ctx, signer->ctx_len};
    signer->pass = pass;
    for (unsigned i = 0; i < challenge_hashes(signer); i++)
        start_challenge(signer, challenge_hash_at(signer, i));
    gold448_ed448_hash_start(&signer->nonce_hash, &dom, KEY_PREFIX(&signer->key), NULL);
}

/* All hashes take the same private copy, so they agree even if `data` changes meanwhile. */
GOLD448_NOINLINE static void absorb_twice(gold448_ed448_signer *signer, const uint8_t *data,
                                          size_t size)
{
    uint8_t copy[2 * SHAKE_RATE];
    while (size > 0) {
        const size_t taken = size < sizeof copy ? size : sizeof copy;
        gold448_copy(copy, data, taken);
        COMPILER_FENCE(copy);
        gold448_shake_absorb(&signer->nonce_hash, copy, taken);
        for (unsigned i = 0; i < challenge_hashes(signer); i++)
            gold448_shake_absorb(challenge_hash_at(signer, i), copy, taken);
        data += taken;
        size -= taken;
    }
}

int gold448_ed448_sign_update(gold448_ed448_signer *signer, const uint8_t *data, size_t size)
{
    if (signer->pass == FIRST_PASS)
        gold448_shake_absorb(&signer->nonce_hash, data, size);
    else if (signer->pass == SECOND_PASS || signer->pass == HARDENED_PASS)
        absorb_twice(signer, data, size);
    else
        return abandon(signer, GOLD448_ERR_STATE);
    gold448_wipe_signing_stack();
    return GOLD448_OK;
}

int gold448_ed448_sign_rewind(gold448_ed448_signer *signer)
{
    if (signer->pass != FIRST_PASS)
        return abandon(signer, GOLD448_ERR_STATE);
    gold448_shake_finish(&signer->nonce_hash, signer->nonce_digest, ED448_HASH_SIZE);
    commit(signer->r, signer->nonce_digest);
    gold448_ed448_start_second_pass(signer, SECOND_PASS);
    gold448_wipe_signing_stack();
    return GOLD448_OK;
}

GOLD448_NOINLINE static int finish(gold448_ed448_signer *signer, uint8_t sig[114])
{
    uint8_t again[ED448_HASH_SIZE];
    gold448_shake_finish(&signer->nonce_hash, again, sizeof again);
    const uint32_t same = gold448_mask_if_equal(again, signer->nonce_digest, sizeof again);
    return respond(sig, &signer->key, signer->r, signer->nonce_digest, signer->challenge_hash,
                   same);
}

int gold448_ed448_sign_final(gold448_ed448_signer *signer, uint8_t sig[114])
{
    if (signer->pass != SECOND_PASS) {
        gold448_wipe(sig, GOLD448_ED448_SIGNATURE_SIZE);
        return abandon(signer, GOLD448_ERR_STATE);
    }
    const int status = finish(signer, sig);
    gold448_wipe_signing_stack();
    return abandon(signer, status);
}
