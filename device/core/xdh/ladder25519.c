#define P25519_INLINE_PRODUCTS
#include "x25519.h"

#ifndef KERNEL_HAS_X25519_LADDER

void gold448_x25519_ladder(fe *x, fe *z, const fe *u, const uint32_t k[8])
{
    ladder(x, z, u, k);
}

#endif
