/* Eight square roots at a time. */
#include "../../core/config.h"

#ifdef GOLD448_KERNEL_IFMA

#include "../../host/roots.h"
#include "fe8.h"

void gold448_take_roots(decoder *decoders, unsigned count)
{
    const fe *radicands[LANES];
    fe8 packed, roots;
    for (unsigned i = 0; i < LANES; i++)
        radicands[i] = &decoders[i < count ? i : 0].radicand;
    gold448_fe8_from_elements(&packed, radicands);
    gold448_fe8_inverse_sqrt(&roots, &packed);
    for (unsigned i = 0; i < count; i++)
        gold448_fe8_lane(&decoders[i].x, &roots, i);
}

#endif
