/* Picks the kernel from the compiler's own macros. -DGOLD448_KERNEL_C32 forces the portable one.
 * -DGOLD448_COMPACT trades speed for size. Assembly files include this too. */
#ifndef GOLD448_CONFIG_H
#define GOLD448_CONFIG_H

#if defined(GOLD448_KERNEL_C32)
#elif defined(__thumb2__) && defined(__ARM_FEATURE_DSP) && defined(__ARMEL__) && defined(__ELF__)
#define GOLD448_KERNEL_M4 1
#ifndef GOLD448_COMPACT
#define GOLD448_KERNEL_M4_FAST 1 /* Keccak and the table scan are assembly too */
#endif
#elif defined(__SIZEOF_INT128__)
#define GOLD448_KERNEL_C64 1
#if (defined(__AVX512IFMA__) || defined(GOLD448_EMULATE_IFMA)) && !defined(GOLD448_COMPACT)
#define GOLD448_KERNEL_IFMA 1 /* on top of the 64-bit field */
#endif
#else
#define GOLD448_KERNEL_C32 1
#endif

#ifdef __GNUC__
#define GOLD448_NOINLINE __attribute__((noinline))
#define GOLD448_INLINE static inline __attribute__((always_inline))
#else
#define GOLD448_NOINLINE
#define GOLD448_INLINE static inline
#endif

/* For short loops of fixed length on a hot path, where the counter would cost as much as the work.
 */
#if defined(__GNUC__) && !defined(__OPTIMIZE_SIZE__) && !defined(GOLD448_COMPACT)
#define GOLD448_UNROLL _Pragma("GCC unroll 32")
#else
#define GOLD448_UNROLL
#endif

#endif
