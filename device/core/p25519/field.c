/* Field operations that are the same on every kernel. */
#include "field.h"

uint32_t gold448_p25519_to_bytes(uint8_t bytes[32], const fe *a)
{
    uint32_t words[FE_WORDS], any = 0;
    fe_to_words(words, a);
    for (unsigned i = 0; i < FE_WORDS; i++) {
        any |= words[i];
        store_word(bytes + 4 * i, words[i]);
    }
    return mask_if_zero(any);
}
