/* The costly part of decoding points, which a vector kernel does for several at once. */
#ifndef GOLD448_ROOTS_H
#define GOLD448_ROOTS_H

#include "../core/edwards/edwards.h"

#define MOST_ROOTS 4

/* Sets each decoder's x to gold448_fe_inverse_sqrt of its radicand. 1 <= count <= MOST_ROOTS. */
void gold448_take_roots(decoder *decoders, unsigned count);

#endif
