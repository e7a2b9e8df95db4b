/* The log of tries at the PIN: one word for each try, and one more if it was right. */
#ifndef GOLD448_TRIES_H
#define GOLD448_TRIES_H

#include "format.h"

/* Each has a one where the other has a zero, so neither can become the other by being programmed or
 * erased in part. */
#define MARK_TRY 0x3f595254u  /* "TRY?" */
#define MARK_PASS 0x53534150u /* "PASS" */

#define MOST_FAILURES 8u

typedef struct {
    unsigned failures; /* tries since the last pass, up to MOST_FAILURES */
    size_t end;        /* where the next mark goes */
} try_log;

try_log tries_read(unsigned sector);

/* False if the log is full, or programming failed. */
bool tries_append(try_log *log, unsigned sector, uint32_t mark);

#endif
