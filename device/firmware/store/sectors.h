/* The store's two flash sectors. The upper half of each mirrors the lower, so that no single fault
 * takes both copies of anything. Places are counted in words. */
#ifndef GOLD448_SECTORS_H
#define GOLD448_SECTORS_H

#include "board.h"

#define ERASED 0xffffffffu
#define WORDS(object) (sizeof(object) / 4)

static inline size_t sector_half(void)
{
    return board_sector_words() / 2;
}

void sector_read(void *object, size_t count, unsigned sector, size_t at);
bool sector_is_erased(unsigned sector, size_t at, size_t count);
bool sector_erase(unsigned sector);

/* Programs the whole object at `at`, and then its mirror. */
bool sector_write_twice(const void *object, size_t count, unsigned sector, size_t at);

/* Whether the first `count` words equal their mirror. */
bool sector_is_mirrored(unsigned sector, size_t count);

/* A cell is an object whose last word is the CRC-32 of the others. An absent one is all ones. */
void cell_set_checksum(void *cell, size_t count);
bool cell_is_intact(const void *cell, size_t count);
bool cell_is_absent(const void *cell, size_t count);

/* Reads whichever copy is intact. If neither is but one is erased, the cell was never finished, and
 * is absent. Otherwise it is damaged, and this gives its first copy. */
void cell_read(void *cell, size_t count, unsigned sector, size_t at);

#endif
