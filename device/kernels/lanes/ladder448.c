#include "../../core/xdh/x448.h"

#ifdef GOLD448_KERNEL_LANES

#include KERNEL_P448_SCALING

#include "ladder.h"

void gold448_ladder(fe *x, fe *z, const fe *u, const scalar *k)
{
    ladder_in_lanes(x, z, u, k->word);
}

#endif
