/* The one function of this Windows library that Rust's programs, such as `cryptography`, call.
 * Wine 8 lacks it, but has the older call for the same random bytes. */
#include <stddef.h>

unsigned char SystemFunction036(void *buffer, unsigned long size);

__declspec(dllexport) int ProcessPrng(void *buffer, size_t size)
{
    return size == (unsigned long)size && SystemFunction036(buffer, (unsigned long)size);
}
