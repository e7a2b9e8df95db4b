/* The kernel for AVX-512 IFMA. core/config.h and lanes/vector_kernel.h explain these declarations.
 */
#ifndef GOLD448_IFMA_KERNEL_H
#define GOLD448_IFMA_KERNEL_H

#define GOLD448_KERNEL_IFMA 1 /* brings in this folder */
#define GOLD448_P25519_AVX2 1 /* and avx2/p25519.c */

#ifdef GOLD448_EMULATE_IFMA
#define KERNEL_NAME "ifma-emulated"
#define KERNEL_IS_EMULATED 1
#else
#define KERNEL_NAME "ifma"
#endif

#define KERNEL_LADDER_STACK 18432
#define KERNEL_SIGNING_STACK 12288
#define KERNEL_X25519_STACK 4096

#define KERNEL_P448_LANES "../ifma/four.h"
#define KERNEL_P448_BATCH "../ifma/eight.h"
#define KERNEL_P448_SCALING "../ifma/scaling.h"
#define KERNEL_P25519_SCALING "../avx2/p25519_scaling.h"
#define KERNEL_FEWEST_LADDERS 4

#include "../lanes/vector_kernel.h"

#endif
