#include "sectors.h"

#include "crc32.h"

static uint32_t word_of(const void *object, size_t index)
{
    uint32_t word;
    __builtin_memcpy(&word, (const uint8_t *)object + 4 * index, 4);
    return word;
}

static void set_word(void *object, size_t index, uint32_t word)
{
    __builtin_memcpy((uint8_t *)object + 4 * index, &word, 4);
}

void sector_read(void *object, size_t count, unsigned sector, size_t at)
{
    const volatile uint32_t *words = board_sector(sector) + at;
    for (size_t i = 0; i < count; i++)
        set_word(object, i, words[i]);
}

bool sector_is_erased(unsigned sector, size_t at, size_t count)
{
    const volatile uint32_t *words = board_sector(sector) + at;
    uint32_t all = ERASED;
    for (size_t i = 0; i < count; i++)
        all &= words[i];
    return all == ERASED;
}

bool sector_erase(unsigned sector)
{
    return board_sector_erase(sector) && sector_is_erased(sector, 0, board_sector_words());
}

static bool write_words(const void *object, size_t count, unsigned sector, size_t at)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t word = word_of(object, i);
        if (!board_sector_program(sector, at + i, word) || board_sector(sector)[at + i] != word)
            return false;
    }
    return true;
}

bool sector_write_twice(const void *object, size_t count, unsigned sector, size_t at)
{
    return write_words(object, count, sector, at) &&
           write_words(object, count, sector, sector_half() + at);
}

bool sector_is_mirrored(unsigned sector, size_t count)
{
    const volatile uint32_t *lower = board_sector(sector), *upper = lower + sector_half();
    uint32_t difference = 0;
    for (size_t i = 0; i < count; i++)
        difference |= lower[i] ^ upper[i];
    return difference == 0;
}

static uint32_t checksum_of(const void *cell, size_t count)
{
    return gold448_server_crc32(cell, 4 * (count - 1));
}

void cell_set_checksum(void *cell, size_t count)
{
    set_word(cell, count - 1, checksum_of(cell, count));
}

bool cell_is_intact(const void *cell, size_t count)
{
    return word_of(cell, count - 1) == checksum_of(cell, count);
}

bool cell_is_absent(const void *cell, size_t count)
{
    uint32_t all = ERASED;
    for (size_t i = 0; i < count; i++)
        all &= word_of(cell, i);
    return all == ERASED;
}

void cell_read(void *cell, size_t count, unsigned sector, size_t at)
{
    sector_read(cell, count, sector, at);
    if (cell_is_intact(cell, count))
        return;
    sector_read(cell, count, sector, sector_half() + at);
    if (!cell_is_absent(cell, count) && !cell_is_intact(cell, count))
        sector_read(cell, count, sector, at);
}
