#include "tries.h"

/* Either copy of a mark is enough. A word that is neither mark was cut short or damaged, and counts
 * for nothing: a try is judged only after both of its copies have been read back. */
try_log tries_read(unsigned sector)
{
    const size_t half = sector_half();
    const volatile uint32_t *words = board_sector(sector);
    try_log log = {.end = TRIES_AT};
    for (size_t at = TRIES_AT; at < half; at++) {
        const uint32_t lower = words[at], upper = words[half + at];
        if ((lower & upper) == ERASED)
            continue;
        log.end = at + 1;
        if (lower == MARK_TRY || upper == MARK_TRY)
            log.failures += log.failures < MOST_FAILURES;
        else if (lower == MARK_PASS || upper == MARK_PASS)
            log.failures = 0;
    }
    return log;
}

bool tries_append(try_log *log, unsigned sector, uint32_t mark)
{
    return log->end < sector_half() && sector_write_twice(&mark, 1, sector, log->end++);
}
