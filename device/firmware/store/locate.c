#include "locate.h"

#include "format.h"

static bool is_valid(const store_header *header)
{
    return header->magic == STORE_MAGIC && cell_is_intact(header, WORDS(*header));
}

/* Corrects one flipped bit, since format 1 has no second header. Two valid headers differ in at
 * least five bits, since the checksum is CRC-32, so no other header is as near. */
static bool read_header(store_header *header, unsigned sector, size_t at)
{
    sector_read(header, WORDS(*header), sector, at);
    const uint32_t wrong_magic = header->magic ^ STORE_MAGIC;
    if (wrong_magic & (wrong_magic - 1))
        return false; /* Two or more bits are wrong, as in an erased sector. */
    for (unsigned bit = 0; !is_valid(header); bit++) {
        if (bit == 8 * sizeof *header)
            return false;
        sector_read(header, WORDS(*header), sector, at);
        ((uint8_t *)header)[bit / 8] ^= (uint8_t)(1u << bit % 8);
    }
    return true;
}

/* A word that a power cut left half programmed may read right today and wrong tomorrow. So of two
 * copies the newer counts only once the word after its header was begun: in format 2, the mirror of
 * that header. */
static location current_copy(location a, location b)
{
    const location newer = a.generation > b.generation ? a : b;
    const location older = a.generation > b.generation ? b : a;
    const size_t confirmation = newer.version == 1 ? FORMAT1_CONFIRMATION_AT : sector_half();
    return sector_is_erased(newer.sector, confirmation, 1) ? older : newer;
}

/* A store begins and ends as a bare header. So half a sector is unused if it has at most some of
 * that header's zero bits, which is how a cut at those points is told from someone else's data. */
static bool is_unused(unsigned sector, size_t at)
{
    store_header found;
    sector_read(&found, WORDS(found), sector, at);
    return !(STORE_MAGIC & ~found.magic) && !(STORE_VERSION & ~found.version) &&
           sector_is_erased(sector, at + WORDS(found), sector_half() - WORDS(found));
}

location locate(void)
{
    location found = {.error = NO_ERROR};
    for (unsigned sector = 0; sector < 2; sector++) {
        store_header header;
        if (!read_header(&header, sector, 0) && !read_header(&header, sector, sector_half()))
            continue;
        if (header.version != 1 && header.version != STORE_VERSION)
            return (location){.error = gold448_ERROR_STORE_NEWER};
        const location here = {NO_ERROR, header.version, sector, header.generation};
        found = found.version ? current_copy(found, here) : here;
    }
    for (unsigned sector = 0; sector < 2 && !found.version; sector++)
        if (!is_unused(sector, 0) || !is_unused(sector, sector_half()))
            found.error = gold448_ERROR_STORE_FOREIGN;
    return found;
}
