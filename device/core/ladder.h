/* The Montgomery ladder of RFC 7748. A kernel may replace it; ladder.c has the portable one. */
#ifndef GOLD448_LADDER_H
#define GOLD448_LADDER_H

#include "field.h"
#include "scalar.h"

#define LADDER_A24 39081

/* x / z = the u of [k] (u, ...), for an even k and u of magnitude 1. Constant time.
 * x may be the same object as u. */
void gold448_ladder(fe *x, fe *z, const fe *u, const scalar *k);

/* Encodes X448's result, and refuses zero. */
int gold448_x448_result(uint8_t shared[56], const fe *u);

#endif
