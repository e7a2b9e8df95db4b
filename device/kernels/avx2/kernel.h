/* The kernel for AVX2. core/config.h and lanes/vector_kernel.h explain these declarations. */
#ifndef GOLD448_AVX2_KERNEL_H
#define GOLD448_AVX2_KERNEL_H

#define GOLD448_P448_AVX2 1   /* brings in p448.c */
#define GOLD448_P25519_AVX2 1 /* and p25519.c */

#ifdef GOLD448_EMULATE_AVX2
#define KERNEL_NAME "avx2-emulated"
#define KERNEL_IS_EMULATED 1
#else
#define KERNEL_NAME "avx2"
#endif

#define KERNEL_LADDER_STACK 12288
#define KERNEL_SIGNING_STACK 12288
#define KERNEL_X25519_STACK 4096

#define KERNEL_P448_LANES "../avx2/p448.h"
#define KERNEL_P448_BATCH KERNEL_P448_LANES
#define KERNEL_P448_SCALING "../avx2/p448_scaling.h"
#define KERNEL_P25519_SCALING "../avx2/p25519_scaling.h"
#define KERNEL_FEWEST_LADDERS 3

#include "../lanes/vector_kernel.h"

#endif
