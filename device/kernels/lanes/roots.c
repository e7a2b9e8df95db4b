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

static void roots_in_lanes(decoder *decoders, unsigned count)
{
    const fe *radicands[LANES];
    for (unsigned i = 0; i < LANES; i++)
        radicands[i] = &decoders[i < count ? i : 0].radicand;
    fev packed = fev_from_elements(radicands), roots;
    INVERSE_SQRT_CHAIN(fev, &roots, &packed, fev_mul, sqr_times);
    for (unsigned i = 0; i < count; i++)
        FEV_NAME(lane)(&decoders[i].x, &roots, i);
}

void gold448_take_roots(decoder *decoders, unsigned count)
{
    if (count < KERNEL_FEWEST_ROOTS) {
        for (unsigned i = 0; i < count; i++)
            gold448_fe_inverse_sqrt(&decoders[i].x, &decoders[i].radicand);
    } else {
        roots_in_lanes(decoders, count);
    }
}

#endif
