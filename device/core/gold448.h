/* gold448: Ed448 and Ed448ph (RFC 8032), and X448 and X25519 (RFC 7748).
 *
 * No heap, no mutable globals, no initialisation call, and no alignment demands on byte arrays.
 * No branch or address depends on a secret. A pointer may be NULL where its length is 0.
 * Only the names in this header are public; struct members are not.
 */
#ifndef GOLD448_H
#define GOLD448_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GOLD448_X448_SIZE 56
#define GOLD448_X25519_SIZE 32
#define GOLD448_ED448_KEY_SIZE 57
#define GOLD448_ED448_SIGNATURE_SIZE 114
#define GOLD448_ED448_DIGEST_SIZE 64
#define GOLD448_ED448_CONTEXT_MAX 255
#define GOLD448_RANDOM_SIZE 64

/* Ignoring a result draws a warning. Define this as nothing to build without that. */
#ifndef GOLD448_MUST_CHECK
#if defined(__GNUC__) || defined(__clang__)
#define GOLD448_MUST_CHECK __attribute__((__warn_unused_result__))
#else
#define GOLD448_MUST_CHECK
#endif
#endif

/* What the functions that return int return. */
enum {
    GOLD448_OK = 0,
    GOLD448_ERR_MISMATCH = -1,        /* well formed, but not a signature of this message */
    GOLD448_ERR_KEY_ENCODING = -2,    /* the public key does not decode to a point */
    GOLD448_ERR_KEY_SMALL_ORDER = -3, /* the public key has order 1, 2 or 4 */
    GOLD448_ERR_R_ENCODING = -4,      /* the signature's R does not decode to a point */
    GOLD448_ERR_R_SMALL_ORDER = -5,   /* the signature's R has order 1, 2 or 4 */
    GOLD448_ERR_S_RANGE = -6,         /* the signature's S is not below the group order */
    GOLD448_ERR_CONTEXT_LENGTH = -7,  /* the context has more than 255 bytes */
    GOLD448_ERR_ZERO_SECRET = -8,     /* the shared secret is zero: a peer of small order */
    GOLD448_ERR_MESSAGE_CHANGED = -9, /* the two signing passes saw different messages */
    GOLD448_ERR_STATE = -10,          /* a streaming call came out of order */
    GOLD448_ERR_FAULT = -11           /* a wiped or damaged key, or a hardened check failed */
};

/* Overwrites memory with zeros, in a way that the compiler cannot drop. */
void gold448_wipe(void *memory, size_t size);

/* ---- X448 ---- */

/* `secret` is clamped on use. Any `peer` is accepted; an all-zero result is an error.
 * An output may overlap the inputs. */
GOLD448_MUST_CHECK
int gold448_x448(uint8_t shared[56], const uint8_t secret[56], const uint8_t peer[56]);
void gold448_x448_public(uint8_t public_key[56], const uint8_t secret[56]);

/* ---- X25519 ---- */

/* As for X448, and the top bit of `peer` is ignored. There is no hardened form. */
GOLD448_MUST_CHECK
int gold448_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32]);
void gold448_x25519_public(uint8_t public_key[32], const uint8_t secret[32]);

/* ---- Ed448 ---- */

/* An expanded private key with its public key. It holds no pointers, so it may be copied, but it
 * is not a storage format: store the seed. Wipe it after use. */
typedef struct {
    uint8_t opaque[256];
} gold448_ed448_key;

void gold448_ed448_key_init(gold448_ed448_key *key, const uint8_t seed[57]);
void gold448_ed448_public(uint8_t public_key[57], const gold448_ed448_key *key);

/* Reads `msg` twice, so it must not change during the call: two different readings reveal the
 * key. Sign anything that can change (mapped files, DMA buffers) with the streaming form.
 * A wiped or damaged key gives GOLD448_ERR_FAULT. On failure `sig` is zeroed. */
GOLD448_MUST_CHECK
int gold448_ed448_sign(uint8_t sig[114], const gold448_ed448_key *key, const uint8_t *msg,
                       size_t msg_len, const uint8_t *ctx, size_t ctx_len);

/* Strict decoding and the cofactored equation; a key or R of small order is refused.
 * Takes variable time: all its inputs are public. */
GOLD448_MUST_CHECK
int gold448_ed448_verify(const uint8_t sig[114], const uint8_t public_key[57], const uint8_t *msg,
                         size_t msg_len, const uint8_t *ctx, size_t ctx_len);

/* Returns GOLD448_OK if verification would accept this public key. */
GOLD448_MUST_CHECK
int gold448_ed448_check_public(const uint8_t public_key[57]);

/* ---- Ed448ph: the same over a digest, the first 64 bytes of SHAKE256(message) ---- */

GOLD448_MUST_CHECK
int gold448_ed448ph_sign(uint8_t sig[114], const gold448_ed448_key *key, const uint8_t digest[64],
                         const uint8_t *ctx, size_t ctx_len);
GOLD448_MUST_CHECK
int gold448_ed448ph_verify(const uint8_t sig[114], const uint8_t public_key[57],
                           const uint8_t digest[64], const uint8_t *ctx, size_t ctx_len);

typedef struct {
    uint64_t lanes[25];
    size_t used;
} gold448_hash;

void gold448_prehash_init(gold448_hash *hash);
void gold448_prehash_update(gold448_hash *hash, const uint8_t *data, size_t size);
void gold448_prehash_final(gold448_hash *hash, uint8_t digest[64]);

/* ---- Streaming Ed448 ----
 *
 * Signing reads the message twice:  init, update..., rewind, update..., final.
 * The second pass hashes the nonce again, and `final` releases nothing unless both passes agree
 * and the key is whole.
 * `final` and every failure wipe the signer; wipe it yourself if you abandon it. */

typedef struct {
    gold448_hash nonce_hash, challenge_hash[2];
    gold448_ed448_key key;
    uint8_t nonce_digest[114], r[57], ctx[255], ctx_len, pass;
} gold448_ed448_signer;

GOLD448_MUST_CHECK
int gold448_ed448_sign_init(gold448_ed448_signer *signer, const gold448_ed448_key *key,
                            const uint8_t *ctx, size_t ctx_len);
GOLD448_MUST_CHECK
int gold448_ed448_sign_update(gold448_ed448_signer *signer, const uint8_t *data, size_t size);
GOLD448_MUST_CHECK
int gold448_ed448_sign_rewind(gold448_ed448_signer *signer);
GOLD448_MUST_CHECK
int gold448_ed448_sign_final(gold448_ed448_signer *signer, uint8_t sig[114]);

/* Verification reads it once:  init, update..., final.  Only `final` judges the signature. */

typedef struct {
    gold448_hash challenge_hash;
    uint8_t sig[114], public_key[57], open;
} gold448_ed448_verifier;

GOLD448_MUST_CHECK
int gold448_ed448_verify_init(gold448_ed448_verifier *verifier, const uint8_t sig[114],
                              const uint8_t public_key[57], const uint8_t *ctx, size_t ctx_len);
GOLD448_MUST_CHECK
int gold448_ed448_verify_update(gold448_ed448_verifier *verifier, const uint8_t *data, size_t size);
GOLD448_MUST_CHECK
int gold448_ed448_verify_final(gold448_ed448_verifier *verifier);

/* ---- Hardened mode, for devices that an attacker can hold ----
 *
 * The same results as the plain functions, from blinded scalars and randomised coordinates.
 * `random` must be secret, and fresh from a random generator for each call.
 *
 * Key expansion and signing also run twice, and give GOLD448_ERR_FAULT if the runs differ or the
 * key is damaged. Use an output only after GOLD448_OK. */

GOLD448_MUST_CHECK
int gold448_x448_hardened(uint8_t shared[56], const uint8_t secret[56], const uint8_t peer[56],
                          const uint8_t random[64]);
void gold448_x448_public_hardened(uint8_t public_key[56], const uint8_t secret[56],
                                  const uint8_t random[64]);

GOLD448_MUST_CHECK
int gold448_ed448_key_init_hardened(gold448_ed448_key *key, const uint8_t seed[57],
                                    const uint8_t random[64]);
GOLD448_MUST_CHECK
int gold448_ed448_sign_hardened(uint8_t sig[114], const gold448_ed448_key *key, const uint8_t *msg,
                                size_t msg_len, const uint8_t *ctx, size_t ctx_len,
                                const uint8_t random[64]);
GOLD448_MUST_CHECK
int gold448_ed448ph_sign_hardened(uint8_t sig[114], const gold448_ed448_key *key,
                                  const uint8_t digest[64], const uint8_t *ctx, size_t ctx_len,
                                  const uint8_t random[64]);

/* A stream takes the plain init and update, and both of these. A fault in the nonce cannot be told
 * from a changed message, and gives GOLD448_ERR_MESSAGE_CHANGED. */
GOLD448_MUST_CHECK
int gold448_ed448_sign_rewind_hardened(gold448_ed448_signer *signer, const uint8_t random[64]);
GOLD448_MUST_CHECK
int gold448_ed448_sign_final_hardened(gold448_ed448_signer *signer, uint8_t sig[114],
                                      const uint8_t random[64]);

#ifdef __cplusplus
}
#endif

#endif
