#include "xdh/x25519.h"

#include "../kernels/avx2/p25519_scaling.h"

#define EXPORT test_avx2_p25519
#define HAS_ALL 0
#include "exports.h"
