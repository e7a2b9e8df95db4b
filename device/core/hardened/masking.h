/* The random values of the hardened mode, and what it masks with them. Constant time. */
#ifndef GOLD448_MASKING_H
#define GOLD448_MASKING_H

#include "../edwards/point.h"
#include "../gold448.h"

/* SHAKE256 of the caller's random bytes, with each lane's bits in the kernel's own order. */
typedef struct {
    gold448_hash sponge;
    unsigned words_used;
} masks;

void gold448_masks_init(masks *m, const uint8_t random[64]);
uint32_t gold448_masks_word(masks *m);

/* Of magnitude 1. It is zero, which would spoil a point, with probability 2^-447. */
void gold448_masks_element(masks *m, fe *r);

/* A one-word factor for projective coordinates. */
GOLD448_INLINE uint32_t masks_factor(masks *m)
{
    return gold448_masks_word(m) | 1;
}

/* shares[0] + shares[1] = k (mod L), and either alone is random. */
void gold448_masked_split(scalar shares[2], const scalar *k, masks *m);

/* As gold448_point_mul_base, on shares of k and with new coordinates after every addition. */
void gold448_masked_mul_base(point *r, const scalar *k, masks *m);

#endif
