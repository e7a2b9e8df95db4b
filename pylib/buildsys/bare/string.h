/* Nanopb includes <string.h>, and a freestanding compiler has none. The firmware defines these. */
#ifndef GOLD448_BARE_STRING_H
#define GOLD448_BARE_STRING_H

#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);
size_t strlen(const char *text);

#endif
