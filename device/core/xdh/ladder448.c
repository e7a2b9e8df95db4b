#define FE_INLINE_PRODUCTS
#include "x448.h"

#ifndef KERNEL_HAS_LADDER

void gold448_ladder(fe *x, fe *z, const fe *u, const scalar *k)
{
    ladder(x, z, u, k->word);
}

#endif
