#include "xdh/x448.h"

#include "../kernels/ifma/eight.h"

#define EXPORT test_ifma_eight
#define HAS_ALL 1
#include "exports.h"
