/* Selects a kernel. The rest of the core asks what that kernel has, never which one it is.
 *
 * The compiler's own macros decide, unless -DGOLD448_KERNEL_C32 forces the portable 32-bit kernel
 * or GOLD448_KERNEL_HEADER names a kernel.h. -DGOLD448_COMPACT trades speed for size, and
 * -DGOLD448_SMALL_CACHE asks for code that is fast behind a flash cache of 1 KB.
 *
 * Assembly files include this too, so a kernel.h keeps its C under #ifndef __ASSEMBLER__. It gives
 * the element type for 2^448 - 2^224 - 1 and its bounds (see field/contract.h), and defines:
 *
 *   KERNEL_LADDER_STACK     how many bytes of stack X448 uses at most, all of which are wiped
 *   KERNEL_SIGNING_STACK    the same for key generation and signing
 *   KERNEL_BASE_WINDOW      verification's window for the base point, if it uses the core's tables
 *   KERNEL_WORD_BITS        32, or 64 if there is a 128-bit product: the size of inversion's limbs
 *   KERNEL_NAME             what `gold448 bench` calls it, if it runs on the host
 *   KERNEL_RUNS_FROM_RAM    if it has assembly, placed with GOLD448_SECTION
 *
 * It may tune the core's code with:
 *
 *   KERNEL_VECTOR_BYTES     the table scan uses the compiler's vectors of this size
 *   KERNEL_ABSORBS_BLOCKS   SHAKE256 takes whole blocks by an unrolled path of its own
 *   KERNEL_ABSORBS_BYTES    SHAKE256 goes by bytes, on little-endian lanes that are not converted
 *   KERNEL_WIPES_HARDWARE   each wipe of the stack also calls wipe_hardware, inline in kernel.h
 *   KERNEL_HAS_CHOOSE       selections call its gold448_fe_choose        p448/field.h
 *   KERNEL_HAS_ADD_SCALED   a + 39081*b is its gold448_fe_add_scaled     p448/field.h
 *   KERNEL_HAS_WORD_ROWS    products of words are its _words_mul_add     common/words.h
 *
 * Each of these leaves out the core's version of some functions, which the kernel then supplies:
 *
 *   KERNEL_HAS_LADDER       gold448_ladder                               xdh/x448.h
 *   KERNEL_HAS_POINTS       gold448_point_double and gold448_point_add   edwards/point.h
 *   KERNEL_HAS_AFFINE       gold448_point_add_affine                     edwards/point.h
 *   KERNEL_HAS_SCAN         gold448_point_lookup, and its table          edwards/point.h
 *   KERNEL_HAS_COMB         gold448_point_mul_base                       edwards/point.h
 *   KERNEL_HAS_STRAUS       gold448_equation_holds_vartime               edwards/point.h
 *   KERNEL_HAS_TABLES       the tables and digits of those three         edwards/comb.h
 *   KERNEL_HAS_INVERSION    gold448_fe_invert                            p448/field.h
 *   KERNEL_HAS_SCALARS      gold448_scalar_from_hash and _mul_add        edwards/scalar.h
 *   KERNEL_HAS_FRACTION     gold448_scalar_to_fraction_vartime           edwards/scalar.h
 *   KERNEL_HAS_KECCAK       the permutation and the form of its lanes    hash/keccak.h
 *   KERNEL_HAS_MULTIPLY_ADD signed_multiply_add, inline in kernel.h      field/divsteps.h
 *   KERNEL_HAS_BATCHES      gold448_take_roots and gold448_x448_many     only on the host
 *
 * A kernel that says nothing about 2^255 - 19 gets the core's C, on eight 32-bit words. It may
 * define KERNEL_X25519_STACK, the depth of X25519's wipe, and leave out parts of that C:
 *
 *   KERNEL_HAS_X25519_LADDER   gold448_x25519_ladder                     xdh/x25519.h
 *   KERNEL_HAS_P25519_MUL      gold448_p25519_mul                        p25519/words.h
 *   KERNEL_HAS_P25519_SQR      gold448_p25519_sqr                        p25519/words.h
 *   KERNEL_HAS_P25519_ELEMENT  all of p25519/words.h and words.c, for an element of its own
 *
 * With KERNEL_INVERTS_P25519_BY_POWER, X25519 takes the compact profile's exponentiation. */
#ifndef GOLD448_CONFIG_H
#define GOLD448_CONFIG_H

#if defined(GOLD448_COMPACT) && defined(GOLD448_SMALL_CACHE)
#error "GOLD448_COMPACT and GOLD448_SMALL_CACHE are two profiles: define at most one"
#endif

/* The section of an assembly routine. With -DGOLD448_RAM_SECTION=NAME they all go to NAME, each in
 * a group of its own, so that the linker can still drop it. */
/* clang-format off */
#ifdef GOLD448_RAM_SECTION
#define GOLD448_SECTION(routine) GOLD448_RAM_SECTION, "axG", %progbits, routine, comdat
#ifdef __ASSEMBLER__
/* A bare -D gives 1. */
.irp switch, 0, 1, ON, OFF, on, off, YES, NO, yes, no, Y, N, y, n, TRUE, FALSE, true, false
.ifc GOLD448_RAM_SECTION,\switch
.error "GOLD448_RAM_SECTION takes the name of a section, as in -DGOLD448_RAM_SECTION=.RamFunc"
.endif
.endr
#endif
#else
#define GOLD448_SECTION(routine) .text.routine, "ax", %progbits
#endif
/* clang-format on */

#if defined(GOLD448_KERNEL_C32)
#include "../kernels/portable32/kernel.h"
#elif defined(GOLD448_KERNEL_HEADER)
#include GOLD448_KERNEL_HEADER
#elif defined(__thumb2__) && defined(__ARM_FEATURE_DSP) && defined(__ARMEL__) && defined(__ELF__)
#include "../kernels/m4/kernel.h"
/* Older versions of clang say nothing about an AVR but its name. */
#elif defined(__AVR_HAVE_MUL__) || (defined(__AVR__) && !defined(__AVR_ARCH__))
#include "../kernels/avr/kernel.h"
/* No compiler says whether an MSP430 has a multiplier, or where. The C runs on all of them. */
#elif defined(__MSP430F1611__) || (defined(__MSP430__) && defined(GOLD448_MSP430_MULTIPLIER))
#include "../kernels/msp430/kernel.h"
#elif defined(__SIZEOF_INT128__)
#include "../kernels/portable64/kernel.h"
#else
#include "../kernels/portable32/kernel.h"
#endif

#ifndef KERNEL_X25519_STACK
#define KERNEL_X25519_STACK 1024
#endif

#if defined(GOLD448_RAM_SECTION) && !defined(KERNEL_RUNS_FROM_RAM)
#error "GOLD448_RAM_SECTION moves assembly, and this build has none: check -mcpu, or leave it out"
#endif

#endif
