#include "../../core/config.h"

#ifdef GOLD448_KERNEL_LANES

#include "point.h"

/* p = (e / g, h / f), from (h e f g). Each coordinate is the product of two neighbours. */
GOLD448_INLINE void from_fractions(fev *p, fev w)
{
    const fev next = fev_shuffle(w, 1, 2, 3, 0);
    fev_mul(p, &w, &next);
}

/* a where the number is 1, and zero where it is 0. */
#define ONLY(a, first, second, third, fourth)                                                      \
    fev_select(a, (fev){{{0}}}, MASK(first, second, third, fourth))
#define EVERYWHERE(a, lane) fev_shuffle(a, lane, lane, lane, lane)

/* (y + x, y - x, z, t) */
GOLD448_INLINE fev spread(const fev *p)
{
    const fev x = fev_negate_where(EVERYWHERE(*p, LANE_X), MASK(0, 1, 0, 0));
    return fev_add(fev_shuffle(*p, LANE_Y, LANE_Y, LANE_Z, LANE_T), ONLY(x, 1, 1, 0, 0));
}

/* With s = (x + y)^2: h = yy + xx, e = s - yy - xx, f = 2*zz - yy + xx and g = yy - xx. */
void gold448_lanes_double(fev *p)
{
    fev squares = fev_add(fev_shuffle(*p, LANE_X, LANE_X, LANE_Z, LANE_Y),
                          ONLY(EVERYWHERE(*p, LANE_Y), 0, 1, 0, 0));
    fev_sqr(&squares, &squares); /* xx s zz yy */
    const fev xx = fev_negate_where(EVERYWHERE(squares, 0), MASK(0, 1, 0, 1));
    const fev yy = fev_negate_where(EVERYWHERE(squares, 3), MASK(0, 1, 1, 0));
    const fev rest = fev_add(ONLY(squares, 0, 1, 1, 0), ONLY(squares, 0, 0, 1, 0));
    from_fractions(p, fev_to_factor(fev_add(fev_add(xx, yy), rest)));
}

void gold448_lanes_add(fev *p, const fev *q)
{
    fev products = spread(p);
    fev_mul(&products, &products, q);
    from_fractions(p, fev_sums_and_differences(products));
}

void gold448_lanes_to_niels(fev *q, const fev *p)
{
    const fev unscaled = spread(p);
    fev_mul_small(q, &unscaled, (vec){1, 1, 2, 2 * TWIST_MINUS_D});
}

#endif
