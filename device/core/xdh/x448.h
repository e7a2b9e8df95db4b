/* X448's ladder, and what its plain, hardened and batched forms share. */
#ifndef GOLD448_X448_H
#define GOLD448_X448_H

#include "../edwards/scalar.h"
#include "../gold448.h"
#include "../p448/field.h"

#define LADDER_A24 39081

#include "ladder.h"

/* x / z = the u of [k] (u, ...), for u from gold448_fe_from_bytes and a clamped k. Constant time.
 * x may be the same object as u. */
void gold448_ladder(fe *x, fe *z, const fe *u, const scalar *k);

/* Encodes X448's result, and refuses zero. */
GOLD448_MUST_CHECK
int gold448_x448_result(uint8_t shared[56], const fe *u);

#endif
