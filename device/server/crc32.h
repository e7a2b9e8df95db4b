#ifndef GOLD448_CRC32_H
#define GOLD448_CRC32_H

#include <stddef.h>
#include <stdint.h>

/* The CRC-32 of zlib. Constant time. */
uint32_t gold448_server_crc32(const void *data, size_t size);

#endif
