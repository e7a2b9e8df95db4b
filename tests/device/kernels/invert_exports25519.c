#define gold448_p25519_invert test_invert25519
#include "p25519/invert.c"

#include "invert_exports.h"
