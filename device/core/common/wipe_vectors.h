/* For a kernel.h: wipe_hardware clears the vector registers that the compiler's target has. On
 * other processors, and with compilers that lack GNU assembly, this header defines nothing.
 *
 * Each register is named as clobbered, so the compiler gives the caller back those that the ABI
 * preserves: xmm6-15 on Windows, and the low halves of v8-v15 on AArch64. */
#ifndef GOLD448_WIPE_VECTORS_H
#define GOLD448_WIPE_VECTORS_H

#if defined(__GNUC__) && !defined(__ASSEMBLER__) &&                                                \
    (defined(__SSE__) && (defined(__x86_64__) || defined(__i386__)) ||                             \
     defined(__ARM_NEON) && defined(__aarch64__))

#define KERNEL_WIPES_HARDWARE 1

#define WIPE_0_TO_7(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define WIPE_8_TO_15(X) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define WIPE_16_TO_23(X) X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23)
#define WIPE_24_TO_31(X) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)

/* The braces serve both AT&T's syntax and Intel's. */
#define WIPE_TWICE(name) "{%%|}" name ", {%%|}" name
#define WIPE_BY_XOR(op, name) __asm__ volatile(op " {%%|}" name ", " WIPE_TWICE(name) : : : name);

/* With AVX or SVE, a write to the low 128 bits clears the rest of the register. */
#if defined(__aarch64__)
#define WIPE_VECTOR(n) __asm__ volatile("movi v" #n ".2d, #0" : : : "v" #n);
#elif defined(__AVX512VL__)
#define WIPE_VECTOR(n) WIPE_BY_XOR("vpxord", "xmm" #n)
#elif defined(__AVX512F__)
#define WIPE_VECTOR(n) WIPE_BY_XOR("vpxord", "zmm" #n)
#elif defined(__AVX__)
#define WIPE_VECTOR(n) WIPE_BY_XOR("vxorps", "xmm" #n)
#else
#define WIPE_VECTOR(n) __asm__ volatile("xorps " WIPE_TWICE("xmm" #n) : : : "xmm" #n);
#endif
#define WIPE_MASK(n) WIPE_BY_XOR("kxorw", "k" #n)

static inline void wipe_hardware(void)
{
    WIPE_0_TO_7(WIPE_VECTOR)
#ifndef __i386__
    WIPE_8_TO_15(WIPE_VECTOR)
#endif
#if defined(__aarch64__) || (defined(__x86_64__) && defined(__AVX512F__))
    WIPE_16_TO_23(WIPE_VECTOR)
    WIPE_24_TO_31(WIPE_VECTOR)
#endif
#ifdef __AVX512F__
    WIPE_0_TO_7(WIPE_MASK)
#endif
#ifdef __AVX__
    __builtin_ia32_vzeroupper(); /* or the caller's SSE code is slow */
#endif
}

#endif

#endif
