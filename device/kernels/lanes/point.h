/* One point across four lanes. The formulas are those of core/edwards/point.c.
 *
 * A point is (t x z y), of magnitude 1. A Niels point is (sum difference z product). */
#ifndef GOLD448_LANES_POINT_H
#define GOLD448_LANES_POINT_H

#include "../../core/edwards/point.h"
#include KERNEL_P448_LANES

enum { LANE_T, LANE_X, LANE_Z, LANE_Y };

void gold448_lanes_double(fev *p);
void gold448_lanes_add(fev *p, const fev *q);

/* q = p as a Niels point, of magnitude 1. */
void gold448_lanes_to_niels(fev *q, const fev *p);

#endif
