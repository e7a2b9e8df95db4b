#include "../../core/config.h"

#ifdef GOLD448_KERNEL_IFMA
#define LANES 8
#include "products.h"
#endif
