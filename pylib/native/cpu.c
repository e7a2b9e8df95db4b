/* The bits are from Intel's Software Developer's Manual: CPUID, and volume 1, section 15.2. */
#include "glue.h"

#if defined(GOLD448_ASSUME_IFMA) /* for tests, beside a module that emulates the instructions */

int gold448_cpu_has_ifma(void)
{
    return 1;
}

#elif defined(__x86_64__)

#include <cpuid.h>

/* What the IFMA module is compiled with, and what the compiler takes that to imply. */
static const unsigned leaf_1_ecx = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT |
                                   bit_FMA | bit_F16C | bit_AVX | bit_OSXSAVE;
static const unsigned leaf_7_ebx = bit_BMI | bit_BMI2 | bit_ADX | bit_AVX2 | bit_AVX512F |
                                   bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL | bit_AVX512IFMA;
/* The system must save XMM, YMM, the masks, the upper halves of ZMM0-15, and ZMM16-31. */
static const unsigned saved_state = 0xe6;

int gold448_cpu_has_ifma(void)
{
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & leaf_1_ecx) != leaf_1_ecx)
        return 0;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || (b & leaf_7_ebx) != leaf_7_ebx)
        return 0;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0)); /* faults without OSXSAVE */
    return (a & saved_state) == saved_state;
}

#else

int gold448_cpu_has_ifma(void)
{
    return 0;
}

#endif
