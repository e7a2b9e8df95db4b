/* X25519's ladder. */
#ifndef GOLD448_X25519_H
#define GOLD448_X25519_H

#include "../p25519/field.h"

#define LADDER_A24 121665

#include "ladder.h"

/* x / z = the u of [k] (u, ...), for u below 2^255 and a clamped k: bits 0, 1, 2 and 255 clear,
 * and bit 254 set. Constant time. x may be the same object as u. */
void gold448_x25519_ladder(fe *x, fe *z, const fe *u, const uint32_t k[8]);

#endif
