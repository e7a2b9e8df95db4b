#include "xdh/x448.h"

#include "../kernels/avx2/p448_scaling.h"

#define EXPORT test_avx2_p448
#define HAS_ALL 1
#include "exports.h"
