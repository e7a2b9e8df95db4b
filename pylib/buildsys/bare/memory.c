/* What a compiler may call on its own, for the library when it is linked with no firmware. */
#include "string.h"

/* Volatile, or the compiler would turn these loops into calls of themselves. */

void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memset(void *to, int value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = (char)value;
    return to;
}

/* The ARM run-time ABI's names for the same, by alignment. */
#define AEABI(alignment)                                                                           \
    void __aeabi_memcpy##alignment(void *to, const void *from, size_t size)                        \
    {                                                                                              \
        memcpy(to, from, size);                                                                    \
    }                                                                                              \
    void __aeabi_memset##alignment(void *to, size_t size, int value)                               \
    {                                                                                              \
        memset(to, value, size);                                                                   \
    }                                                                                              \
    void __aeabi_memclr##alignment(void *to, size_t size)                                          \
    {                                                                                              \
        memset(to, 0, size);                                                                       \
    }

AEABI()
AEABI(4)
AEABI(8)
