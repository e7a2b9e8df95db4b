#include "xdh/x448.h"

#include "../kernels/ifma/scaling.h"

#define EXPORT test_ifma_four
#define HAS_ALL 1
#include "exports.h"
