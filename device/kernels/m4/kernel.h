/* The kernel for the Cortex-M4, and the M33 with DSP: generated assembly on portable32's elements.
 * core/config.h explains these declarations. */
#ifndef GOLD448_M4_KERNEL_H
#define GOLD448_M4_KERNEL_H

#define GOLD448_KERNEL_M4 1

#define KERNEL_LADDER_STACK 1120
#define KERNEL_X25519_STACK 640
#define KERNEL_SIGNING_STACK 2240

/* 7 saves 2% of a verification for 5 KB, which the unrolled profile does not have to spare. */
#ifdef GOLD448_SMALL_CACHE
#define KERNEL_BASE_WINDOW 7
#else
#define KERNEL_BASE_WINDOW 6
#endif
#define KERNEL_WORD_BITS 32
#define KERNEL_RUNS_FROM_RAM 1

#define KERNEL_HAS_LADDER 1
#define KERNEL_HAS_POINTS 1
#define KERNEL_HAS_MULTIPLY_ADD 1
#define KERNEL_HAS_X25519_LADDER 1
#define KERNEL_HAS_P25519_MUL 1
#define KERNEL_HAS_P25519_SQR 1

#ifndef GOLD448_COMPACT
#define GOLD448_KERNEL_M4_FAST 1
#define KERNEL_HAS_AFFINE 1
#define KERNEL_HAS_SCAN 1
#define KERNEL_HAS_KECCAK 1
#endif

#ifndef __ASSEMBLER__
#include "../../core/common/compiler.h"
#include "../portable32/fe.h"

/* sum + a*b. Given plain C, compilers reorder a chain of these and no longer use SMLAL. */
GOLD448_INLINE int64_t signed_multiply_add(int64_t sum, int32_t a, int32_t b)
{
    uint32_t low = (uint32_t)sum, high = (uint32_t)((uint64_t)sum >> 32);
    __asm__("smlal %0, %1, %2, %3" : "+r"(low), "+r"(high) : "r"(a), "r"(b));
    return (int64_t)((uint64_t)high << 32 | low);
}
#endif

#endif
