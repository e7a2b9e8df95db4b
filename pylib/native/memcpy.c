/* The modules' own memcpy, which the compiler calls to copy a key or a point. The C library's
 * would leave those in registers that a module cannot clear: glibc's uses ymm16-31 wherever the
 * processor has them, whatever its caller was compiled for. */
#include "common/words.h"

#ifdef __AVX__
typedef uint8_t chunk __attribute__((vector_size(32), aligned(1), may_alias));
#else
typedef uint8_t chunk __attribute__((vector_size(16), aligned(1), may_alias));
#endif

/* Without the fences, a compiler would make a call to memcpy of each loop. */
__attribute__((visibility("hidden"))) void *memcpy(void *to, const void *from, size_t size)
{
    uint8_t *out = to;
    const uint8_t *in = from;
    size_t i = 0;
    for (; size - i >= 4 * sizeof(chunk); i += 4 * sizeof(chunk)) {
        for (unsigned j = 0; j < 4; j++)
            ((chunk *)(out + i))[j] = ((const chunk *)(in + i))[j];
        COMPILER_FENCE(out);
    }
    for (; size - i >= sizeof(chunk); i += sizeof(chunk)) {
        *(chunk *)(out + i) = *(const chunk *)(in + i);
        COMPILER_FENCE(out);
    }
    for (; i < size; i++) {
        out[i] = in[i];
        COMPILER_FENCE(out);
    }
    return to;
}
