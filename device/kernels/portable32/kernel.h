/* The kernel for any C11 compiler. core/config.h explains these declarations. */
#ifndef GOLD448_PORTABLE32_KERNEL_H
#define GOLD448_PORTABLE32_KERNEL_H

#define GOLD448_KERNEL_PORTABLE32 1
#define KERNEL_NAME "portable"

#define KERNEL_LADDER_STACK 1536
#define KERNEL_SIGNING_STACK 2560

#define KERNEL_BASE_WINDOW 6
#define KERNEL_WORD_BITS 32

#include "../../core/common/wipe_vectors.h"

#ifndef __ASSEMBLER__
#include "fe.h"
#endif

#endif
