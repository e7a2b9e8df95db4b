#define gold448_fe_invert test_invert448
#include "p448/invert.c"

#include "invert_exports.h"
