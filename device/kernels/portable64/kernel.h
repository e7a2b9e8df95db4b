/* The kernel for compilers with a 128-bit integer. core/config.h explains these declarations. */
#ifndef GOLD448_PORTABLE64_KERNEL_H
#define GOLD448_PORTABLE64_KERNEL_H

#define KERNEL_NAME "portable"

#define KERNEL_LADDER_STACK 4096
#define KERNEL_SIGNING_STACK 6144
#define KERNEL_X25519_STACK 2048

#define KERNEL_BASE_WINDOW 7
#define KERNEL_WORD_BITS 64
#define KERNEL_VECTOR_BYTES 16 /* SSE2 and NEON are both baseline */
#define KERNEL_ABSORBS_BLOCKS 1

#define KERNEL_HAS_P25519_ELEMENT 1

#include "../../core/common/wipe_vectors.h"

#ifndef __ASSEMBLER__
#include "fe.h"
#include "p25519.h"
#endif

#endif
