/* Field operations that are the same on every kernel. */
#include "field.h"

void gold448_p25519_to_words(uint32_t words[FE_WORDS], const fe *a)
{
    uint8_t bytes[32];
    gold448_p25519_to_bytes(bytes, a);
    gold448_words_from_255_bits(words, bytes);
}
