/* The kernel for AVX-512 IFMA. core/config.h explains these declarations.
 *
 * Single elements are portable64's. The ladder runs as four products at a time (fe4.h), points as
 * two of four coordinates (pair.h), and batches as eight ladders or square roots (fe8.h). */
#ifndef GOLD448_IFMA_KERNEL_H
#define GOLD448_IFMA_KERNEL_H

#define GOLD448_KERNEL_IFMA 1

#ifdef GOLD448_EMULATE_IFMA /* see vector.h; its vectors live on the stack */
#define KERNEL_NAME "ifma-emulated"
#define KERNEL_LADDER_STACK 81920
#define KERNEL_SIGNING_STACK 65536
#else
#define KERNEL_NAME "ifma"
#define KERNEL_LADDER_STACK 18432
#define KERNEL_SIGNING_STACK 12288
#endif
#define KERNEL_X25519_STACK 2048

#define KERNEL_BASE_WINDOW 7
#define KERNEL_WORD_BITS 64
#define KERNEL_VECTOR_BYTES 16
#define KERNEL_ABSORBS_BLOCKS 1

#define KERNEL_HAS_LADDER 1
#define KERNEL_HAS_COMB 1
#define KERNEL_HAS_STRAUS 1
#define KERNEL_HAS_BATCHES 1
#define KERNEL_HAS_P25519_ELEMENT 1

#ifndef __ASSEMBLER__
#include "../portable64/fe.h"
#include "../portable64/p25519.h"
#endif

#endif
