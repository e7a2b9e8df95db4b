/* What the kernel.h of every vector kernel ends with. Single elements are portable64's, and this
 * folder has the algorithms, so such a kernel is only its fields (see fev.h). It defines:
 *
 *   KERNEL_P448_LANES       the header of its fev of four lanes, as a path from this folder
 *   KERNEL_P448_BATCH       that of its widest fev, for ladders side by side
 *   KERNEL_P448_SCALING     the header that adds what one ladder needs (see ladder.h)
 *   KERNEL_P25519_SCALING   the same for 2^255 - 19, where there is only a ladder
 *   KERNEL_FEWEST_LADDERS   how many ladders are quicker in a batch than one at a time
 *   KERNEL_IS_EMULATED      if plain C is to replace its instructions, for tests on any processor
 */
#ifndef GOLD448_LANES_VECTOR_KERNEL_H
#define GOLD448_LANES_VECTOR_KERNEL_H

#define GOLD448_KERNEL_LANES 1 /* brings in this folder */

#define KERNEL_BASE_WINDOW 7
#define KERNEL_WORD_BITS 64
#define KERNEL_VECTOR_BYTES 16
#define KERNEL_ABSORBS_BLOCKS 1

#define KERNEL_HAS_LADDER 1
#define KERNEL_HAS_X25519_LADDER 1
#define KERNEL_HAS_COMB 1
#define KERNEL_HAS_STRAUS 1
#define KERNEL_HAS_BATCHES 1
#define KERNEL_HAS_P25519_ELEMENT 1

#include "../../core/common/wipe_vectors.h"

#ifndef __ASSEMBLER__
#include "../portable64/fe.h"
#include "../portable64/p25519.h"
#endif

#endif
