#include "crc32.h"

#include "secrecy.h"

/* Bit by bit: a table would be indexed by secrets. */
uint32_t gold448_server_crc32(const void *data, size_t size)
{
    const uint8_t *bytes = data;
    uint32_t crc = 0xffffffffu;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = (crc >> 1) ^ (0xedb88320u & (0 - (uint32_t)opaque(crc & 1)));
    }
    return ~crc;
}
