#include "../../core/xdh/x25519.h"

#ifdef GOLD448_KERNEL_LANES

#include KERNEL_P25519_SCALING

#include "ladder.h"

void gold448_x25519_ladder(fe *x, fe *z, const fe *u, const uint32_t k[8])
{
    ladder_in_lanes(x, z, u, k);
}

#endif
