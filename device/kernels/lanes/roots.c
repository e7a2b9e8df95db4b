/* Square roots side by side. Public data only. */
#include "../../core/config.h"

#ifdef GOLD448_KERNEL_LANES

#include "../../core/p448/chain.h"
#include "../../host/roots.h"
#include KERNEL_P448_LANES

_Static_assert(MOST_ROOTS <= LANES, "each root needs a lane");

static void sqr_times(fev *r, const fev *a, unsigned times)
{
    for (; times > 0; times--, a = r)
        fev_sqr(r, a);
}

void gold448_take_roots(decoder *decoders, unsigned count)
{
    if (count == 1) { /* one lane is no quicker than a single element */
        gold448_fe_inverse_sqrt(&decoders->x, &decoders->radicand);
        return;
    }
    const fe *radicands[LANES];
    for (unsigned i = 0; i < LANES; i++)
        radicands[i] = &decoders[i < count ? i : 0].radicand;
    fev packed = fev_from_elements(radicands), roots;
    INVERSE_SQRT_CHAIN(fev, &roots, &packed, fev_mul, sqr_times);
    for (unsigned i = 0; i < count; i++)
        gold448_fev_lane(&decoders[i].x, &roots, i);
}

#endif
